"""A visitor's own table, which lives in their session alone, and the pickers for its columns."""

import contextlib
from typing import TYPE_CHECKING

import streamlit as st

from sgdviz.common.errors import InputError
from sgdviz.learning.settings import QUICK_WORK, Training, joined_names
from sgdviz.learning.sources import examples_of, penguins
from sgdviz.settings.knobs import Choice
from sgdviz.ui import text
from sgdviz.ui.address import Form
from sgdviz.ui.controls import control, held, is_offered, widget
from sgdviz.ui.hosting import is_shared

if TYPE_CHECKING:
    import pandas as pd

_PASTED = "pasted table"


def own_table(training: Training) -> "pd.DataFrame | None":
    """The visitor's table, unless the link asks for one of another name."""
    name, table = st.session_state.get("own_table", ("", None))
    return table if training.data == "file" and training.file in ("", name) else None


def _take(form: Form[Training], name: str, content: bytes) -> None:
    from sgdviz.tables.table import read_table  # Late, as pandas is slow to load.

    with form.address.editing("upload"):
        table, training = read_table(content), form.value
        st.session_state["own_table"] = (name, table)
        # A link's columns are kept if the table has them.
        fits = {*training.feature_names, training.label} <= {"", *table.columns}
        form.edit("file", name, **({} if fits else {"features": "", "label": ""}))


def _source_controls(form: Form[Training]) -> None:
    def uploaded() -> None:
        if file := st.session_state["upload"]:
            _take(form, file.name, file.getvalue())
        else:
            st.session_state.pop("own_table", None)
            form.address.refused.pop("upload", None)

    def pasted() -> None:
        if content := st.session_state["paste"].strip("\n"):
            _take(form, _PASTED, content.encode())

    st.file_uploader("CSV, TSV, text or xlsx", key="upload", on_change=uploaded)
    st.text_area("Or paste a table", key="paste", on_change=pasted, height=68)
    if refusal := form.address.refused.get("upload"):
        text.problem(refusal[1])


def _column_controls(form: Form[Training], table: "pd.DataFrame") -> None:
    from sgdviz.learning import columns
    from sgdviz.tables import roles

    training, address = form.value, form.address
    try:
        features, label, _ = columns.chosen_columns(table, training)
    except InputError:  # The page says why, and the pickers are the mend.
        features, label = [name for name in training.feature_names if name in table.columns], ""

    def pick_features(names: list[str]) -> None:
        with address.editing("features"):
            if not names:  # An empty list in the link would bring every column back.
                raise InputError("features", "Pick at least one feature.")
            form.edit("features", joined_names(names))

    def pick_label(name: str) -> None:
        form.edit("label", name, features=joined_names(n for n in features if n != name))

    if is_offered(address, "features"):
        numeric = [name for name in table.columns if roles.holds_numbers(table[name])]
        options = list(dict.fromkeys([*numeric, *features]))
        refusal = address.refused.get("features")
        state = held("features", [] if refusal else features, pick_features)
        st.multiselect("Features", [name for name in options if name != label], **state)
        if refusal:
            text.problem(refusal[1])
    if training.applies("label") and is_offered(address, "label"):
        names = {name: name for name in table.columns} | ({} if label else {"": "Choose"})
        widget(address, "label", Choice("Label", "", names), label, pick_label)
    if label and is_offered(address, "positive"):
        classes = columns.class_names(table[label])
        if 2 < len(classes) <= roles.MOST_CLASSES or training.positive:
            named = [*classes[: roles.MOST_CLASSES], training.positive]
            kinds = {"": "All classes"} | {name: f"{name} or not" for name in named if name}
            control(form, "positive", Choice("Tell apart", "", kinds))
    control(form, "standardise")
    control(form, "decimal")


def _suit_default_rule(form: Form[Training], table: "pd.DataFrame") -> None:
    """Changes it in the form, so that the sidebar and the link show the rule that is really run."""
    training = suited = form.value
    task = (id(table), training.data, training.model, training.features, training.k)
    if form.address.pairs.get("page.view", "watch") != "watch":
        suited = training.drawing()  # The other views compare ways of drawing examples.
    elif training.settles and st.session_state.get("sized_for") != task:
        # Only once, so that a visitor can go back to the slower rule.
        most_work = QUICK_WORK / 10 if is_shared() else QUICK_WORK
        with contextlib.suppress(InputError):  # The page says why.
            suited = training.sized_for(examples_of(training, table), most_work)
    st.session_state["sized_for"] = task
    if suited != training:
        form.value = suited
        form.save(suited)


def table_controls(form: Form[Training]) -> None:
    if form.value.data == "file":
        _source_controls(form)
    table = penguins() if form.value.data == "penguins" else own_table(form.value)
    if table is None:
        return
    if form.value.data == "file" and not form.value.file:
        form.edit("file", st.session_state["own_table"][0])
    _suit_default_rule(form, table)
    _column_controls(form, table)
