"""`sgdviz.compare`: the Compare page's table, curves and picture, from Python."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sgdviz.common.errors import InputError
from sgdviz.common.intervals import wilson
from sgdviz.common.jobs import MEMORY_BYTES, Memory, finish, remembering
from sgdviz.common.notebook import ShowsItself
from sgdviz.drawing.report import Report
from sgdviz.simulation import explain
from sgdviz.simulation.best_rate import finding_best_rate
from sgdviz.simulation.comparison import MOST_VARIANTS, Comparison
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.history import keeping_history
from sgdviz.simulation.results import Result
from sgdviz.simulation.speed import Speed, timing
from sgdviz.topics.compare.report import CompareOptions, comparing

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Race(ShowsItself):
    results: Mapping[str, Result]
    options: CompareOptions
    #: What the Compare page shows.
    report: Report
    #: A row for each variant. `steps` and `evaluations` are the median run's, to the tolerance.
    table: "pd.DataFrame"
    #: Each variant's `Result.curves`, with its name.
    curves: "pd.DataFrame"

    def tuned(self) -> "Race":
        """The race again, with each variant's fastest rate, as found on another seed."""
        variants = {}
        for name, result in self.results.items():
            rate = finish(finding_best_rate(result.experiment, self.options.of_speed))
            variants[name] = result.experiment.replace(rate=rate)
        return compare(variants, **self.options.values())

    def __repr__(self) -> str:
        return str(self.report)


def _row(name: str, result: Result, speed: Speed | None) -> dict[str, Any]:
    low, high = map(float, wilson(int(result.succeeded.sum()), result.experiment.runs))
    row = {"name": name, "success": result.success, "low": low, "high": high}
    arrivals = {unit: speed.arrival(unit) if speed else np.nan for unit in ("steps", "evaluations")}
    return row | {"median_cost": explain.facts(result)["median_cost"]} | arrivals


def compare(variants: Mapping[str, Experiment], **options: Any) -> Race:
    """Run experiments side by side. Keywords are `tolerance`, `against` and `run`.

    >>> slow = Experiment(cost="x^2", start=1, rate=0.25, runs=1)
    >>> compare({"slow": slow, "exact": slow.replace(rate=0.5)}).table.steps.tolist()
    [10.0, 1.0]
    """
    import pandas as pd  # Late, as the app does without it.

    if not (
        isinstance(variants, Mapping)
        and 2 <= len(variants) <= MOST_VARIANTS
        and all(isinstance(each, Experiment) for each in variants.values())
    ):
        message = f"compare takes a dict of 2 to {MOST_VARIANTS} Experiments by name."
        raise InputError("variants", message)
    chosen, names = CompareOptions(**options), tuple(map(str, variants))
    results, speeds = {}, {}
    # The picture and the tables share their work, and nothing of it outlives the call.
    with remembering(Memory(MEMORY_BYTES)):
        comparison = Comparison(tuple(variants.values()), frozenset(), names)
        report = finish(comparing(comparison, chosen))
        for name, experiment in zip(names, comparison.variants, strict=True):
            results[name] = finish(keeping_history(experiment)).result
            if experiment.landscape.is_global.any():
                speeds[name] = finish(timing(experiment, chosen.tolerance))
    table = pd.DataFrame([_row(name, results[name], speeds.get(name)) for name in names])
    curves = [pd.DataFrame({"name": name, **speed.columns}) for name, speed in speeds.items()]
    joined = pd.concat(curves, ignore_index=True) if curves else pd.DataFrame()
    return Race(results, chosen, report, table, joined)
