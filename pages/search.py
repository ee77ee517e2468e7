"""Search for every minimum without noise, and race the methods against Langevin search."""

import functools

import streamlit as st

from sgdviz.common.errors import InputError
from sgdviz.search.options import Search
from sgdviz.simulation.experiment import Experiment
from sgdviz.topics.search import files as search_files
from sgdviz.topics.search.presets import PRESETS
from sgdviz.topics.search.race import race_report
from sgdviz.topics.search.report import searching
from sgdviz.ui import sidebar, text
from sgdviz.ui.address import current_address
from sgdviz.ui.controls import control, controls, is_offered, preset_menu
from sgdviz.ui.export import export_menus
from sgdviz.ui.navigation import carry
from sgdviz.ui.player import player
from sgdviz.ui.work import check_work, compute

INTROS = {
    "descent-ascent": "There is a valley behind every hill: go down, climb the next hill, and go "
    "down again.",
    "tunneling": "Go through the hill to a point as low as the best minimum so far, and descend "
    "from there.",
    "multistart": "The simplest global search: descend from one random start after another.",
}
STARTS = {"random": "the same random start on each seed", "given": "the experiment's start"}
RACE_KEYS = ("page.seeds", "page.starts", "beta", "alpha", "rate", "optimizer", "schedule", "noise")

address = current_address()
form, options = address.form(Experiment, next(iter(PRESETS.values()))), address.form(Search)
experiment, search = form.value, options.value

with st.sidebar:
    preset_menu(address, PRESETS)
    sidebar.cost_controls(form)
    control(options, "method")
    if experiment.dimensions == 2:
        controls(options, "nudge", "angle")
    control(options, "budget")
    sidebar.reset_and_reseed(form)
    sidebar.more_controls(form, ("start", "view"), ("seed",))
    if any(is_offered(address, key) for key in RACE_KEYS):
        with st.expander("Race settings"):
            controls(options, "seeds", "starts")
            st.caption("The rule for Langevin search. Plain descent is the same with no noise.")
            sidebar.rule_controls(form)
            control(form, "noise")

try:
    check_work(search.race_work, "seeds", "lower the budget or the seeds in the race")
    refusal = ""
except InputError as error:  # The walk is still shown.
    refusal = str(error)

seen = compute(searching, experiment, search)
text.heading("Global search", f"{INTROS[search.method]} The methods race below.")
text.lead(seen)
player(seen.scene, "search-player", functools.partial(sidebar.move_start, form))

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    carry("explore", experiment.link())
    st.space("stretch")
    files = search_files.files(experiment, search)
    if refusal:
        del files["Race (CSV)"]
    export_menus(seen.scene, experiment.entry.formula, seen.sentence, files)

# The race is slow, so it keeps a place here and is run once all else is on the page.
st.subheader("The race", anchor=False)
st.caption(
    f"Every method gets {search.budget:,} evaluations, and {STARTS[search.starts]}; only "
    "descent/ascent begins at the view's left end or corner. One evaluation is one point at which "
    "a method asks for the cost, its gradient or both. A seed that fails is charged them all."
)
track = st.container()
st.subheader("What the walk found", anchor=False)
text.table(seen.tables["Minima in the order found"], "Minima in the order found")
st.subheader("The analytic route", anchor=False)
st.caption(
    "Solve ∇C = 0 over the whole view, then read the Hessian's eigenvalues: all positive at a "
    "minimum, all negative at a maximum, and mixed at a saddle. The walks never see this table."
)
text.table(seen.tables["Critical points"], "Critical points")

with track:
    if refusal:
        text.problem(refusal)
    else:
        race = compute(race_report, experiment, search)
        text.verdict(race.sentence, race.reason)
        if race.tables:
            player(race.scene, "race-player")
            text.tables(race)
