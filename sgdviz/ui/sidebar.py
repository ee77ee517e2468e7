"""The one set of controls for an experiment and its update rule."""

import secrets
from collections.abc import Collection
from typing import Any

import streamlit as st

from sgdviz.engine.rule import OWN_KNOBS
from sgdviz.landscapes.catalogue import CATALOGUE
from sgdviz.settings import links
from sgdviz.settings.knobs import Choice
from sgdviz.simulation.experiment import PARAMETER, Experiment
from sgdviz.ui.address import Form
from sgdviz.ui.controls import control, controls, is_offered, side_by_side, widget
from sgdviz.ui.player import Click

_OWN = "own"
_LANDSCAPES = {
    name: f"{len(entry.defaults['view']) // 2}-D · {entry.title}"
    for name, entry in CATALOGUE.items()
}


def cost_controls(form: Form[Experiment], without: Collection[str] = ()) -> None:
    """The catalogue, the formula, and a slider for each of its parameters."""
    experiment, address = form.value, form.address
    key = form.prefix + "cost"
    if is_offered(address, key) and "cost" not in without:

        def choose(name: str) -> None:
            form.edit("cost", form.value.entry.formula if name == _OWN else name)

        knob = Choice("Landscape", "hassoun", _LANDSCAPES | {_OWN: "Your own formula"})
        chosen = experiment.cost if experiment.cost in CATALOGUE else _OWN
        widget(address, form.prefix + "landscape", knob, chosen, choose)
        formula = experiment.entry.formula
        widget(address, key, experiment.knob("cost"), formula, form.editor("cost"))
    with st.container(gap="xsmall"):
        keys = (*(PARAMETER + name for name in experiment.parameters), "batch")
        controls(form, *(key for key in keys if key not in without))


def rule_controls(form: Form[Any], without: Collection[str] = ()) -> None:
    """Noise, rate, optimiser and schedule, for an experiment or any other `Rule`."""
    controls(form, *(key for key in ("beta", "alpha", "rate") if key not in without))
    side_by_side(form, *(key for key in ("optimizer", "schedule") if key not in without))
    with st.container(gap="xsmall"):
        controls(form, *(key for key in OWN_KNOBS if key not in without))


def more_controls(form: Form[Any], *rows: tuple[str, ...]) -> None:
    """The settings that are folded away, a row at a time."""
    keys = [form.prefix + key for row in rows for key in row]
    if any(is_offered(form.address, key) for key in keys):
        folder = st.expander("More settings", key="more-settings", on_change="rerun")
        with folder:
            # The browser redraws every control on every change, so folded ones are left out.
            for row in rows if folder.open else ():
                if len(row) > 1:
                    side_by_side(form, *row)
                else:
                    control(form, row[0])


def reset_and_reseed(form: Form[Any], reset_to: str = "") -> None:
    """`reset_to` is a link; without one, Reset opens the page's preset."""
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Reset", on_click=form.address.go, args=(reset_to,), width="stretch")
        if is_offered(form.address, "seed"):
            st.button(
                "New seed",
                on_click=lambda: form.edit("seed", str(secrets.randbelow(10**6))),
                width="stretch",
            )


def experiment_controls(
    form: Form[Experiment], without: Collection[str] = (), reset_to: str = ""
) -> None:
    """Everything about an experiment, for a sidebar, less the link keys in `without`."""
    cost_controls(form, without)
    rule_controls(form, without)
    reset_and_reseed(form, reset_to)
    rows = [
        ("start", "view"),
        ("steps", "runs"),
        ("seed", "warmup"),
        ("noise",),
        ("sampling",),
        ("precision",),
    ]
    kept = (tuple(key for key in row if key not in without) for row in rows)
    more_controls(form, *(row for row in kept if row))


def move_start(form: Form[Experiment], click: Click) -> None:
    """Start at a clicked point, rounded to a thousandth of the view or finer."""
    if not is_offered(form.address, "start"):
        return
    view = form.value.view
    widths = (high - low for low, high in zip(view[::2], view[1::2], strict=True))
    point = tuple(
        round(at, 4 - int(f"{width:e}".partition("e")[2]))
        for at, width in zip((click.x, click.y), widths, strict=False)
    )
    form.edit("start", links.as_text(point))
    if form.prefix + "start" in form.address.refused:
        st.session_state["more-settings"] = True  # The reason stands beside the start's box.
