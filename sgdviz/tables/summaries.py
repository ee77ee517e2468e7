"""Rows that are about a table's data and no part of them: totals, means and closing notes."""

import itertools
import re

from sgdviz.tables import numerals
from sgdviz.tables.body import Body
from sgdviz.tables.header import Header, cells_at, filled
from sgdviz.tables.limits import MOST_ROWS
from sgdviz.tables.separators import count_numbers

_SUMMARY = re.compile(
    r"((grand|sub|column|overall|sample) ?)?(totals?|sums?|means?|averages?|avg|median|count|"
    r"minimum|maximum|variance|st(an)?d(ard)?[. _]*(dev(iation)?|err(or)?)?|stdev|summe|gesamt|"
    r"mittelwert|durchschnitt|somme|moyenne|suma|promedio|totale|totaal|razem|итого|всего)"
    r"( (of|all|values?)\b.*| ?\(.*\))?[.:]?",
    re.IGNORECASE,
)
#: These may as well be a person or a state, so they need other evidence.
_PERHAPS_SUMMARY = re.compile(
    r"(n|s\.?d|s\.?e\.?m?|min|max|var|range|mode|cv|iqr|q[13]|all|overall|\d\d ?%|(total|mean) .*)"
    r"[.:]?",
    re.IGNORECASE,
)
_MOST_CLOSING_ROWS, _MOST_UNKNOWN_TITLES = 40, 3


def _title(row: list[str]) -> str:
    return next(filter(numerals.is_word, row), "")


def _is_note(row: list[str], header: Header, follows_gap: bool, is_spaced: bool) -> bool:
    if is_spaced:  # Here a sentence falls into cells.
        return numerals.is_word(row[0]) and not count_numbers(cells_at(row, header.numeric))
    is_short = len(row) < len(header.names) or follows_gap
    return is_short and filled(row) == 1 and bool(_title(row))


def _is_class(title: str, column: int, body: Body) -> bool:
    members = (row for _, row in body if row[column : column + 1] == [title])
    return len(list(itertools.islice(members, 2))) > 1


def take_closing_rows(body: Body, header: Header, is_spaced: bool) -> dict[int, str]:
    """Removes summaries and notes from the end of `body`. Gives each summary's title, by row."""
    closing: dict[int, str] = {}
    start = MOST_ROWS + 2  # The highest row that is surely no data; all below it go too.
    unknown = 0  # Titles such as Skewness, which are summaries only under a known one.
    for number, row in body.last(_MOST_CLOSING_ROWS):
        title, follows_gap = _title(row), body.follows_gap(number)
        if _SUMMARY.fullmatch(title) or _PERHAPS_SUMMARY.fullmatch(title):
            if _is_class(title, row.index(title), body):
                break
            is_min_of_max = (title.lower(), closing.get(number + 1, "").lower()) == ("min", "max")
            is_set_apart = follows_gap or row.index(title) in header.numeric
            # N above Mean is a count, but Max above Total is more likely a name.
            is_count = title.lower() == "n" and start == number + 1 and start in closing
            if _SUMMARY.fullmatch(title) or is_min_of_max or is_set_apart or is_count:
                start = number
            closing[number] = title
        elif not unknown and _is_note(row, header, follows_gap, is_spaced):
            start, closing[number] = number, ""
        elif title and unknown < _MOST_UNKNOWN_TITLES and not closing.get(start):
            unknown, closing[number] = unknown + 1, title
        else:
            break
    closing = {number: title for number, title in sorted(closing.items()) if number >= start}
    body.remove(closing)
    return {number: title for number, title in closing.items() if title}


def take_other_totals(body: Body) -> dict[int, str]:
    """Removes subtotals, and a total above the data, from `body`. Gives their titles by row."""
    found = {n: row[0] for n, row in body if row[0].lower().startswith("subtotal")}
    for number, row in itertools.islice(body, 1):
        if row[0].lower() == "total" and not _is_class(row[0], 0, body):
            found[number] = row[0]
    body.remove(found)
    return found
