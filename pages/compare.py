"""Variants of one experiment, on the same noise."""

import streamlit as st

from sgdviz.simulation.comparison import PRESETS
from sgdviz.topics.compare.report import CompareOptions, comparing, files
from sgdviz.ui import text
from sgdviz.ui.address import current_address
from sgdviz.ui.controls import control, preset_menu
from sgdviz.ui.export import export_menus
from sgdviz.ui.navigation import carry
from sgdviz.ui.player import player
from sgdviz.ui.sidebar import experiment_controls, move_start
from sgdviz.ui.variants import VariantForm, read_comparison, variant_controls
from sgdviz.ui.work import compute

address = current_address()
presets = {title: link for title, (_, link) in PRESETS.items()}
comparison = read_comparison(address, next(iter(presets.values())))
options = address.form(CompareOptions)
shared = VariantForm(address, comparison.variants[0])

with st.sidebar:
    title = preset_menu(address, presets, ignoring=())  # Hassoun's figure needs its seed and run.
    variant_controls(address, comparison)
    st.caption("Shared by all variants")
    experiment_controls(shared, without=comparison.varied)

report = compute(comparing, comparison, options.value)
intro = "Every variant meets the same noise, so what differs is the settings' doing."
if "seed" in comparison.differing:
    intro = "The seeds differ, so each variant meets noise of its own."
text.heading(title or "Compare", PRESETS[title][0] if title else intro)
text.lead(report)
player(report.scene, "compare-player", lambda click: move_start(shared, click))

with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
    control(options, "run", width=130)
    st.space("stretch")
    export_menus(
        report.scene,
        " against ".join(comparison.labels),
        report.sentence,
        files(comparison, options.value),
    )
text.tables(report)
with st.container(horizontal=True, gap="xsmall"):
    for label, variant in zip(comparison.labels, comparison.variants, strict=True):
        carry("explore", variant.link(), f"Explore {text.literal(label)}")
