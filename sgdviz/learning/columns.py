"""From a table and a choice of its columns to examples."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.errors import InputError, quoted
from sgdviz.learning.catalogue import NETWORKS
from sgdviz.learning.examples import Examples
from sgdviz.learning.settings import Training
from sgdviz.tables import numerals, roles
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


def _check_calculated(column: "pd.Series[float]") -> None:
    rows = column.index[column.isin([numerals.UNCALCULATED])]
    if len(rows):
        raise InputError(
            "features",
            f"Row {rows[0]} has a formula with no stored value in column {quoted(column.name)}; "
            "open the workbook in a spreadsheet program and save it again.",
        )


def _numbers(column: "pd.Series[float]", decimal: str) -> Floats:
    name = str(column.name)
    if pd.api.types.is_numeric_dtype(column):
        values = column.to_numpy(float, na_value=np.nan)
    else:
        _check_calculated(column)
        cells = column.astype("string").fillna("").str.strip()
        marks = numerals.possible_marks(cells)
        if len(marks) == 2 and (decimal != "auto" or not cells.str.contains("[.,]").any()):
            marks = ["," if decimal == "comma" else "."]
        if len(marks) != 1:
            raise numerals.why_not_numbers(name, dict(cells.items()))
        values = np.array(numerals.read_numbers(cells.tolist(), marks[0]))
    huge = column.index[np.abs(values) > 1e100]
    if len(huge):
        message = f"Row {huge[0]} has a number beyond ±1e100 in column {quoted(name)}; correct it."
        raise InputError("features", message)
    return values


def _holds_classes(column: "pd.Series[float]", training: Training) -> bool:
    if training.kind.learns == ("classes",) or training.positive or training.task != "auto":
        return training.task != "numbers"
    if not roles.holds_numbers(column):
        return True
    values = np.unique(_numbers(column.dropna(), training.decimal))
    are_codes = len(values) <= min(10, len(column) / 3) and not (values % 1).any()
    return len(values) == 2 or (training.model in NETWORKS and are_codes)


def class_names(column: "pd.Series[float]") -> list[str]:
    return [str(name).removesuffix(".0") for name in pd.factorize(column, sort=True)[1]]


def _plain_spelling(name: str) -> str:
    """Without what a slip of the hand changes. One letter keeps its case, as in genotypes."""
    if numerals.is_number(name):
        return name
    name = unicodedata.normalize("NFKC", name)
    plain = re.sub(r"(?<=[^\W\d])[-_ ]+(?=[^\W\d])", "", name.strip(" .,;:!?'\"`´’")) or name
    return plain.casefold() if len(plain) > 1 else plain


def _check_spellings(column: "pd.Series[float]", codes: Ints, names: list[str]) -> None:
    seen: dict[str, int] = {}
    for code, name in enumerate(names):
        other = seen.setdefault(_plain_spelling(name), code)
        if other != code:
            rare, usual = sorted((code, other), key=lambda each: np.sum(codes == each))
            row = column.index[int(np.argmax(codes == rare))]
            raise InputError(
                "label",
                f"The label {quoted(column.name)} has both {quoted(names[usual])} and, in row "
                f"{row}, {quoted(names[rare])}; spell each class in one way.",
            )


def _classes(column: "pd.Series[float]", positive: str) -> tuple[Floats, tuple[str, ...]]:
    _check_calculated(column)
    codes, names = pd.factorize(column, sort=True)[0], class_names(column)
    if not 2 <= len(names) <= MOST_CLASSES:
        wanted = f"must have 2 to {MOST_CLASSES} classes, not {len(names):,}"
        raise InputError("label", f"The label {quoted(column.name)} {wanted}; pick another.")
    _check_spellings(column, codes, names)
    if not positive:
        return codes.astype(float), tuple(names)
    chosen = _find(positive, names, "positive")
    return (codes == names.index(chosen)).astype(float), (f"not {chosen}", chosen)


def _loses_a_class(feature: "pd.Series[float]", label: "pd.Series[float]") -> bool:
    """As a salary does, if it is blank for all who found no job. One stray row is no class."""
    if not feature.hasnans:
        return False
    by_class = feature.groupby(label)
    return bool(((by_class.count() == 0) & (by_class.size() > 1)).any())


class Chosen(NamedTuple):
    features: list[str]
    label: str
    #: Why each other column is no feature. Empty where the features were named.
    left_out: dict[str, str]


def chosen_columns(table: pd.DataFrame, training: Training) -> Chosen:
    """Unless they are named, the features are all the measurements but the label."""
    names = list(table.columns)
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


def chosen_examples(table: pd.DataFrame, training: Training) -> Examples:
    table = table.rename(columns=str)
    if not table.columns.is_unique:
        raise InputError("file", "Two columns of the table have the same name; rename one of them.")
    features, label, left_out = chosen_columns(table, training)
    if label in features:
        message = f"{quoted(label)} is both the label and a feature; take it out of the features."
        raise InputError("features", message)
    if not 1 <= len(features) <= _MOST_FEATURES:
        raise InputError(
            "features", f"features must name 1 to {_MOST_FEATURES} columns of numbers."
        )
    empty = [name for name in (*features, label) if name and table[name].isna().all()]
    if empty:
        raise InputError("features", f"The column {quoted(empty[0])} is empty; pick another.")
    has_classes = bool(label) and _holds_classes(table[label], training)
    numeric = [*features, label] if label and not has_classes else features
    values = np.stack([_numbers(table[name], training.decimal) for name in numeric])
    kept = ~np.isnan(values).any(axis=0) & (table[label].notna().to_numpy() if label else True)
    if kept.sum() < 2:
        raise InputError("features", "Fewer than 2 rows have a value in every chosen column.")
    values = values[:, kept]
    centre, scale = np.zeros(len(features) + 1), np.ones(len(features) + 1)
    if training.standardise:
        centre[: len(values)] = values.mean(axis=1)
        scale[: len(values)] = np.where(np.ptp(values, axis=1) > 0, values.std(axis=1), 1)
        values = (values - centre[: len(values), None]) / scale[: len(values), None]
    labels = values[-1] if len(values) > len(features) else np.zeros(values.shape[1])
    classes: tuple[str, ...] = ()
    if has_classes:
        labels, classes = _classes(table[label].iloc[np.flatnonzero(kept)], training.positive)
    return Examples(
        inputs=np.ascontiguousarray(values[: len(features)]),
        labels=labels,
        features=tuple(features),
        label=label,
        classes=classes,
        dropped=len(table) - values.shape[1],
        left_out=tuple(left_out.items()),
        notes=tuple(table.attrs.get("notes", ())),
        centre=centre,
        scale=scale,
    )
