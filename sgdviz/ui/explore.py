"""One experiment, live: the view that the Explore page and the lessons share."""

from dataclasses import replace

import streamlit as st

from sgdviz.drawing.display import Show
from sgdviz.settings.knobs import Choice, Text
from sgdviz.simulation.experiment import Experiment
from sgdviz.topics.explore.report import Exploration, pinned_experiment
from sgdviz.ui.address import Form
from sgdviz.ui.controls import control, is_offered, widget
from sgdviz.ui.player import Click, player
from sgdviz.ui.sidebar import move_start


def experiment_player(form: Form[Experiment], show: Form[Show], seen: Exploration) -> None:
    def clicked(click: Click) -> None:
        if click.bar:
            show.edit("focus", "" if click.bar == show.value.focus else click.bar, follow="-1")
        else:
            move_start(form, click)

    player(seen.scene, "explore-player", clicked)


def _runs_menu(show: Form[Show], seen: Exploration) -> None:
    names = {"": "Any outcome"} | {group.name: seen.key.label(group) for group in seen.key.groups}
    if seen.key.outcomes_named(show.value.focus):
        names.setdefault(show.value.focus, show.value.focus)
    knob = show.value.knob("focus")
    focus = show.value.focus if show.value.focus in names else ""
    widget(show.address, "show.focus", Choice(knob.label, "", names), focus, show.editor("focus"))
    control(show, "follow", Text("Follow run number (−1 for none)", ""))


def picture_tools(form: Form[Experiment], show: Form[Show], seen: Exploration) -> None:
    """The layers, the followed run and the pin, for a horizontal container."""
    experiment, shown = form.value, show.value
    flat = not (shown.surface and experiment.dimensions == 2)
    layers = ("basins", "field") * flat + ("critical",) + ("surface",) * (experiment.dimensions - 1)
    for key in ("predict", *layers):
        control(show, key, replace(shown.knob(key), help=""))
    st.space("stretch")
    if shown.follow >= 0 or seen.key.outcomes_named(shown.focus):
        st.button("Show all runs", on_click=show.edit, args=("focus", ""), kwargs={"follow": "-1"})
    if is_offered(form.address, "show.follow"):
        if shown.follow < 0:
            first = str(seen.first_run)
            st.button("Follow a run", on_click=show.edit, args=("follow", first))
        menu = st.popover("Runs", key="runs-menu", on_change="rerun")
        if menu.open:
            with menu:
                _runs_menu(show, seen)
    if is_offered(form.address, "show.pin"):
        pinned = pinned_experiment(experiment, shown) is not None
        link = "" if pinned else experiment.link()
        help = "Keeps this histogram as an outline while you change the settings."
        st.button("Unpin" if pinned else "Pin", help=help, on_click=show.edit, args=("pin", link))
