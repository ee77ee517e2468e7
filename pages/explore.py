"""Pick a cost, a schedule and the noise; see the paths and where the runs end."""

import streamlit as st

from sgdviz.drawing.display import Show
from sgdviz.simulation.experiment import Experiment
from sgdviz.topics.explore.report import exploring, files, work_of
from sgdviz.ui import text
from sgdviz.ui.address import current_address
from sgdviz.ui.explore import experiment_player, picture_tools
from sgdviz.ui.export import export_menus
from sgdviz.ui.navigation import carry
from sgdviz.ui.player import player
from sgdviz.ui.sidebar import experiment_controls
from sgdviz.ui.work import check_work, compute, is_computed

address = current_address()
form, show = address.form(Experiment), address.form(Show)
experiment = form.value

with st.sidebar:
    experiment_controls(form, reset_to=Experiment(cost=experiment.cost).link())

check_work(work_of(experiment, show.value), "pin", "take show.pin out of the link")
# The prediction must not delay the picture, so the page is first drawn without it.
predicts_later = show.value.predict and not is_computed(exploring, experiment, show.value)
seen = compute(
    exploring, experiment, show.value.replace(predict=False) if predicts_later else show.value
)
text.heading(experiment.entry.title, experiment.entry.teaches)
text.lead(seen)
experiment_player(form, show, seen)

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    picture_tools(form, show, seen)
    export_menus(seen.scene, experiment.entry.formula, seen.sentence, files(seen))

text.tables(seen)
st.caption(
    "Click the landscape to move the start, and drag on it to zoom. Click a bar to see the runs "
    "that ended there. A run has settled when its last ten steps stay at its minimum."
)
player(seen.schedules, "schedules")
with st.container(horizontal=True, gap="xsmall"):
    for name in ("compare", "tune", "annealing", "convergence", "search"):
        carry(name, experiment.link())

if predicts_later:
    compute(exploring, experiment, show.value)
    st.rerun()
