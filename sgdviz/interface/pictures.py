"""The Export menu's pictures: the choices of panel, size and caption, and the files they shape."""

from typing import Any

from sgdviz.common.jobs import Job
from sgdviz.drawing import still
from sgdviz.drawing.caption import caption_of
from sgdviz.drawing.display import Show
from sgdviz.drawing.lettering import wrapped
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import Scene
from sgdviz.interface.blocks import Block, Download, Group, Menu
from sgdviz.interface.exports import File, text_file
from sgdviz.interface.visit import Visit, control_for
from sgdviz.web.assets import standalone_page
from sgdviz.web.packing import pack

_VIDEO_SIZE = (1280, 720)


def _panel(visit: Visit[Any], scene: Scene) -> str:
    """An edit may take the chosen panel away, which leaves the whole picture."""
    return visit.show.panel if visit.show.panel in still.panels_of(scene) else ""


def _caption(visit: Visit[Any]) -> str:
    return caption_of(visit.sections) if visit.show.caption else ""


def _figure(visit: Visit[Any], scene: Scene, kind: str) -> File:
    def making() -> Job[bytes]:
        yield 0
        show = visit.show
        figure = still.still(scene, show.zooms, _panel(visit, scene), show.pixels, _caption(visit))
        size = {side: figure["layout"][side] for side in ("width", "height")}
        options = {"format": kind, "filename": "sgdviz", "scale": 2 if kind == "png" else 1, **size}
        return pack({"figure": figure, "options": options})

    return File(f"sgdviz.{kind}", making)


def _video(visit: Visit[Any], scene: Scene) -> File:
    def making() -> Job[bytes]:
        yield 0
        panel, size = _panel(visit, scene), visit.show.pixels or _VIDEO_SIZE
        # A size that cannot hold the last frame is refused, as it is for a picture.
        still.still(scene, {}, panel, size, _caption(visit))
        shown = still.for_export(scene, panel)
        lines = wrapped(_caption(visit), size[0] - 40)
        return pack({"scene": shown, "zooms": visit.show.zooms, "size": size, "lines": lines})

    return File("sgdviz-video", making)


def offline_player(visit: Visit[Any], report: Report, title: str) -> Block:
    def write() -> str:
        scene, zooms, settings = report.scene, visit.show.zooms, caption_of(visit.sections)
        return standalone_page(scene, title, report.sentence, zooms, settings, report.equations)

    return Download("Offline player (HTML)", text_file("sgdviz.html", write), "player")


def pictures(visit: Visit[Any], scene: Scene) -> list[Block]:
    show = visit.show
    titles = [(name, panel.title) for name, panel in still.panels_of(scene).items()]
    panel = Menu(
        key=Show.prefix + "panel",
        label=show.knob("panel").label,
        text=_panel(visit, scene),
        options=[("", "All panels"), *titles],
    )
    size, caption = (
        control_for(Show.prefix + name, show, name, visit.around.host)
        for name in ("size", "caption")
    )
    files = [
        Download(f"Picture ({kind.upper()})", _figure(visit, scene, kind), "figure")
        for kind in ("svg", "png")
    ]
    if scene.clock is not None:
        files.append(Download("Video", _video(visit, scene), "video"))
    return [Group("row", [panel, size]), caption, Group("row", files)]
