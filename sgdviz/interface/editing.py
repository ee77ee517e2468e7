"""The edits that mean the same on every page: moving between pages, zooming, Reset and Undo."""

import contextlib
import secrets
from collections.abc import Iterator, Mapping
from typing import Any

from sgdviz.common.errors import InputError, quoted
from sgdviz.common.jobs import Job
from sgdviz.common.wording import listed
from sgdviz.drawing.display import Show
from sgdviz.interface.blocks import Edit
from sgdviz.interface.page import Change, Page
from sgdviz.interface.visit import ROOM_KEYS, Pairs, Place, Surroundings, Visit, owner_of
from sgdviz.settings import links
from sgdviz.simulation.experiment import Experiment

Pages = Mapping[str, Page[Any]]
#: Display keys that belong to one picture, and stay behind when the visitor leaves it.
_LOCAL_KEYS = ("show.zoom", "show.play", "show.hide", "show.panel", "show.size")
#: Those that name a place in the view, and mean nothing in another.
_OF_THE_VIEW = ("show.zoom", "show.lens")


def page_named(pages: Pages, name: str) -> Page[Any]:
    """The first page has no name in an address."""
    if name and name not in pages:
        raise InputError("page", f"There is no page called {quoted(name)}.")
    return pages[name or next(iter(pages))]


def _visits(pages: Pages, around: Surroundings) -> Iterator[Visit[Any]]:
    """This one and the earlier ones, from the latest back, less any that cannot be opened."""
    for address in (around.request.address, *around.request.trail):
        with contextlib.suppress(InputError):
            place = Place.at(address)
            yield page_named(pages, place.page).visit(place.pairs, around)


def _travelling(pages: Pages, visits: list[Visit[Any]]) -> Experiment | None:
    """The latest of the `visits`' experiments, unless it is a preset that the visitor only saw."""
    experiment = pages[visits[0].page].experiment_in(visits[0].state)
    for visit in visits:
        page = pages[visit.page]
        if page.experiment_in(visit.state) != experiment:
            break
        if not page.is_preset(visit.state):
            return experiment
    return None


def arriving(pages: Pages, name: str, around: Surroundings) -> Change:
    """By the top bar. An edited experiment comes along, and a page is found as it was left."""
    target, visits = page_named(pages, name), list(_visits(pages, around))
    last = next((visit for visit in visits if visit.page == target.name), None)
    pairs: Pairs = last.pairs if last else {}
    on_landscapes = [visit for visit in visits if pages[visit.page].shows_landscape]
    if target.shows_landscape and on_landscapes and on_landscapes[0] is not last:
        experiment = _travelling(pages, on_landscapes)
        if experiment and not (last and target.experiment_in(last.state) == experiment):
            pairs = links.read(experiment.link())
        shown = links.read(on_landscapes[0].show.link())
        pairs = {key: text for key, text in pairs.items() if not key.startswith(Show.prefix)}
        pairs = pairs | {key: text for key, text in shown.items() if key not in _LOCAL_KEYS}
    room = visits[0].pairs if visits else {}
    pairs = {key: text for key, text in pairs.items() if key not in ROOM_KEYS}
    return Change(pairs | {k: room[k] for k in target.room_keys if k in room}, page=target.name)


def _with_show(visit: Visit[Any], show: Show) -> Change:
    kept = {key: text for key, text in visit.pairs.items() if not key.startswith(Show.prefix)}
    return Change(kept | links.read(show.link()))


def changing(page: Page[Any], visit: Visit[Any], edit: Edit) -> Job[Change]:
    if edit.key == "zoom":
        return _with_show(visit, visit.show.zoomed(edit.text))
    if edit.key == "tick":
        return _with_show(visit, visit.show.ticked(edit.text))
    if edit.key == "reveal":
        return _with_show(visit, visit.show.replace(hide=False, play=True))
    if edit.key.startswith(Show.prefix):
        return _with_show(visit, visit.show.edited({edit.key.removeprefix(Show.prefix): edit.text}))
    if edit.key == "reseed":
        return page.edited(visit, Edit("seed", str(secrets.randbelow(10**6))))
    if edit.key == "reset" and visit.show.controls != "all":
        # The controls that are hidden could never bring the lecturer's settings back.
        opened = Place.at(visit.around.request.opened or visit.address)
        return Change({**opened.pairs, **visit.room})
    change = yield from page.editing(visit, edit)
    if change.pairs.get("view") != visit.pairs.get("view"):
        change = change._replace(
            pairs={k: v for k, v in change.pairs.items() if k not in _OF_THE_VIEW}
        )
    return change


def what_followed(before: Visit[Any], after: Visit[Any], named: frozenset[str]) -> str:
    """A sentence on the settings that changed with those that an edit named, or ""."""
    names = {owner_of(before.sections, key)[1] for key in named}
    followed: dict[str, str] = {}
    for prefix in sorted(before.sections.keys() & after.sections.keys() - {Show.prefix}):
        old, settings = before.sections[prefix].pairs(), after.sections[prefix]
        for name, text in settings.pairs().items():
            if name not in names and old.get(name, text) != text:
                label = settings.knob(name).label
                followed.setdefault(label, f"{label} ({settings.in_words(name)})")
    return f"Changed with it: {listed(followed.values())}." if followed else ""
