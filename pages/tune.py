"""Map the chance of a global minimum, and the steps that it costs, over two settings."""

import functools

import streamlit as st

from sgdviz.analysis.tuning import Tuning, grid_of, mappable
from sgdviz.experiment import Experiment
from sgdviz.figures.tune import FINISHED, PRESET, map_script, map_table, tuning
from sgdviz.knobs import Choice
from sgdviz.ui import text
from sgdviz.ui.address import current_address
from sgdviz.ui.controls import control, side_by_side
from sgdviz.ui.export import csv_file, export_menus
from sgdviz.ui.navigation import carry, open_page
from sgdviz.ui.player import Click, player
from sgdviz.ui.sidebar import experiment_controls
from sgdviz.ui.work import check_work, compute, is_computed

if clicked := st.session_state.pop("tune-clicked", ""):
    open_page("explore", clicked)

address = current_address()
form, page = address.form(Experiment, PRESET), address.form(Tuning, PRESET)
experiment, options = form.value, page.value

with st.sidebar:
    for name, key in (("x", options.x), ("y", options.y)):
        left, right = st.columns(2, gap="xsmall")
        with left:
            control(
                page, name, Choice(options.knob(name).label, key, {key: key} | mappable(experiment))
            )
        with right:
            control(page, f"{name}_range")
    side_by_side(page, "size", "runs")
    experiment_controls(form, without=("runs",))

text.heading(
    "Tune",
    "Noise that fades slowly has longer to find the deepest well, but the runs take longer to "
    "settle. Each cell is one experiment: click it to watch its runs.",
)
grid = grid_of(experiment, options)
check_work(grid.work)
# The map fills in a stage at a time: show this stage, compute the next, and run again.
shown, stage = st.session_state.get("tune-stage", (None, 1))
stage = (
    FINISHED
    if is_computed(tuning, experiment, options, FINISHED)
    else stage
    if shown is grid
    else 1
)
seen = compute(tuning, experiment, options, stage)
text.lead(seen)


def open_cell(click: Click) -> None:
    st.session_state["tune-clicked"] = grid.cell(grid.nearest(click.x, click.y)).link()


player(seen.scene, "tune-player", open_cell)

if stage < FINISHED:
    st.progress(stage / FINISHED, "Filling in the map…" if stage < FINISHED - 1 else "Confirming…")
    compute(tuning, experiment, options, stage + 1)
    st.session_state["tune-stage"] = (grid, stage + 1)
    st.rerun()

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    if seen.best:
        carry("explore", seen.best.link(), "Open the best in Explore")
    with st.popover("Choose a cell"):
        column, row = (
            side.values.index(
                st.selectbox(side.label, side.values, side.values.index(value), "{:.9g}".format)
            )
            for side, value in zip((grid.x, grid.y), grid.values(seen.best_cell), strict=True)
        )
        carry("explore", grid.cell(grid.nearest(column, row)).link(), "Open this cell in Explore")
    st.space("stretch")
    files = {
        "Cells (CSV)": csv_file("cells", map_table, grid),
        "Python script": ("sgdviz_sweep.py", functools.partial(map_script, grid)),
    }
    export_menus(seen.scene, experiment.entry.formula, seen.sentence, files)

text.tables(seen)
st.caption(
    "Ranges are 95% intervals. Every cell gets the same noise, so neighbours differ by their "
    "settings and share their luck. A cell is on the frontier when no other is both likelier to "
    "succeed and quicker to settle."
)
