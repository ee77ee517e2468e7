"""From a table and a choice of its columns to examples."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.errors import InputError, quoted
from sgdviz.learning.catalogue import NETWORKS
from sgdviz.learning.examples import Examples
from sgdviz.learning.settings import Training
from sgdviz.tables import numerals, roles
from sgdviz.tables.columns import Column, Table
from sgdviz.tables.labels import likely_label
from sgdviz.tables.roles import MOST_CLASSES

_MOST_FEATURES = 200


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:12])) + (", …" if len(names) > 12 else "")


def _find(wanted: str, names: Sequence[str], field: str) -> str:
    """Capitals and spaces matter only where they must."""
    if wanted in names:
        return wanted
    plain = " ".join(wanted.lower().split()).removeprefix("# ")
    alike = [name for name in names if " ".join(name.lower().split()) == plain]
    if len(alike) == 1:
        return alike[0]
    raise InputError(field, f"{field} names {quoted(wanted)}, which is not among {_listed(names)}.")


def _check_calculated(column: Column) -> None:
    places = [place for place, word in enumerate(column.words) if word == numerals.UNCALCULATED]
    rows = column.rows[np.isin(column.values, places)]
    if len(rows):
        raise InputError(
            "features",
            f"Row {rows[0]} has a formula with no stored value in column {quoted(column.name)}; "
            "open the workbook in a spreadsheet program and save it again.",
        )


def _numbers(column: Column, decimal: str) -> Floats:
    name = column.name
    if column.is_numeric:
        values = column.values
    else:
        _check_calculated(column)

        def cells() -> Iterator[str]:
            return (cell.strip() for cell in column.written(column.values))

        marks = numerals.possible_marks(cells())
        if len(marks) == 2 and (decimal != "auto" or not numerals.marks_in(cells())):
            marks = ["," if decimal == "comma" else "."]
        if len(marks) != 1:
            raise numerals.why_not_numbers(name, column.rows, cells)
        values = numerals.read_numbers(cells(), marks[0])
    huge = column.rows[np.abs(values) > 1e100]
    if len(huge):
        message = f"Row {huge[0]} has a number beyond ±1e100 in column {quoted(name)}; correct it."
        raise InputError("features", message)
    return values


def _holds_classes(column: Column, training: Training) -> bool:
    if training.kind.learns == ("classes",) or training.positive or training.task != "auto":
        return training.task != "numbers"
    if not roles.holds_numbers(column):
        return True
    values = np.unique(_numbers(column.filled(), training.decimal))
    are_codes = len(values) <= min(10, len(column) / 3) and not (values % 1).any()
    return len(values) == 2 or (training.model in NETWORKS and are_codes)


def class_names(column: Column) -> list[str]:
    """Of too many classes, only enough to show it."""
    names = column.written(column.distinct[: MOST_CLASSES + 1])
    return [name.removesuffix(".0") if numerals.is_number(name) else name for name in names]


def _plain_spelling(name: str) -> str:
    """Without what a slip of the hand changes. One letter keeps its case, as in genotypes."""
    if numerals.is_number(name):
        return name
    name = unicodedata.normalize("NFKC", name)
    plain = re.sub(r"(?<=[^\W\d])[-_ ]+(?=[^\W\d])", "", name.strip(" .,;:!?'\"`´’")) or name
    return plain.casefold() if len(plain) > 1 else plain


def _check_spellings(column: Column, codes: Ints, names: list[str]) -> None:
    seen: dict[str, int] = {}
    for code, name in enumerate(names):
        other = seen.setdefault(_plain_spelling(name), code)
        if other != code:
            rare, usual = sorted((code, other), key=lambda each: np.sum(codes == each))
            row = column.rows[int(np.argmax(codes == rare))]
            raise InputError(
                "label",
                f"The label {quoted(column.name)} has both {quoted(names[usual])} and, in row "
                f"{row}, {quoted(names[rare])}; spell each class in one way.",
            )


def _classes(column: Column, positive: str) -> tuple[Floats, tuple[str, ...]]:
    _check_calculated(column)
    if not 2 <= len(column.distinct) <= MOST_CLASSES:
        wanted = f"must have 2 to {MOST_CLASSES} classes, not {len(column.distinct):,}"
        raise InputError("label", f"The label {quoted(column.name)} {wanted}; pick another.")
    codes, names = np.searchsorted(column.distinct, column.values), class_names(column)
    _check_spellings(column, codes, names)
    if not positive:
        return codes.astype(float), tuple(names)
    if positive not in names and f"{positive}.0" in names:  # The first release's links drop it.
        positive += ".0"
    chosen = _find(positive, names, "positive")
    return (codes == names.index(chosen)).astype(float), (f"not {chosen}", chosen)


def _loses_a_class(feature: Column, label: Column) -> bool:
    """As a salary does, if it is blank for all who found no job. One stray row is no class."""
    if feature.is_filled.all():
        return False
    classes, sizes = np.unique(label.filled().values, return_counts=True)
    return not np.isin(classes[sizes > 1], label.values[feature.is_filled]).all()


class Chosen(NamedTuple):
    features: list[str]
    label: str
    #: Why each other column is no feature. Empty where the features were named.
    left_out: dict[str, str]


def chosen_columns(table: Table, training: Training) -> Chosen:
    """Unless they are named, the features are all the measurements but the label."""
    names = table.names
    features = list(dict.fromkeys(_find(n, names, "features") for n in training.feature_names))
    label = _find(training.label, names, "label") if training.label else ""
    needs_label = bool(training.kind.learns) and not label
    if features and not needs_label:
        return Chosen(features, label, {})
    spare = {name: roles.role_of(name, table) for name in names if name not in (*features, label)}
    if needs_label:
        wants_classes = training.kind.learns == ("classes",) or training.task == "classes"
        label = likely_label(table, spare, wants_classes or bool(training.positive))
        del spare[label]
    if features:
        return Chosen(features, label, {})
    for name, role in spare.items():
        loses = label and role is roles.Role.NUMBERS and _loses_a_class(table[name], table[label])
        if loses and _holds_classes(table[label], training):
            spare[name] = roles.Role.EMPTY_FOR_A_CLASS
    features = [name for name, role in spare.items() if role is roles.Role.NUMBERS]
    # With nothing else to learn from, "sample" 1, 2, 3, … must be meant as a quantity.
    features = features or [name for name, role in spare.items() if role is roles.Role.COUNTER]
    left_out = {name: role.value for name, role in spare.items() if name not in features}
    if not features:
        why = "".join(f"; {quoted(name)} {reason}" for name, reason in list(left_out.items())[:4])
        raise InputError("features", f"No column of numbers is left to be a feature{why}.")
    return Chosen(features, label, left_out)


def chosen_examples(table: Table, training: Training) -> Examples:
    features, label, left_out = chosen_columns(table, training)
    if label in features:
        message = f"{quoted(label)} is both the label and a feature; take it out of the features."
        raise InputError("features", message)
    if not 1 <= len(features) <= _MOST_FEATURES:
        raise InputError("features", f"Pick 1 to {_MOST_FEATURES} columns of numbers as features.")
    empty = [name for name in (*features, label) if name and not table[name].is_filled.any()]
    if empty:
        raise InputError("features", f"The column {quoted(empty[0])} is empty; pick another.")
    has_classes = bool(label) and _holds_classes(table[label], training)
    numeric = [*features, label] if label and not has_classes else features
    values = np.stack([_numbers(table[name], training.decimal) for name in numeric])
    kept = np.asarray(~np.isnan(values).any(axis=0) & (table[label].is_filled if label else True))
    if kept.sum() < 2:
        raise InputError("features", "Fewer than 2 rows have a value in every chosen column.")
    values = values[:, kept]
    centre, scale = np.zeros(len(features) + 1), np.ones(len(features) + 1)
    if training.standardise:
        centre[: len(values)] = values.mean(axis=1)
        scale[: len(values)] = np.where(np.ptp(values, axis=1) > 0, values.std(axis=1), 1)
        values -= centre[: len(values), None]
        values /= scale[: len(values), None]
    labels = values[-1].copy() if len(values) > len(features) else np.zeros(values.shape[1])
    classes: tuple[str, ...] = ()
    if has_classes:
        labels, classes = _classes(table[label].only(kept), training.positive)
    return Examples(
        inputs=np.ascontiguousarray(values[: len(features)]),
        labels=labels,
        features=tuple(features),
        label=label,
        classes=classes,
        dropped=len(table) - values.shape[1],
        left_out=tuple(left_out.items()),
        notes=table.notes,
        centre=centre,
        scale=scale,
    )
