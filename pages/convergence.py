"""Check the hypotheses of Bottou's two theorems, and watch the error fall, stall or explode."""

import streamlit as st

from sgdviz.simulation.experiment import Experiment
from sgdviz.theory.convergence.decay import Convergence
from sgdviz.topics.convergence.report import PRESETS, converging, files, introduction
from sgdviz.ui import text
from sgdviz.ui.address import current_address
from sgdviz.ui.controls import control, preset_menu
from sgdviz.ui.export import export_menus
from sgdviz.ui.navigation import carry
from sgdviz.ui.player import player
from sgdviz.ui.sidebar import experiment_controls, move_start
from sgdviz.ui.work import compute

address = current_address()
presets = {title: link for title, (_, link) in PRESETS.items()}
form, page = address.form(Experiment, next(iter(presets.values()))), address.form(Convergence)
experiment, options = form.value, page.value

with st.sidebar:
    preset = preset_menu(address, presets, ignoring=("seed", "page.measure"))
    experiment_controls(form)

seen = compute(converging, experiment, options)
text.heading("Convergence", introduction(preset))
text.lead(seen)
picture, beside = st.columns((1.75, 1), gap="small")
with picture:
    player(seen.scene, "convergence-player", lambda click: move_start(form, click))
with beside:
    text.table(seen.tables["Checklist"], "Checklist")
    if seen.facts["one_minimum"]:  # Without one w* there is only the gradient to measure.
        control(page, "measure")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        carry("explore", experiment.link())
        export_menus(
            seen.scene, experiment.entry.formula, seen.sentence, files(experiment, options)
        )

st.caption(
    "H is the noisy gradient that a step uses, σ the size of its noise, and λ the curvature at the "
    "minimum w\\*. Theorem 1 promises that w reaches w\\*. Theorem 2 promises only that the "
    "gradient vanishes, which it does on a saddle too. Conditions on the rate are decided exactly. "
    "Conditions on the cost are tried at many points, so “seems” is evidence, not proof. Runs may "
    "converge though a hypothesis fails. Theory's curve is drawn for plain SGD on a quadratic cost."
)
text.table(seen.tables["Evidence"], "Evidence")
