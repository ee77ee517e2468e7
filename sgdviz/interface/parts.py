"""The blocks that many pages have: a report's words and picture, folded controls, and the menus."""

import io
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from sgdviz.common.jobs import Job
from sgdviz.drawing.display import Show
from sgdviz.drawing.palette import DARK
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import Scene, Table
from sgdviz.interface import blocks
from sgdviz.interface.blocks import Block, Button, Edit, Folder, Group, Words
from sgdviz.interface.exports import File, Files
from sgdviz.interface.host import LOOPBACK
from sgdviz.interface.page import ReportPage, Setup, Showing
from sgdviz.interface.pictures import offline_player, pictures
from sgdviz.interface.visit import Pairs, Place, Visit, control_for

GAP = Group("gap")


def swatch(colour: str) -> str:
    return f"light-dark({colour}, {DARK.get(colour, colour)})" if colour else ""


def lead(report: Report) -> list[Block]:
    """A report's equations and its sentence."""
    return [blocks.Equations(report.equations), blocks.Verdict(report.sentence, report.reason)]


def screen(heading: Block, report: Report, shown: Block, tools: Sequence[Block]) -> Block:
    """All that a room must see at once. `shown` is the picture, and whatever stands beside it."""
    equations, verdict = lead(report)
    return Group(
        "screen", [Group("lead", [heading, equations]), verdict, shown, Group("tools", tools)]
    )


def options(visit: Visit[Any], controls: Sequence[Block]) -> list[Block]:
    """The controls under a picture. Projector view has no room for several, and folds them."""
    is_crowded = visit.show.projector and len(controls) > 1
    return folder("Options", controls, floats=True) if is_crowded else list(controls)


def picture(visit: Visit[Any], scene: Scene, key: str = "picture") -> blocks.Picture:
    return blocks.Picture(key, scene, visit.show.zooms, visit.show.play)


def listing(label: str, table: Table) -> Block:
    return blocks.Listing(label, table.header, table.rows, [*map(swatch, table.colours)])


def tables(report: Report) -> list[Block]:
    return [listing(label, table) for label, table in report.tables.items()]


def row(inside: Sequence[Block]) -> list[Block]:
    return [Group("row", inside)] if inside else []


def folder(label: str, inside: Sequence[Block], floats: bool = False) -> list[Block]:
    return [Folder(label, inside, floats)] if inside else []


def more_settings(visit: Visit[Any], *rows: Sequence[str]) -> list[Block]:
    """The controls that are folded away, a row of link keys at a time."""
    return folder("More settings", [each for keys in rows for each in row(visit.controls(*keys))])


def preset_menu(page: ReportPage[Any, Any], visit: Visit[Setup[Any, Any]]) -> list[Block]:
    if not visit.offers("preset"):
        return []
    current, options = page.preset_of(visit.state), [(title, title) for title in page.presets]
    if not current:
        options.append(("", "Your own"))
    return [blocks.Menu(key="preset", label="Preset", text=current, options=options)]


def reset_and_reseed(visit: Visit[Any]) -> list[Block]:
    reseed = [Button("New seed", Edit("reseed"))] if visit.offers("seed") else []
    if visit.show.controls == "none":
        return []
    return row([Button("Reset", Edit("reset")), *reseed])


def link_to(visit: Visit[Any], label: str, place: Place, edit: Edit | None = None) -> Button:
    """A link to another page. An `edit` takes along what was typed just before the click."""
    address = Place(place.page, {**place.pairs, **visit.room}).address
    return Button(label, edit or Edit("open", address), address)


def _qr_code(url: str) -> Job[bytes]:
    """A PNG, or nothing for a link that is too long for one."""
    import segno

    yield 0
    image = io.BytesIO()
    try:
        segno.make(url, error="l", micro=False).save(image, kind="png", scale=8, border=3)
    except segno.DataOverflowError:
        return b""
    return image.getvalue()


def _choice_of_controls(visit: Visit[Any]) -> Block:
    knob, chosen = visit.show.knob("controls"), visit.show.offered
    # A link from another page may offer controls that this one lacks.
    labels = {"all": "All", **visit.every_control}
    labels |= {key: key for key in chosen if key not in (*labels, "none")}
    options = list(labels.items())
    return blocks.Picks(
        key="tick", label=knob.label, help=knob.help, text="None", options=options, chosen=chosen
    )


def share_menu(visit: Visit[Any], switches: Sequence[str] = ("projector", "play", "hide")) -> Block:
    host, root = visit.around.host, urlsplit(visit.around.request.root)
    if root.hostname in LOOPBACK and host.public_address:
        # The lecturer's own browser says localhost, which would lead students to their own phones.
        root = root._replace(netloc=host.public_address)

    def url_of(pairs: Pairs) -> str:
        return root.geturl() + Place(visit.path and visit.path + host.page_ending, pairs).address

    for_phones = {key: text for key, text in visit.pairs.items() if key != "show.projector"}
    code = File("qr.png", lambda: _qr_code(url_of(for_phones)))
    inside: list[Block] = [blocks.Address(url_of(visit.pairs), code)]
    if root.hostname in LOOPBACK:
        inside.append(
            Words(
                "It opens on this machine only. sgdviz --share or a published site serves a class.",
                "caption",
            )
        )
    inside += [control_for(Show.prefix + name, visit.show, name, host) for name in switches]
    inside.append(_choice_of_controls(visit))
    return Folder("Share", inside, floats=True)


def menus(
    visit: Visit[Any], report: Report, title: str, files: Files, before: Sequence[Block] = ()
) -> Block:
    """Share, and Export: the `files`, and the picture as a page that plays, an image or a video."""
    downloads = [blocks.Download(*each) for each in files.items()]
    inside = [*downloads, offline_player(visit, report, title), *pictures(visit, report.scene)]
    return Group("tools", [*before, share_menu(visit), Folder("Export", inside, floats=True)])


def withheld(page: ReportPage[Any, Any], visit: Visit[Setup[Any, Any]]) -> Showing:
    """A page at step 0, with nothing on it that tells how the runs will end."""
    preview = yield from page.previewing(visit.state, visit.around)
    tools = [Button("Run it", Edit("reveal"), is_primary=True), Group("tools", [share_menu(visit)])]
    shown = picture(visit, preview.scene, "preview")
    yield [screen(blocks.Heading(page.title), preview, shown, tools)]
