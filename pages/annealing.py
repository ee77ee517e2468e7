"""Noise as heat: the density of the runs, their escapes and their cooling, beside the theory."""

import streamlit as st

from sgdviz.simulation.experiment import Experiment
from sgdviz.topics.annealing.report import PRESETS, TOPICS, Annealing, annealing, files, work_of
from sgdviz.ui import text
from sgdviz.ui.address import current_address
from sgdviz.ui.controls import control, preset_menu
from sgdviz.ui.export import export_menus
from sgdviz.ui.navigation import carry
from sgdviz.ui.player import player
from sgdviz.ui.sidebar import experiment_controls, move_start
from sgdviz.ui.work import check_work, compute

address = current_address()
form, page = address.form(Experiment, next(iter(PRESETS.values()))), address.form(Annealing)
experiment, options = form.value, page.value
topic = TOPICS[options.topic]

with st.sidebar:
    preset_menu(address, PRESETS)
    control(page, "topic")
    experiment_controls(form, without=topic.ignores)

check_work(work_of(experiment, options))
seen = compute(annealing, experiment, options)
text.heading(topic.title, topic.intro)
text.lead(seen)
player(seen.scene, "annealing-player", lambda click: move_start(form, click))

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    carry("explore", experiment.link())
    st.space("stretch")
    export_menus(seen.scene, topic.title, seen.sentence, files(experiment, options))
st.caption(text.literal(topic.notes))
text.tables(seen)
