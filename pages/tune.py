"""Map the chance of a global minimum, and the steps that it costs, over two settings."""

import streamlit as st

from sgdviz.settings.knobs import Choice
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.tuning import Tuning, mappable
from sgdviz.topics.tune.report import FINISHED, PRESETS, files, introduction, tuning, work_of
from sgdviz.ui import text
from sgdviz.ui.address import current_address
from sgdviz.ui.controls import control, preset_menu, side_by_side
from sgdviz.ui.export import export_menus
from sgdviz.ui.navigation import carry, open_page
from sgdviz.ui.player import Click, player
from sgdviz.ui.sidebar import experiment_controls
from sgdviz.ui.work import check_work, compute, is_computed

if clicked := st.session_state.pop("tune-clicked", ""):
    open_page("explore", clicked)

address = current_address()
presets = {title: link for title, (_, link) in PRESETS.items()}
opening = next(iter(presets.values()))
form, page = address.form(Experiment, opening), address.form(Tuning)
experiment, options = form.value, page.value
if address.edited and {options.x, options.y} - mappable(experiment).keys():
    # A new landscape, optimiser or schedule has taken an axis's setting away.
    page.value = options = Tuning(size=options.size, runs=options.runs)
    page.save(options)

with st.sidebar:
    preset = preset_menu(address, presets)
    for name, key in (("x", options.x), ("y", options.y)):
        left, right = st.columns((1.2, 1), gap="xsmall")
        with left:
            # A key that this experiment lacks stays on offer, so that the refusal makes sense.
            keys = {key: key} | mappable(experiment)
            control(page, name, Choice(options.knob(name).label, key, keys))
        with right:
            control(page, f"{name}_range")
    side_by_side(page, "size", "runs")
    experiment_controls(form, without=("runs",))

text.heading("Tune", introduction(preset, options))
check_work(work_of(experiment, options), mend="lower the cells, the runs a cell or the steps")
# The map fills in a stage at a time: show the latest, compute the next, and run again.
stages = range(FINISHED, 1, -1)
stage = next((stage for stage in stages if is_computed(tuning, experiment, options, stage)), 1)
seen = compute(tuning, experiment, options, stage)
grid = seen.grid
text.lead(seen)


def open_cell(click: Click) -> None:
    cell = grid.nearest(click.x, click.y)
    if not grid.refusal(cell):
        st.session_state["tune-clicked"] = grid.cell(cell).link()


player(seen.scene, "tune-player", open_cell)

if stage < FINISHED:
    st.progress(seen.progress, "Filling in the map…" if stage < FINISHED - 1 else "Confirming…")
    compute(tuning, experiment, options, stage + 1)
    st.rerun()

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    if seen.best:
        carry("explore", seen.best.trial.experiment.link(), "Open the best in Explore")
    with st.popover("Choose a cell"):
        first = grid.values(seen.best.cell if seen.best else 0)
        column, row = (
            side.values.index(
                st.selectbox(side.label, side.values, side.values.index(value), "{:.9g}".format)
            )
            for side, value in zip((grid.x, grid.y), first, strict=True)
        )
        chosen = grid.nearest(column, row)
        if grid.refusal(chosen):
            st.caption("This cell is blank: its settings are no valid experiment.")
        else:
            carry("explore", grid.cell(chosen).link(), "Open this cell in Explore")
    st.space("stretch")
    export_menus(seen.scene, experiment.entry.formula, seen.sentence, files(experiment, options))

text.tables(seen)
st.caption(
    "The diamond marks the settings in the sidebar, and the equation is theirs. "
    "In the trade-off, the diamond and the star stand where a fresh seed put them. "
    "Ranges are 95% intervals. Every cell gets the same noise, so neighbours differ by their "
    "settings and share their luck. A cell is on the frontier when no other is both likelier to "
    "succeed and quicker to settle."
)
