"""What parts the cells of a text file: found by trying each separator on its first rows."""

import contextlib
import csv
import itertools
import re
import statistics
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sgdviz.common.errors import InputError, quoted
from sgdviz.tables import numerals

SPACES, WIDE_GAPS, ONE_COLUMN = " ", "  ", "\x1f"
#: In the order that settles a tie. The comma comes late, as it also marks decimals.
_SEPARATORS = ("\t", ";", "|", ",", SPACES, WIDE_GAPS, ONE_COLUMN)
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_SAMPLE = 200


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    if separator == WIDE_GAPS:
        lines, separator = (_WIDE_GAP.sub("\t", line.strip()) + "\n" for line in lines), "\t"
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def count_numbers(row: Iterable[str]) -> int:
    # "1," is what is left of "1, 2" when it is split at the space.
    return sum(numerals.is_number(cell.strip()) and not cell.endswith(",") for cell in row)


class _Fit(NamedTuple):
    """How well a separator makes a table, with what matters most first. Higher is better."""

    header_fits: bool
    numbers_in_a_row: int
    evenness: int
    narrowness: int


def _sample(lines: list[str], separator: str) -> list[list[str]]:
    rows = []
    # An open quotation mark is for the reader of the whole file to report.
    with contextlib.suppress(csv.Error):
        for row in itertools.islice(split(lines, separator), _SAMPLE):
            rows.append(row)
    return rows


def _fit(rows: list[list[str]], separator: str) -> _Fit | None:
    counts = [count_numbers(row) for row in rows]
    if not any(counts):
        return None
    # Of widths that are as common as each other, the lowest rows decide: titles come first.
    width = statistics.mode(len(rows[at]) for at in reversed(range(len(rows))) if counts[at])
    data = [at for at, row in enumerate(rows) if counts[at] and len(row) == width]
    between = rows[data[0] : data[-1] + 1]
    has_digits = [row for row in rows if any(map(str.isdigit, "".join(row)))]
    if (width == 1) != (separator == ONE_COLUMN) or 3 * len(data) < len(has_digits) - 6:
        return None
    above = [row for row in rows[: data[0]] if row and not row[0].startswith("#")]
    # R writes no name over its row names.
    header_fits = not above or any(len(row) in (width, max(width - 1, 2)) for row in above[-2:])
    if separator == ONE_COLUMN:  # Every line is one cell, so a header proves nothing here.
        header_fits = 2 * len(data) > len([row for row in between if not _is_missing(row)])
    return _Fit(
        header_fits=header_fits,
        numbers_in_a_row=statistics.median_high(counts[at] for at in data),
        evenness=len(data) - len(between),
        narrowness=-width,
    )


def _is_missing(row: list[str]) -> bool:
    return "".join(row).strip().lower() in numerals.NO_NUMBER


def _check_one_reading(lines: list[str], separator: str) -> None:
    """Refuses lines such as 1,5 or 8 128 where no header says whether they are one number."""
    cells = [line.strip() for line in lines[:_SAMPLE] if not line.startswith("#")]
    if separator == "," and all(re.fullmatch(r"[-−]?\d+,\d+", cell) for cell in cells):
        raise InputError(
            "file",
            f"No row names all the columns, so {quoted(cells[0])} may be one number or two; add "
            "a row of names above the numbers.",
        )
    numbers = [cell for cell in cells if numerals.is_number(cell)]
    if separator == ONE_COLUMN and all(" " in cell for cell in [cells[0], *numbers]):
        raise InputError(
            "file",
            f"It is unclear whether {quoted(numbers[0])} is one number or several; write each "
            "column's name as one word, or separate the columns by commas.",
        )


def find_separator(lines: list[str]) -> str:
    """For a file's first lines, without the blank ones."""
    fits = {each: _fit(_sample(lines, each), each) for each in _SEPARATORS}
    possible = {each: fit for each, fit in fits.items() if fit}
    if not possible:  # No numbers anywhere, which the reader goes on to say.
        return max(",;\t", key="".join(lines[:_SAMPLE]).count)
    separator = max(possible, key=possible.__getitem__)
    _check_one_reading(lines, separator)
    return separator
