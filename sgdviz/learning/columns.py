"""From a table and a choice of its columns to examples."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sgdviz.arrays import Floats
from sgdviz.errors import InputError, quoted
from sgdviz.learning import numerals
from sgdviz.learning.catalogue import NETWORKS
from sgdviz.learning.examples import Examples
from sgdviz.learning.table import UNNAMED
from sgdviz.learning.training import Training

MOST_CLASSES = 30
_MOST_FEATURES = 200


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:12])) + ", …" * (len(names) > 12)


def _find(wanted: str, names: Sequence[str], field: str) -> str:
    """Capitals and spaces matter only where they must."""
    plain = " ".join(wanted.lower().split())
    alike = [name for name in names if " ".join(name.lower().split()) == plain]
    if wanted in names or len(alike) == 1:
        return wanted if wanted in names else alike[0]
    raise InputError(field, f"{field} names {quoted(wanted)}, which is not among {_listed(names)}.")


def numeric_columns(table: pd.DataFrame) -> list[str]:
    """Those meant as numbers. One with a slip in it counts, so that the slip is reported."""
    heads = {str(name): column.dropna().head(200).astype(str) for name, column in table.items()}
    return [
        name
        for name, cells in heads.items()
        if numerals.mostly_numbers(cells) or numerals.have_one_unit(cells)
    ]


def _numbers(column: "pd.Series[float]", decimal: str) -> Floats:
    name = str(column.name)
    if pd.api.types.is_numeric_dtype(column):
        values = column.to_numpy(float, na_value=np.nan)
    else:
        cells = column.astype("string").fillna("").str.strip()
        marks = numerals.possible_marks(cells)
        if len(marks) == 2 and (decimal != "auto" or not cells.str.contains("[.,]").any()):
            marks = ["," if decimal == "comma" else "."]
        if len(marks) != 1:
            raise numerals.why_not_numbers(name, dict(cells.items()))
        values = np.array(numerals.read_numbers(cells.tolist(), marks[0]))
    for row in column.index[np.abs(values) > 1e100]:
        message = f"Row {row} has a number beyond ±1e100 in column {quoted(name)}; correct it."
        raise InputError("features", message)
    return values


def _label_name(table: pd.DataFrame, training: Training, features: Sequence[str]) -> str:
    """Unless it is named: the first column of words that could be classes, or else the last."""
    if training.label:
        return _find(training.label, list(table.columns), "label")
    numeric = numeric_columns(table)
    spare = [name for name in table.columns if name not in features and table[name].notna().any()]
    words = [name for name in spare if name not in numeric]
    few = [n for n in words if 2 <= table[n].nunique() <= min(MOST_CLASSES, max(len(table) - 1, 2))]
    if not (choices := few or [name for name in reversed(spare) if name in numeric]):
        raise InputError(
            "label", "No column is left to be the label; take one out of the features."
        )
    return str(choices[0])


def _holds_classes(column: "pd.Series[float]", training: Training) -> bool:
    if training.kind.learns == ("classes",) or training.positive or training.task != "auto":
        return training.task != "numbers"
    if not numeric_columns(column.to_frame()):
        return True
    values = np.unique(_numbers(column.dropna(), training.decimal))
    are_codes = len(values) <= min(10, len(column) / 3) and not (values % 1).any()
    return len(values) == 2 or (training.model in NETWORKS and are_codes)


def class_names(column: "pd.Series[float]") -> list[str]:
    return [str(name).removesuffix(".0") for name in pd.factorize(column, sort=True)[1]]


def _classes(column: "pd.Series[float]", positive: str) -> tuple[Floats, tuple[str, ...]]:
    codes, names = pd.factorize(column, sort=True)[0], class_names(column)
    title = f"The label {quoted(column.name)}"
    spellings = {name.lower(): name for name in names}
    for name in (name for name in names if spellings[name.lower()] != name and len(name) > 1):
        both = f"{quoted(name)} and {quoted(spellings[name.lower()])}"
        raise InputError("label", f"{title} has both {both}; spell each class in one way.")
    if not 2 <= len(names) <= MOST_CLASSES:
        message = (
            f"{title} must have 2 to {MOST_CLASSES} classes, not {len(names):,}; pick another."
        )
        raise InputError("label", message)
    if not positive:
        return codes.astype(float), tuple(names)
    chosen = _find(positive, names, "positive")
    return (codes == names.index(chosen)).astype(float), (f"not {chosen}", chosen)


def chosen_columns(table: pd.DataFrame, training: Training) -> tuple[list[str], str]:
    """The features and the label. Unless they are named, the features are all other numbers."""
    names = list(table.columns)
    features = list(dict.fromkeys(_find(n, names, "features") for n in training.feature_names))
    label = _label_name(table, training, features) if training.kind.learns else ""
    spare = [n for n in numeric_columns(table) if n != label and not n.startswith(UNNAMED)]
    return features or spare, label


def chosen_examples(table: pd.DataFrame, training: Training) -> Examples:
    table = table.rename(columns=str)
    if not table.columns.is_unique:
        raise InputError("file", "Two columns of the table have the same name; rename one of them.")
    features, label = chosen_columns(table, training)
    if label in features:
        message = f"{quoted(label)} is both the label and a feature; take it out of the features."
        raise InputError("features", message)
    if not 1 <= len(features) <= _MOST_FEATURES:
        raise InputError(
            "features", f"features must name 1 to {_MOST_FEATURES} columns of numbers."
        )
    for name in (name for name in (*features, label) if name and table[name].isna().all()):
        raise InputError("features", f"The column {quoted(name)} is empty; pick another.")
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
        centre=centre,
        scale=scale,
    )
