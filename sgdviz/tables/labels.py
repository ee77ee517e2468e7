"""The column that a person would take for the label, where none is named."""

from collections.abc import Iterator, Mapping

import numpy as np

from sgdviz.common.errors import InputError
from sgdviz.tables.columns import Column, Table
from sgdviz.tables.header import is_numbered
from sgdviz.tables.roles import MOST_CLASSES, Role, words_in

#: Names that say "predict me", the plainest first.
_LABEL_NAMES = ("target", "label", "survived", "outcome", "class", "diagnosis", "response")
#: What is usually predicted where it is present.
_USUAL_CLASSES = {
    *("species", "variety", "cultivar", "churn", "default", "admit", "admitted"),
    *("passed", "pass", "purchased", "bought", "approved"),
}
_USUAL_NUMBERS = {"price", "mpg", "sales", "salary", "charges", "medv", "quality", "yield"}
#: These count at the end of a name too, as in "SalePrice" and "median_house_value".
_USUAL_ENDINGS = ("price", "housevalue", "houseval", "homevalue")
#: Beside one of these, a "class" is more likely a school's or a cabin's.
_PEOPLE = {"name", "student", "pupil", "passenger", "roll"}
#: What describes an example, and is the label only for want of another.
_BACKGROUND = {
    *("sex", "gender", "name", "country", "city", "region", "state", "origin", "site", "location"),
    *("year", "month", "day", "date", "note", "notes", "comment", "comments", "remark", "remarks"),
    *("train", "split", "fold"),
}
_MOST_CODES = 10


def _says_label(name: str, word: str) -> bool:
    """As in "Class", "class label", "target_value" or "class_id", but not "ticket class"."""
    words = words_in(name)
    return word in words and set(words) <= {*_LABEL_NAMES, "id", "value", "variable", "name", "y"}


def _holds_codes(column: Column) -> bool:
    """A few whole numbers that recur, such as the classes 1, 2 and 3."""
    if not column.is_numeric:
        return False
    values = column.distinct
    is_few = 2 <= len(values) <= min(_MOST_CODES, len(column) / 2)
    return is_few and all(float(value).is_integer() for value in values)


def _groups_people(name: str, table: Table) -> bool:
    """Whether it is a "class" that someone is in, and not the one to predict."""
    words = {word for column in table.names for word in words_in(column)}
    is_class = words_in(name) == ["class"] and name != table.names[-1]
    return is_class and bool(words & (_PEOPLE | _USUAL_CLASSES))


@np.errstate(invalid="ignore")
def _ends_with_a_count(table: Table, names: list[str]) -> bool:
    """Whether the last column alone holds whole numbers, as an age does after measurements."""
    numbers = [name for name in names if not table[name].words]
    whole = [name for name in numbers if not (table[name].distinct % 1).any()]
    return len(numbers) > 2 and whole == names[-1:]


def _candidates(table: Table, roles: Mapping[str, Role], wants_classes: bool) -> Iterator[str]:
    """The likeliest first."""
    usable = [name for name, role in roles.items() if role in (Role.NUMBERS, Role.CLASSES)]
    counts = {name: len(table[name].distinct) for name in roles}
    groups = [name for name in roles if _groups_people(name, table)]
    for word in _LABEL_NAMES:
        for name in (name for name in roles if name not in groups):
            is_usable = name in usable or 2 <= counts[name] <= min(MOST_CLASSES, len(table) / 2)
            if _says_label(name, word) and is_usable and counts[name] > 1:
                yield name

    usable = [name for name in usable if counts[name] > 1]
    plain = {name: "".join(words_in(name)) for name in usable}
    # Beside an x and more columns, y is a coordinate.
    if "x" not in plain.values() or len(usable) == 2:
        ends_with_words = bool(usable) and roles[usable[-1]] is Role.CLASSES
        for name in usable:
            if plain[name] == "y" and (counts[name] == 2 or not (wants_classes or ends_with_words)):
                yield name

    main = [name for name in usable if not _BACKGROUND.intersection(words_in(name)[-1:])]
    main = [name for name in main if name not in groups]
    words = [name for name in main if roles[name] is Role.CLASSES]
    two_valued = [name for name in main if counts[name] == 2 and len(table) > 2]
    codes = [name for name in main if _holds_codes(table[name])]
    yield from (name for name in main if plain[name] in _USUAL_CLASSES and name in words + codes)
    if not wants_classes:
        numbers = [name for name in reversed(main) if name not in words]
        yield from (name for name in numbers if plain[name] in _USUAL_NUMBERS)
        yield from (name for name in numbers if plain[name].endswith(_USUAL_ENDINGS))
    if main and main[-1] in words + two_valued:
        yield main[-1]
    if not wants_classes and _ends_with_a_count(table, main):
        yield main[-1]
    if main and main[0] in words:
        yield main[0]
    is_headless = is_numbered(table.names)
    leads_with_codes = bool(main) and main[0] in codes and main[-1] not in codes
    # Published sets that lead with the class are sorted by it.
    if is_headless and leads_with_codes and (np.diff(table[main[0]].values) >= 0).all():
        yield main[0]
    if is_headless and not wants_classes and roles.get(table.names[-1]) is Role.TEXT:
        yield from main[:1]  # A set that ends with each example's name leads with the answer.
    if wants_classes:
        yield from words
        yield from reversed(two_valued)
        if main and main[-1] in codes:
            yield main[-1]
        yield from (name for name in usable if roles[name] is Role.CLASSES)
        yield from reversed(codes)
    # A table's only column of numbers must stay a feature.
    if sum(role in (Role.NUMBERS, Role.COUNTER) for role in roles.values()) < 2:
        yield from (name for name in usable if roles[name] is Role.CLASSES)
    yield from reversed(main)
    yield from reversed(usable)
    yield from (name for name, role in reversed(list(roles.items())) if role is Role.NUMBERS)


def likely_label(table: Table, roles: Mapping[str, Role], wants_classes: bool) -> str:
    """One of the columns in `roles`."""
    label = next(_candidates(table, roles, wants_classes), None)
    if label is None:
        raise InputError("label", "No column is left that could be the label; name one.")
    return label
