"""Closing rows that hold the sums, means or deviations of the others, whatever their titles."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.tables.columns import Table

#: A row of data may well equal one of the plain ones, so those prove nothing.
_TELLING: dict[str, Callable[[Floats], Any]] = {
    "sums": np.sum,
    "means": np.mean,
    "deviations": lambda values: np.std(values, ddof=1),
    "population deviations": np.std,
    "variances": lambda values: np.var(values, ddof=1),
    "population variances": np.var,
    "standard errors": lambda values: np.std(values, ddof=1) / np.sqrt(len(values)),
}
_PLAIN: dict[str, Callable[[Floats], Any]] = {
    "counts": len,
    "medians": np.median,
    "minima": np.min,
    "maxima": np.max,
    "ranges": np.ptp,
}
_STATISTICS = _TELLING | _PLAIN
_MOST_ROWS, _FEWEST_ABOVE = 10, 3


class _Match(NamedTuple):
    statistic: str
    #: Roughly, how often a row of data would agree as closely.
    chance: float
    #: Whether it has more decimals than the data, as what is worked out often has.
    is_finer: bool
    #: Whether it has a title or an empty cell.
    is_marked: bool


def _decimals(value: float) -> int:
    return len(np.format_float_positional(value, precision=9).partition(".")[2])


def _match(row: dict[str, float], above: Table) -> _Match | None:
    """The statistic that every number in the row equals, to the digits written."""
    possible, chance, is_finer, has_title = list(_STATISTICS), 1.0, False, False
    cells = {name: cell for name, cell in row.items() if not np.isnan(cell)}
    numeric = [name for name in cells if not above[name].words]
    for name in numeric:
        cell, values = cells[name], above[name].filled().values
        if len(values) < _FEWEST_ABOVE:
            return None
        usual = max(map(_decimals, values[-20:]))
        unit = 10.0 ** -max(_decimals(cell), usual)
        slack = unit / 2 + 1e-9 * abs(cell)
        possible = [each for each in possible if abs(_STATISTICS[each](values) - cell) <= slack]
        if not possible:
            return None
        chance *= unit / max(unit, values.std(), abs(cell - values.mean()))
        is_finer |= _decimals(cell) > usual
    for name in cells.keys() - numeric:
        if (above[name].values == cells[name]).sum() > 1:  # It belongs to a class, so it is data.
            return None
        has_title = True
    if not numeric:
        return None
    chance = chance if possible[0] in _TELLING else 1.0
    return _Match(possible[0], chance, is_finer, has_title or len(cells) < len(row))


def _are_no_data(matches: list[_Match], follows_gap: bool, rows_above: int) -> bool:
    """The less that sets the rows apart, the less likely their agreement must be."""
    names = [match.statistic for match in matches]
    telling = [name for name in names if name in _TELLING]
    if not telling or len(set(telling)) < len(telling):
        return False
    chance, first = np.prod([match.chance for match in matches]), matches[0]
    if follows_gap:
        return bool(chance < 0.02)
    if names[0] in _PLAIN and names[0] != "counts":
        return False
    if len(telling) > 1:
        return bool(chance < 0.01)
    if telling == ["sums"]:  # In a short table, such as 1, 2, 3, 6, a sum may be chance.
        return bool(chance < 0.01 if first.is_marked else chance < 0.2 and rows_above >= 7)
    return bool((first.is_finer and chance < 1e-3) or (first.is_marked and chance < 1e-5))


@np.errstate(all="ignore")
def closing_statistics(table: Table, follows_gap: Callable[[int], bool]) -> dict[int, str]:
    """What each such row holds, by its number in the file."""
    for count in range(min(_MOST_ROWS, len(table) - _FEWEST_ABOVE), 0, -1):
        above, numbers = table.only(slice(-count)), table.rows[-count:].tolist()
        matches = []
        for place in range(-count, 0):
            row = {name: column.values[place] for name, column in table.columns.items()}
            if not (match := _match(row, above)):
                break
            matches.append(match)
        is_apart = follows_gap(numbers[0]) and not follows_gap(above.rows[-1])
        if len(matches) == count and _are_no_data(matches, is_apart, len(above)):
            pairs = zip(numbers, matches, strict=True)
            return {number: f"the {match.statistic} of the others" for number, match in pairs}
    return {}
