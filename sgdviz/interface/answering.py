"""A request in, the new link and a description of the page out. Every host calls `answering`."""

import hashlib
import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job, shared
from sgdviz.interface.blocks import (
    Address,
    Block,
    Button,
    Control,
    Download,
    Edit,
    Heading,
    Words,
    walk,
)
from sgdviz.interface.editing import Pages, arriving, changing, page_named, what_followed
from sgdviz.interface.host import Host, Request
from sgdviz.interface.page import Change, Page, ReportPage, Showing
from sgdviz.interface.parts import withheld
from sgdviz.interface.visit import OwnTable, Place, Surroundings, Visit
from sgdviz.tables.columns import Table
from sgdviz.tables.table import load_table

PASTED = "pasted table"


@dataclass(frozen=True, kw_only=True)
class View:
    """A page, described. One request may get several, each fuller than the last."""

    #: What the address bar should hold, after the app's root.
    address: str
    title: str
    sidebar: Sequence[Block] = ()
    #: None while it is being computed.
    main: Sequence[Block] | None = None
    projector: bool = False
    #: In a frame of someone else's page, with no navigation.
    embedded: bool = False
    #: Why the edit was not made.
    refusal: str = ""
    #: What changed with the edit, and the button that undoes it.
    notice: Sequence[Block] = ()
    #: Of the table that the browser holds, which is "" if it could not be read.
    digest: str = ""


@dataclass(frozen=True)
class Saved:
    """The file that was asked for."""

    content: bytes


class TableNeeded(Exception):
    """The host no longer has the browser's table, so the request must be sent again with it."""


def _reading(content: bytes | None, name: str) -> Job[tuple[Table, str]]:
    if content is None:
        raise TableNeeded
    yield 0
    return load_table(content), content.decode(errors="replace") if name == PASTED else ""


def _with_table(around: Surroundings, content: bytes | None) -> Job[Surroundings]:
    """Only someone who has had the table's bytes can know the digest that recalls it."""
    held = around.request.table
    if held is None:
        return around
    digest = held.digest if content is None else hashlib.sha256(content).hexdigest()
    key = (OwnTable, digest, held.name)
    rows, pasted = yield from shared(key, lambda: _reading(content, held.name))
    return replace(around, table=OwnTable(held.name, digest, rows, pasted))


def _edited(pages: Pages, around: Surroundings, edit: Edit) -> Job[tuple[Visit[Any], list[Block]]]:
    """The visit after an edit, and a notice of what followed from it."""
    if edit.key in ("page", "open"):  # These work from a damaged link too.
        if edit.key == "page":
            change = arriving(pages, edit.text.strip("/"), around)
        else:
            place = Place.at(edit.text)
            change = Change(place.pairs, page=place.page)
        return page_named(pages, change.page).visit(change.pairs, around), []
    before = _unedited(pages, around)
    change = yield from changing(pages[before.page], before, edit)
    embedding = {key: text for key, text in before.pairs.items() if key.startswith("embed")}
    after = page_named(pages, change.page or before.page).visit(
        {**change.pairs, **embedding}, around
    )
    if change.named is None or not (followed := what_followed(before, after, change.named)):
        return after, []
    return after, [Words(followed), Button("Undo", Edit("open", before.address))]


def _unedited(pages: Pages, around: Surroundings) -> Visit[Any]:
    place = Place.at(around.request.address)
    return page_named(pages, place.page).visit(place.pairs, around)


def _damaged(request: Request, error: InputError) -> View:
    afresh = Edit("open", request.address.partition("?")[0])
    main = [
        Heading("This link cannot be opened"),
        Words(str(error), "problem"),
        Button("Open this page without the link", afresh, is_primary=True),
    ]
    return View(address=request.address, title="sgdviz", main=main)


def _every_control(page: Page[Any], visit: Visit[Any], sidebar: list[Block]) -> dict[str, str]:
    """Those that a link can put on offer, by key."""
    if visit.show.controls != "all":
        sidebar = page.controls(replace(visit, show=visit.show.replace(controls="all")))
    labels = {}
    for block in walk(sidebar):
        if isinstance(block, Control) and block.key in (*visit.pairs, "preset", "variants"):
            variant = re.match(r"vs(\d)\.", block.key)
            labels[block.key] = f"{block.label} (variant {variant[1]})" if variant else block.label
    return labels


def _showing(page: Page[Any], visit: Visit[Any]) -> Showing:
    if not isinstance(page, ReportPage):
        return (yield from page.showing(visit))
    page.admit(visit)
    yield from withheld(page, visit) if visit.show.hide else page.showing(visit)


def _describing(
    pages: Pages, request: Request, host: Host, content: bytes | None
) -> Generator[float | View, None, None]:
    around, refusal = Surroundings(host, request), ""
    visit: Visit[Any] | None = None
    notice: list[Block] = []
    try:
        around = yield from _with_table(around, content)
        if request.edit:
            visit, notice = yield from _edited(pages, around, request.edit)
    except InputError as error:
        refusal = error.at_control
    try:
        visit = visit or _unedited(pages, around)
    except InputError as error:
        yield _damaged(request, error)
        return
    page = pages[visit.page]
    sidebar = page.controls(visit)
    visit = replace(visit, every_control=_every_control(page, visit, sidebar))
    view = View(
        address=visit.address,
        title=f"{page.title} · sgdviz",
        sidebar=sidebar,
        projector=visit.show.projector,
        embedded=visit.pairs.get("embed") == "1",
        refusal=refusal,
        notice=notice,
        digest=around.table.digest if around.table else "",
    )
    yield view
    try:
        for step in _showing(page, visit):
            if isinstance(step, list):
                yield replace(view, main=page.embedded(step) if view.embedded else step)
            else:
                yield step
    except InputError as error:
        yield replace(view, main=[Heading(page.title), Words(str(error), "problem")])


def answering(
    pages: Pages, request: Request, host: Host, content: bytes | None = None
) -> Generator[float | View | Saved, None, None]:
    """Yields progress and views, or else the file that was asked for. `content` is the table's."""
    steps = _describing(pages, request, host, content)
    if not request.file:
        yield from steps
        return
    file = None
    for step in steps:
        if not isinstance(step, View):
            yield step
            continue
        for block in walk(step.main or ()):
            if isinstance(block, Address) and block.code.name == request.file:
                file = block.code
                steps.close()  # The code is of the link alone, so it waits for nothing.
            elif isinstance(block, Download) and block.file.name == request.file:
                file = block.file
    if file is None:
        raise InputError("file", "The page has no such file just now; try again.")
    yield Saved((yield from file.making()))
