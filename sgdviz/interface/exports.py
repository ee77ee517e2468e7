"""Results as files and scripts. Whatever a user typed stays text in each of them."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from sgdviz.common.jobs import Job
from sgdviz.settings.base import Settings

if TYPE_CHECKING:
    import pandas as pd

_ROWS_AT_ONCE = 5000


class File(NamedTuple):
    """Nothing in it is made until it is asked for."""

    name: str
    making: Callable[[], Job[bytes]]


#: By the label in the Export menu.
Files = dict[str, File]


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


def csv_file(name: str, table: Callable[..., Job["pd.DataFrame"]], *args: object) -> File:
    def making() -> Job[bytes]:
        text = yield from writing_csv((yield from table(*args)))
        return text.encode("utf-8-sig")  # Without the byte-order mark, Excel garbles β.

    return File(f"sgdviz-{name}.csv", making)


def text_file(name: str, write: Callable[..., str], *args: object) -> File:
    def making() -> Job[bytes]:
        yield 0
        return write(*args).encode()

    return File(name, making)


script_file = functools.partial(text_file, "sgdviz_script.py")


def source(value: object, indent: str = "") -> str:
    """Python that builds a value again. `repr` keeps every text a string."""
    inner = indent + "    "
    if isinstance(value, Settings):
        fields = "".join(f"{inner}{name}={part!r},\n" for name, part in value.values().items())
        return f"sgdviz.{type(value).__name__}(\n{fields}{indent})"
    if isinstance(value, dict):
        items = "".join(f"{inner}{key!r}: {source(part, inner)},\n" for key, part in value.items())
        return f"{{\n{items}{indent}}}"
    return repr(value)


def script(*paragraphs: str) -> str:
    return "\n\n".join(["import sgdviz", *filter(None, paragraphs)]) + "\n"


def printing_report(page: str, subject: str, options: Settings, **more: str) -> str:
    """The lines that print a page's sentence and tables. `subject` and `more` are Python."""
    keywords = {name: repr(value) for name, value in options.values().items()} | more
    arguments = [repr(page), subject, *(f"{name}={text}" for name, text in keywords.items())]
    call = f"sgdviz.report({', '.join(arguments)})"
    return f"# The page's sentence and tables.\nreport = {call}\nprint(report)"


def experiment_script(page: str, experiment: Settings, options: Settings, *more: str) -> str:
    """For a page about one experiment. `more` comes between that and the page's report."""
    definition = f"experiment = {source(experiment)}"
    return script(definition, *more, printing_report(page, "experiment", options))
