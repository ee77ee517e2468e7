"""Bottou's algorithms on generated data, the penguins or the visitor's own table."""

import streamlit as st

from sgdviz.learning.settings import Training
from sgdviz.settings.knobs import Choice
from sgdviz.topics.learning.options import VIEWS, LearningOptions
from sgdviz.topics.learning.presets import LEARNING
from sgdviz.topics.learning.report import learning, work_of
from sgdviz.ui import learning as shared
from sgdviz.ui import sidebar, text
from sgdviz.ui.address import current_address
from sgdviz.ui.controls import control, controls
from sgdviz.ui.player import Click, player
from sgdviz.ui.work import check_work, compute

INTROS = {
    "family": "Each follows the gradient of one example's loss.",
    "batches": "Work is counted in example gradients: one for each example that a step uses.",
    "order": "Draw each example afresh, or deal out the whole set before any comes again.",
    "gain": "A rate for each direction, or for each centroid, against one rate for all.",
    "redundancy": "Copies add no knowledge, but the total gradient pays for every one.",
    "overfitting": "A finite set teaches its own noise too. Fresh examples cannot.",
}

address = current_address()
form = address.form(Training, next(iter(LEARNING.values())))
options = address.form(LearningOptions)

with st.sidebar:
    shared.subject_controls(LEARNING, form, networks=False)
    training, view = form.value, options.value.view
    control(options, "view")
    control(options, "size")
    if view == "redundancy" or training.copies > 1:
        control(form, "copies")
    controls(form, "k", "window")
    sidebar.rule_controls(form, without=("beta", "alpha"))
    controls(form, "sampling", "batch", "rows")
    if len(training.kind.gains) > 1:
        control(form, "gain")
    sidebar.reset_and_reseed(form)
    sidebar.more_controls(form, *shared.FOLDED, ("seeding",), ("bias",), ("beta",), ("alpha",))


def show_run(click: Click) -> None:
    if click.bar:
        options.edit("run", click.bar)


if examples := shared.page_examples(form):
    check_work(work_of(training, options.value, examples), mend=shared.TOO_MUCH)
    report = compute(learning, training, options.value, examples)
    title = training.kind.label if view == "watch" else VIEWS[view]
    intro = shared.introduction(training, examples, INTROS.get(view, ""))
    text.heading(title, intro)
    text.lead(report)
    player(report.scene, "learning-player", show_run)

    names = training.make_model(examples).names
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        control(options, "run", width=130)
        for key in ("across", "up") * (len(names) > 2):
            numbered = {"0": "Automatic"} | {str(n): name for n, name in enumerate(names, 1)}
            numbered.setdefault(options.value.text(key), "Automatic")
            control(options, key, Choice(options.value.knob(key).label, "0", numbered), 200)
        st.space("stretch")
        shared.training_exports("learning", report, training, options.value)
    text.tables(report)
    if view == "watch":
        st.caption(
            "Darker ground is a lower cost; in a slice the other weights are held where the run "
            "ends. The arrows are minus the gradients, scaled together to fit. Click a bar to "
            "watch a run that ended there."
        )
    shared.data_note(training)
