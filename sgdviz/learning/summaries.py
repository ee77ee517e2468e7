"""Rows that are about a table's data and no part of them: totals, means and closing notes."""

import itertools
import re

import numpy as np
import pandas as pd

from sgdviz.learning import numerals
from sgdviz.learning.cells import Rows
from sgdviz.learning.header import Header, filled
from sgdviz.learning.separators import count_numbers

_SUMMARY = re.compile(
    r"((grand|sub|column|overall|sample) ?)?(totals?|sums?|means?|averages?|avg|median|count|"
    r"min(imum)?|maximum|variance|st(an)?d(ard)?[. _]*(dev(iation)?|err(or)?)?|stdev|summe|gesamt|"
    r"mittelwert|durchschnitt|somme|moyenne|suma|promedio|totale|totaal|razem|итого|всего)"
    r"( (of|all|values?)\b.*| ?\(.*\))?[.:]?",
    re.IGNORECASE,
)
#: These may as well be a person or a state, so they need other evidence.
_PERHAPS_SUMMARY = re.compile(
    r"(n|s\.?d|s\.?e\.?m?|max|var|range|mode|cv|iqr|q[13]|all|overall|\d\d ?%|(total|mean) .*)"
    r"[.:]?",
    re.IGNORECASE,
)
_MOST_CLOSING_ROWS = 40


def _title(row: list[str]) -> str:
    return next(filter(numerals.is_word, row), "")


def _is_note(row: list[str], header: Header, follows_gap: bool, is_spaced: bool) -> bool:
    if is_spaced:  # Here a sentence falls into cells.
        return numerals.is_word(row[0]) and not count_numbers(
            row[at] for at in header.numeric if at < len(row)
        )
    is_short = len(row) < len(header.names) or follows_gap
    return is_short and filled(row) == 1 and bool(_title(row))


def _is_class(title: str, column: int, body: dict[int, list[str]]) -> bool:
    return sum(row[column : column + 1] == [title] for row in body.values()) > 1


def take_closing_rows(
    body: dict[int, list[str]], rows: Rows, header: Header, is_spaced: bool
) -> dict[int, str]:
    """Removes summaries and notes from the end of `body`. Gives each summary's title, by row."""
    closing: dict[int, str] = {}
    start = len(rows) + 1  # The highest row that is surely no data; all below it go too.
    for number, row in itertools.islice(reversed(body.items()), _MOST_CLOSING_ROWS):
        title, follows_gap = _title(row), not any(rows[number - 2])
        if _SUMMARY.fullmatch(title) or _PERHAPS_SUMMARY.fullmatch(title):
            if _is_class(title, row.index(title), body):
                break
            is_among_numbers = row.index(title) in header.numeric
            if _SUMMARY.fullmatch(title) or follows_gap or is_among_numbers:
                start = number
            closing[number] = title
        elif _is_note(row, header, follows_gap, is_spaced):
            start, closing[number] = number, ""
        else:
            break
    # N above Mean is a count, but Max above Total is more likely a name.
    if start in closing and closing.get(start - 1, "").lower() in ("n", "n:"):
        start -= 1
    closing = {number: title for number, title in sorted(closing.items()) if number >= start}
    for number in closing:
        del body[number]
    return {number: title for number, title in closing.items() if title}


def take_subtotals(body: dict[int, list[str]]) -> dict[int, str]:
    """Removes them from anywhere in `body`, and gives their titles by row."""
    found = {n: row[0] for n, row in body.items() if row[0].lower().startswith("subtotal")}
    for number in found:
        del body[number]
    return found


def ends_with_sums(table: pd.DataFrame) -> bool:
    """Whether the last row adds up the others, whatever it is called."""
    last = table.iloc[-1:].select_dtypes("number").dropna(axis=1)
    # In one short column, such as 1, 2, 3, 6, that may be chance.
    if len(table) < (4 if last.shape[1] > 1 else 8) or not last.to_numpy().any():
        return False
    with np.errstate(all="ignore"):
        return all(
            abs(table[name].sum() - 2 * cell) <= 1e-9 * abs(cell) and table[name].nunique() > 2
            for name, cell in last.iloc[0].items()
        )
