"""What each column of a table is for, as a person would see at a glance."""

import enum
import re

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.tables import numerals
from sgdviz.tables.columns import Column, Table
from sgdviz.tables.header import UNNAMED, is_numbered

MOST_CLASSES = 30
_ID_WORDS = {"id", "identifier", "uid", "uuid", "rownames", "rowname"}
#: Names of an ID only if the values agree: a "sample" or an "index" may be measured.
_COUNTER_WORDS = {
    *("no", "nr", "num", "number", "code", "key", "index", "idx", "row", "obs", "observation"),
    *("case", "record", "serial", "sample", "subject", "participant", "patient", "student"),
    *("person", "respondent", "customer", "item", "sno", "lp", "#", "№"),
}
#: "Week number" is a quantity.
_QUANTITY_WORDS = {"of", "year", "month", "week", "day", "hour", "time", "trial", "atomic", "step"}
_CODE = re.compile(r"[A-Z][A-Z\d./ -]*\d[A-Z\d./ -]*|[A-Za-z][\w./-]*[ /-]?\d{3,}")


class Role(enum.Enum):
    """Each value ends a sentence that starts with the column's name."""

    NUMBERS = "holds numbers"
    CLASSES = "holds words"
    TEXT = "holds text"
    CODES = "mixes numbers and text"
    ID = "is an ID"
    COUNTER = "numbers the rows"
    NAMELESS = "has no name"
    SPARSE = "is mostly empty"
    EMPTY = "is empty"
    EMPTY_FOR_A_CLASS = "is empty for a whole class"


def words_in(name: str) -> list[str]:
    """
    >>> words_in("VisitorID"), words_in("sample_no.")
    (['visitor', 'id'], ['sample', 'no'])
    """
    return re.findall(r"[^\W_]+|[#№]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _some_cells(column: Column) -> list[str]:
    """From all along the column, as a table is often sorted."""
    values = column.filled().values
    return [cell.strip() for cell in column.written(values[:: max(len(values) // 200, 1)])]


def holds_numbers(column: Column) -> bool:
    """Whether it is meant to. One with a slip in it counts, so that the slip is reported."""
    if column.is_numeric:
        return True
    cells = _some_cells(column)
    return numerals.mostly_numbers(cells) or numerals.have_one_unit(cells)


def _mixes_in_codes(cells: list[str]) -> bool:
    """Tickets such as 40117 and K 5512, as opposed to measurements with a slip among them."""
    words = list(filter(numerals.is_word, cells))
    are_whole = all(cell.isdecimal() for cell in cells if numerals.is_number(cell))
    are_many = len(set(words)) >= 3 and 5 * len(words) >= len(cells)
    has_codes = any(map(_CODE.fullmatch, words))
    return are_whole and (has_codes or (are_many and not numerals.have_one_unit(words)))


def _counts_rows(values: Floats) -> bool:
    """In any order, and with a few rows gone."""
    distinct = np.unique(values)
    return len(distinct) == len(values) and bool(np.ptp(distinct) < 1.25 * len(values))


def _are_serial_numbers(values: Floats) -> bool:
    """Long, nearly all different, and not rounded as prices are."""
    are_distinct = len(np.unique(values)) >= 0.9 * len(values)
    return bool(are_distinct and np.median(values) >= 1e4 and np.mean(values % 10 == 0) < 0.5)


def _role_of_whole_numbers(name: str, values: Floats, table: Table) -> Role:
    """Values alone never make a named column an ID: hours and years count up as well."""
    words = words_in(name)
    if is_numbered(table.names):
        may_be_id = name == table.names[0] and len(table.names) > 3 and len(table) >= 8
        counts_from_start = values.min() <= 1 and _counts_rows(values)
        if may_be_id and (counts_from_start or _are_serial_numbers(values)):
            return Role.ID
    elif words and not _QUANTITY_WORDS.intersection(words):
        if words[-1] in _COUNTER_WORDS and _are_serial_numbers(values):
            return Role.ID
        if (words[-1] in _COUNTER_WORDS or words[-1].endswith("id")) and _counts_rows(values):
            return Role.COUNTER
    return Role.NUMBERS


def role_of(name: str, table: Table) -> Role:
    column, words = table[name].filled(), words_in(name)
    if not len(column):
        return Role.EMPTY
    if 2 * len(column) < len(table):
        return Role.SPARSE
    values = column.values if column.is_numeric else np.empty(0)
    are_whole = bool((values == np.floor(values)).all() and np.isfinite(values).all())
    says_id = _ID_WORDS.intersection([*words[:1], *words[-1:], "".join(words)])
    if says_id and are_whole and len(column.distinct) > 2:
        return Role.ID
    if not holds_numbers(column):
        is_few = 2 <= len(column.distinct) <= min(MOST_CLASSES, max(len(table) - 1, 2))
        return Role.CLASSES if is_few else Role.TEXT
    if name.lower().startswith((UNNAMED, "unnamed: ")):  # The second is pandas' own spelling.
        is_index = column.is_numeric and are_whole and len(column.distinct) == len(column)
        return Role.ID if is_index else Role.NAMELESS
    if not column.is_numeric:
        return Role.CODES if _mixes_in_codes(_some_cells(column)) else Role.NUMBERS
    return _role_of_whole_numbers(name, values, table) if are_whole else Role.NUMBERS
