"""One control for any setting, chosen from its knob. Bad input is answered right beside it."""

import contextlib
import functools
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

import streamlit as st

from sgdviz.drawing.display import Show
from sgdviz.lessons.setups import Setup
from sgdviz.settings import links
from sgdviz.settings.knobs import Choice, Knob, Number, Switch
from sgdviz.ui import text
from sgdviz.ui.address import Address, Form, current_address
from sgdviz.ui.components import component
from sgdviz.ui.hosting import is_shared

Apply = Callable[[str], None]
T = TypeVar("T")


def is_offered(address: Address, key: str) -> bool:
    """Whether the link lets students have the control for a link key."""
    offered = address.pairs.get("show.controls", "all")
    return offered == "all" or key in offered.replace(" ", "").split(",")


def held(name: str, value: T, apply: Callable[[T], None]) -> dict[str, Any]:
    """The arguments that make a Streamlit widget show `value` and report to `apply`."""
    if st.session_state.get(name) != value:
        st.session_state[name] = value
    return {"key": name, "on_change": lambda: apply(st.session_state[name])}


def _dial(name: str, knob: Number, shown: str, value: float, apply: Apply) -> None:
    def entered() -> None:
        entry = st.session_state[name]["entry"]
        apply(str(entry["text"]))
        current_address().dragging = bool(entry["held"])

    assert knob.slider
    low, high = knob.slider
    if value > 0 or not knob.log:
        low, high = min(low, value), max(high, value)
    entry = (st.session_state.get(name) or {}).get("entry") or {}
    data = {
        **{"label": knob.label, "help": knob.help, "log": knob.log, "whole": knob.whole},
        **{"low": low, "high": high, "zero": knob.low == 0, "value": value, "text": shown},
        "refused": shown != links.as_text(value),
        "seen": entry.get("sent"),
        # A few people dragging at once would take all of a shared server's time.
        "live": not is_shared(),
    }
    component("dial")(data=data, key=name, on_entry_change=entered)


def widget(
    address: Address, key: str, knob: Knob, current: str, apply: Apply, width: int = 0
) -> None:
    """The control for a link key. `apply` gets what was entered, inside `address.editing`."""
    typed, refusal = address.refused.get(key, (current, ""))
    name, label, help = f"{address.page}:{key}", knob.label, knob.help or None
    # Every container is more for the browser to redraw, so one is made only to set a width.
    with st.container(gap="xxsmall", width=width) if width else contextlib.nullcontext():
        if isinstance(knob, Choice):
            labels = knob.options
            state = held(name, current, apply)
            st.selectbox(label, list(labels), format_func=labels.__getitem__, help=help, **state)
        elif isinstance(knob, Switch):
            st.toggle(
                label, help=help, **held(name, current == "1", lambda on: apply(links.as_text(on)))
            )
        elif isinstance(knob, Number) and knob.slider:
            _dial(name, knob, typed, float(current), apply)
        else:
            st.text_input(label, help=help, **held(name, typed, apply))
        if refusal:
            text.problem(refusal)


def control(form: Form[Any], key: str, knob: Knob | None = None, width: int = 0) -> None:
    """The control for one of a form's link keys, if it applies and the link offers it."""
    value, link_key = form.value, form.prefix + key
    # A display key is left out of the link while it is off, yet it needs its switch.
    if (isinstance(value, Show) or key in value.pairs()) and is_offered(form.address, link_key):
        knob = knob or value.knob(key)
        widget(form.address, link_key, knob, value.text(key), form.editor(key), width)


@functools.cache
def _whole(page: str, preset: str) -> dict[str, str]:
    return links.read(Setup.from_pairs(page, links.read(preset)).link())


def preset_menu(
    address: Address, presets: Mapping[str, str], ignoring: Collection[str] = ("seed",)
) -> str:
    """A menu of links by title. Returns the title of the one shown, or "" if it is none of them."""

    def is_shown(link: str) -> bool:
        differences = _whole(address.page, link).items() ^ address.pairs.items()
        return all(key in ignoring or key.startswith(("show.", "embed")) for key, _ in differences)

    current = next((title for title, link in presets.items() if is_shown(link)), "")
    if is_offered(address, "preset"):
        titles = {title: title for title in presets} | ({} if current else {"": "Your own"})
        knob = Choice("Preset", "", titles)
        widget(address, "preset", knob, current, lambda title: address.go(presets[title]))
    return current


def controls(form: Form[Any], *keys: str) -> None:
    for key in keys:
        control(form, key)


def side_by_side(form: Form[Any], *keys: str) -> None:
    offered = [key for key in keys if is_offered(form.address, form.prefix + key)]
    for key, column in zip(offered, st.columns(len(offered) or 1, gap="xsmall"), strict=False):
        with column:
            control(form, key)
