"""What the Learning and Networks pages have in common."""

from collections.abc import Mapping

import streamlit as st

from sgdviz.common.errors import InputError
from sgdviz.learning.catalogue import MODELS, NETWORKS
from sgdviz.learning.datasets import PENGUINS_CREDIT
from sgdviz.learning.examples import Examples
from sgdviz.learning.settings import Training
from sgdviz.learning.sources import examples_of
from sgdviz.settings.base import Settings
from sgdviz.settings.knobs import Choice
from sgdviz.topics.learning import files as exports
from sgdviz.topics.learning import words
from sgdviz.topics.learning.training_report import TrainingReport
from sgdviz.ui import text
from sgdviz.ui.address import Form
from sgdviz.ui.controls import control, preset_menu
from sgdviz.ui.export import export_menus
from sgdviz.ui.upload import own_table, table_controls

#: For `more_controls`.
FOLDED = [("steps", "runs"), ("seed", "sample"), ("dimensions", "spread"), ("warmup",), ("task",)]
TOO_MUCH = "examples and weights count too, so lower the runs, steps or batch"
_SAME_PRESET = ("seed", "page.run", "page.across", "page.up", "page.method", "page.cure")


def subject_controls(presets: Mapping[str, str], form: Form[Training], networks: bool) -> None:
    """The preset, the model and the data."""
    preset_menu(form.address, presets, _SAME_PRESET)
    labels = {
        name: kind.label
        for name, kind in MODELS.items()
        if (name in NETWORKS) == networks or name == form.value.model
    }
    control(form, "model", Choice("Model", "", labels))
    control(form, "data")
    table_controls(form)


def page_examples(form: Form[Training]) -> Examples | None:
    """None, with a word on what to do, while the visitor's table is still to come."""
    training, table = form.value, own_table(form.value)
    try:
        return examples_of(training, table)
    except InputError as error:
        if error.field != "file":
            raise
        text.heading("Your own table", "It stays in memory, and no other visitor can see it.")
        text.verdict(str(error), "Upload or paste it in the sidebar.")
        text.paragraphs("Put a row of column names first, and then one example in each row.")
        return None


def training_exports(
    page: str, report: TrainingReport, training: Training, options: Settings
) -> None:
    pasted = st.session_state.get("paste", "") if training.file == "pasted table" else ""
    files = exports.files(page, training, options, report, pasted)
    export_menus(report.scene, training.kind.label, report.sentence, files)


def data_note(training: Training) -> None:
    if training.data == "penguins":
        st.caption(text.literal(PENGUINS_CREDIT))
    if training.data == "file":
        st.caption("This page's link holds the settings but not the table: send the file with it.")


def introduction(training: Training, examples: Examples, words_on_view: str = "") -> str:
    opening = words_on_view or training.kind.teaches
    return f"{opening} {words.rows_used(examples)}" if training.uses_table else opening
