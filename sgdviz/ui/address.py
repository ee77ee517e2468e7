"""Keeps the address bar and the page's settings in step. The address always holds them whole."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import streamlit as st

from sgdviz.common.errors import InputError
from sgdviz.engine.rule import Rule
from sgdviz.settings import links
from sgdviz.settings.base import Settings
from sgdviz.ui.work import check_work

S = TypeVar("S", bound=Settings)
#: Display keys that describe the room, and so outlast a reset or a change of page.
_ROOM_KEYS = ("show.projector", "show.controls")


class DamagedLink(Exception):
    """The address cannot be read. The shell shows why, and offers the page's own preset."""


@dataclass
class Address:
    """One visitor's address on one page."""

    page: str
    pairs: dict[str, str] = field(default_factory=dict)
    #: For each control whose entry was refused: what was typed, and why it was refused.
    refused: dict[str, tuple[str, str]] = field(default_factory=dict)
    #: Set by an edit. The browser's copy of the address can lag, so an edit outranks it.
    edited: bool = False
    #: While a slider is held the address bar waits, so that a drag is one step of the history.
    dragging: bool = False

    def form(self, kind: type[S], preset: str = "") -> "Form[S]":
        """The settings of this kind in the address. `preset` is a link for when it has none."""
        own = links.section(self.pairs, kind.prefix)
        try:
            value = kind.from_pairs(own or links.section(links.read(preset), kind.prefix))
            _check_limit(value)
        except InputError as error:
            raise DamagedLink(str(error)) from None
        self.store(kind.prefix, value.pairs())
        return Form(self, value)

    def store(self, prefix: str, pairs: Mapping[str, str]) -> None:
        """Replace the keys under a prefix. The experiment's own keys stay in front."""
        stale = {prefix + key for key in links.section(self.pairs, prefix)}
        fresh = {prefix + key: text for key, text in pairs.items()}
        kept = {key: text for key, text in self.pairs.items() if key not in stale or key in fresh}
        self.pairs = kept | fresh if prefix else fresh | kept | fresh

    def link(self) -> str:
        return links.write(self.pairs)

    def go(self, link: str = "") -> None:
        """Jump to another link on this page, or to its preset. For a button's callback."""
        self.pairs = self.room() | links.read(link)
        self.refused.clear()
        self.edited, self.dragging = True, False

    def room(self) -> dict[str, str]:
        return {key: self.pairs[key] for key in _ROOM_KEYS if key in self.pairs}

    @contextlib.contextmanager
    def editing(self, control: str, typed: str = "") -> Iterator[None]:
        """Bad input inside this block changes nothing, and is shown beside the control."""
        self.edited, self.dragging = True, False
        self.refused.pop(control, None)
        try:
            yield
        except InputError as error:
            self.refused[control] = (typed, str(error))

    def publish(self) -> None:
        """Write the address bar."""
        if self.dragging:
            return
        whole = {"v": links.VERSION, **self.pairs} if self.pairs else {}
        if st.query_params.to_dict() != whole:
            st.query_params.from_dict(whole)
        self.edited = False


def _check_limit(value: Settings) -> None:
    if isinstance(value, Rule):
        check_work(value.work)


@dataclass
class Form(Generic[S]):
    """Settings that controls can change."""

    address: Address
    value: S

    @property
    def prefix(self) -> str:
        return self.value.prefix

    def save(self, value: S) -> None:
        self.address.store(self.prefix, value.pairs())

    def edit(self, key: str, text: str, **others: str) -> None:
        """Apply what a user entered for a link key. Call it from a widget's callback."""
        with self.address.editing(self.prefix + key, text):
            value = self.value.edited({key: text, **others})
            _check_limit(value)
            self.value = value
            self.save(value)
            if key == "cost":  # Whatever was refused was meant for the last landscape.
                self.address.refused.clear()

    def editor(self, key: str) -> Callable[[str], None]:
        return functools.partial(self.edit, key)


def current_address() -> Address:
    """The address of the page being shown."""
    address: Address = st.session_state["address"]
    return address


def read_address(page: str) -> Address:
    """Take in the address bar at the start of a run, unless a control has just changed it."""
    address: Address | None = st.session_state.get("address")
    room: dict[str, str] = {}
    if address is None or address.page != page:
        room = address.room() if address else {}
        address = st.session_state["address"] = Address(page)
    if not address.edited:
        params = st.query_params
        try:
            pairs = links.checked((key, text) for key in params for text in params.get_all(key))
        except InputError as error:
            raise DamagedLink(str(error)) from None
        if pairs != address.pairs:
            address.refused.clear()
        address.pairs = room | pairs
    return address
