"""Results as files and snippets. Whatever a user typed stays text in each of them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from sgdviz.analysis.outcomes import MISSES
from sgdviz.analysis.runs import replay
from sgdviz.analysis.simulation import Result
from sgdviz.jobs import Job
from sgdviz.settings import Settings
from sgdviz.wording import letter

if TYPE_CHECKING:
    import pandas as pd

#: The paths file holds every step of this many runs, or of fewer if it would pass the rows.
PATH_RUNS = 100
PATH_ROWS = 250_000
_ROWS_AT_ONCE = 5000


def _as_text(cell: Any) -> Any:
    """A spreadsheet runs a cell that starts like a formula, unless a quote comes first."""
    runs_as_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs_as_formula else cell


def writing_csv(table: "pd.DataFrame") -> Job[str]:
    words = table.select_dtypes(exclude=["number", "bool"]).columns
    safe = table.assign(**{name: table[name].map(_as_text) for name in words})
    pieces = [safe.head(0).rename(columns=_as_text).to_csv(index=False, lineterminator="\n")]
    for first in range(0, len(safe), _ROWS_AT_ONCE):
        rows = safe.iloc[first : first + _ROWS_AT_ONCE]
        pieces.append(rows.to_csv(index=False, header=False, lineterminator="\n"))
        yield first / len(safe)
    return "".join(pieces)


def frame(columns: Mapping[str, Any]) -> "pd.DataFrame":
    import pandas as pd  # Late, as the app's first picture does not need it.

    return pd.DataFrame(columns)


def final_positions(result: Result) -> "pd.DataFrame":
    """One row a run."""
    landscape = result.landscape
    minima = len(landscape.depths)
    kinds = np.array(["minimum"] * minima + list(MISSES))
    letters = np.array([letter(k) for k in range(minima)] + [""] * len(MISSES))
    return frame(
        {
            "run": np.arange(len(result.final)),
            **dict(zip("xy", result.final.T, strict=False)),
            "cost": landscape.cost.value(result.final.T),
            "kind": kinds[result.outcome],
            "minimum": letters[result.outcome],
            "is_global": result.succeeded,
            "settled": result.settled,
        }
    )


def first_paths(result: Result) -> Job["pd.DataFrame"]:
    """One row for each step of the first runs."""
    experiment = result.experiment
    steps = np.arange(experiment.steps + 1)
    runs = np.arange(min(experiment.runs, PATH_RUNS, max(PATH_ROWS // len(steps), 1)))
    positions = (yield from replay(experiment, runs, steps)).transpose(1, 2, 0)
    return frame(
        {
            "run": np.repeat(runs, len(steps)),
            "step": np.tile(steps, len(runs)),
            **{name: along.ravel() for name, along in zip("xy", positions, strict=False)},
        }
    )


def constructor(settings: Settings, indent: str = "") -> str:
    """Python that builds the settings again. `repr` keeps every text a string."""
    fields = "".join(
        f"{indent}    {name}={value!r},\n" for name, value in settings.values().items()
    )
    return f"sgdviz.{type(settings).__name__}(\n{fields}{indent})"


def snippet(*experiments: Settings) -> str:
    """A script that reproduces the results."""
    if len(experiments) == 1:
        return (
            f"import sgdviz\n\nexperiment = {constructor(experiments[0])}\n"
            "result = sgdviz.simulate(experiment)\nprint(result.outcomes.to_string())\n"
            "figure = sgdviz.plot(result)  # figure.show() opens it in a browser.\n"
        )
    listed = "".join(f"    {constructor(experiment, '    ')},\n" for experiment in experiments)
    return (
        f"import sgdviz\n\nexperiments = [\n{listed}]\n"
        "results = [sgdviz.simulate(experiment) for experiment in experiments]\n"
        "for result in results:\n    print(result.outcomes.to_string())\n"
    )
