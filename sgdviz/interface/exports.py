"""Results as files and scripts. Whatever a user typed stays text in each of them."""

import csv
import functools
import io
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sgdviz.common.arrays import Columns
from sgdviz.common.jobs import Job
from sgdviz.settings.base import Settings

_ROWS_AT_ONCE = 5000


class File(NamedTuple):
    """Nothing in it is made until it is asked for."""

    name: str
    making: Callable[[], Job[bytes]]


#: By the label in the Export menu.
Files = dict[str, File]


class Headed(NamedTuple):
    """A table whose headings may repeat, as when a user's column is called "bias"."""

    headings: Sequence[str]
    columns: Sequence[Any]


def _as_text(cell: Any) -> Any:
    """A spreadsheet runs a cell that starts like a formula, unless a quote comes first."""
    runs_as_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs_as_formula else cell


def _cells(column: Any) -> list[Any]:
    """NaN becomes None, which is written as a blank."""
    values = column if isinstance(column, np.ndarray) else np.array(column, object)
    if values.dtype.kind in "biuf":
        # As a Python float, a single-precision 0.1 would be written with 17 digits.
        cells = values.astype(str) if values.dtype == np.float32 else values
        return list(np.where(np.isnan(values), np.array(None), cells).tolist())
    safe = {cell: _as_text(cell) for cell in set(values.tolist()) if isinstance(cell, str)}
    return [safe.get(cell, cell) if cell == cell else None for cell in values.tolist()]


def writing_csv(table: Columns | Headed) -> Job[str]:
    headings, columns = table if isinstance(table, Headed) else (list(table), list(table.values()))
    text, rows = io.StringIO(), len(columns[0])
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_as_text, headings))
    for first in range(0, rows, _ROWS_AT_ONCE):
        cells = [_cells(column[first : first + _ROWS_AT_ONCE]) for column in columns]
        writer.writerows(zip(*cells, strict=True))
        yield first / rows
    return text.getvalue()


def stacked(tables: Sequence[Columns]) -> Columns:
    """One table under another. A column that a table lacks is blank in its rows."""
    blanks = [np.full(len(next(iter(table.values()))), None) for table in tables]
    names = dict.fromkeys(name for table in tables for name in table)
    return {
        name: np.concatenate([t.get(name, blank) for t, blank in zip(tables, blanks, strict=True)])
        for name in names
    }


def csv_file(name: str, table: Callable[..., Job[Columns | Headed]], *args: object) -> File:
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
