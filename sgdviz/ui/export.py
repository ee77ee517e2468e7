"""The Share and Export menus. Nothing in them is made until it is asked for."""

import functools
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING

import streamlit as st

from sgdviz import exports
from sgdviz.analysis.film import filming
from sgdviz.experiment import Experiment
from sgdviz.figures import still
from sgdviz.figures.scene import Scene
from sgdviz.jobs import Job
from sgdviz.player.assets import standalone_page
from sgdviz.player.packing import pack
from sgdviz.ui.components import component
from sgdviz.ui.share import share_menu
from sgdviz.ui.work import compute_later

if TYPE_CHECKING:
    import pandas as pd

#: A file's name, and the function that makes its text when its button is clicked.
File = tuple[str, Callable[[], str]]


def _csv(make: Callable[..., Job["pd.DataFrame"]], *args: Hashable) -> Job[str]:
    return (yield from exports.writing_csv((yield from make(*args))))


def csv_file(name: str, make: Callable[..., Job["pd.DataFrame"]], *args: Hashable) -> File:
    """The table that the job `make(*args)` returns, as a file for `export_menus`."""
    return f"sgdviz-{name}.csv", compute_later(_csv, make, *args)


def _experiment_table(kind: str, experiments: tuple[Experiment, ...]) -> Job["pd.DataFrame"]:
    import pandas as pd

    tables = []
    for experiment in experiments:
        result = (yield from filming(experiment)).result
        if kind == "paths":
            tables.append((yield from exports.first_paths(result)))
        else:
            tables.append(
                result.outcomes if kind == "outcomes" else exports.final_positions(result)
            )
    if len(tables) == 1:
        return tables[0]
    numbered = pd.concat(tables, keys=range(1, len(tables) + 1), names=["variant", None])
    return numbered.reset_index(level="variant")


def experiment_files(experiments: Sequence[Experiment]) -> dict[str, File]:
    """The tables and the script for an experiment, or for the variants of a comparison."""
    kinds = {"outcomes": "Outcomes", "final": "Final positions", "paths": "Paths"}
    tables = {
        f"{label} (CSV)": csv_file(kind, _experiment_table, kind, tuple(experiments))
        for kind, label in kinds.items()
    }
    script = functools.partial(exports.snippet, *experiments)
    return tables | {"Python script": ("sgdviz_experiment.py", script)}


def _save_image(scene: Scene, kind: str) -> None:
    figure = still.still(scene)
    size = {"width": still.WIDTH, "height": figure["layout"]["height"]}
    options = {"format": kind, "filename": "sgdviz", "scale": 2 if kind == "png" else 1, **size}
    component("save")(data=pack({"figure": figure, "options": options}), key=f"save-{time.time()}")


def export_menus(
    scene: Scene, title: str, caption: str, files: Mapping[str, File] | None = None
) -> None:
    """Share, and Export: the scene as an image or a page that plays, and `files` by label."""
    share_menu()
    menu = st.popover("Export", key="export-menu", on_change="rerun")
    if not menu.open:
        return
    page: File = ("sgdviz.html", functools.partial(standalone_page, scene, title, caption))
    with menu, st.container(gap="xsmall"):
        for label, (name, make) in {**(files or {}), "Offline player (HTML)": page}.items():
            st.download_button(label, make, name, on_click="ignore", width="stretch")
        clicked = [
            k for k in ("svg", "png") if st.button(f"Picture ({k.upper()})", width="stretch")
        ]
        for kind in clicked:
            _save_image(scene, kind)
