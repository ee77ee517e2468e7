"""Backpropagation in small networks: batch, incremental, with noise and with restarts."""

import streamlit as st

from sgdviz.learning.settings import Training
from sgdviz.settings import links
from sgdviz.topics.learning.options import NetworkOptions
from sgdviz.topics.learning.presets import NETWORKS
from sgdviz.topics.networks.report import networks, work_of
from sgdviz.ui import learning as shared
from sgdviz.ui import sidebar, text
from sgdviz.ui.address import current_address
from sgdviz.ui.controls import control, controls
from sgdviz.ui.player import Click, player
from sgdviz.ui.work import check_work, compute

address = current_address()
if links.section(address.pairs, ""):
    address.pairs.setdefault("model", "mlp")
form = address.form(Training, next(iter(NETWORKS.values())))
options = address.form(NetworkOptions)

with st.sidebar:
    shared.subject_controls(NETWORKS, form, networks=True)
    control(options, "view")
    controls(form, "beta", "alpha", "layered", "output_beta", "output_alpha", "decay", "k")
    sidebar.rule_controls(form, without=("beta", "alpha"))
    sidebar.reset_and_reseed(form)
    rest = [("twist", "target"), ("rows",), ("sampling",), ("batch",), ("noise",)]
    sidebar.more_controls(form, *shared.FOLDED, *rest)


def show_method(click: Click) -> None:
    if click.bar:
        options.edit("method", click.bar)


training = form.value
if examples := shared.page_examples(form):
    check_work(work_of(training, options.value, examples), mend=shared.TOO_MUCH)
    report = compute(networks, training, options.value, examples)
    text.heading(training.kind.label, shared.introduction(training, examples))
    text.lead(report)
    player(report.scene, "networks-player", show_method)

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        for key in ("method", "cure", "run", "goal", "restarts", "slower"):
            control(options, key, width=155)
        st.space("stretch")
        shared.training_exports("networks", report, training, options.value)
    text.tables(report)
    if options.value.view == "methods":
        st.caption(
            "Batch follows the gradient of all the examples, and incremental that of one at a "
            "time. Langevin adds fading noise to the batch gradient. Restarts share the batch's "
            "steps between several starts and keep the best. Click a bar to watch that method."
        )
    shared.data_note(training)
