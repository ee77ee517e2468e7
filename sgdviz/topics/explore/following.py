"""One followed run: its arrows, and a caption for every step."""

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.wording import point
from sgdviz.drawing.layers import Arrows, Dots, Layer
from sgdviz.drawing.palette import COLOURS
from sgdviz.drawing.scene import LegendEntry
from sgdviz.drawing.terrain import Terrain
from sgdviz.simulation.follow import Followed

_COLOURS = {"gradient part": COLOURS[2], "noise part": COLOURS[5], "optimiser's part": COLOURS[6]}


def _parts(followed: Followed) -> dict[str, Floats]:
    parts = (followed.gradient_part, followed.noise_part, followed.optimizer_part)
    return {name: part for name, part in zip(_COLOURS, parts, strict=True) if part is not None}


def step_arrows(terrain: Terrain, followed: Followed) -> tuple[list[Layer], list[LegendEntry]]:
    view = terrain.landscape.view
    parts = _parts(followed)
    lengths = np.nan_to_num(np.max([view.length(part.T) for part in parts.values()], axis=0))
    long = np.quantile(lengths[:50], 0.9)
    scale = next((times for times in (100, 50, 20, 10, 5, 2) if times * long <= 0.2), 1)
    here = terrain.at(followed.positions[..., None])
    layers: list[Layer] = []
    x, y = here["x"], here["y"]
    for name, part in parts.items():
        dx = scale * part[:, :1]
        dy = scale * part[:, 1:] if part.shape[1] == 2 else np.zeros_like(dx)
        layers.append(
            Arrows(x=x, y=y, dx=dx, dy=dy, at=followed.steps, colours=[_COLOURS[name]], width=2.6)
        )
        x, y = x + dx, y + dy
    layers.append(Dots(**here, at=followed.steps, size=4.5, outline=True, glide=False))
    times = f" ×{scale}" if scale > 1 else ""
    return layers, [LegendEntry(name + times, _COLOURS[name], "→") for name in parts]


def step_captions(followed: Followed, width: float) -> list[str]:
    parts = {name: part.tolist() for name, part in _parts(followed).items()}
    is_finite = np.isfinite(followed.positions + sum(_parts(followed).values())).all(axis=1)
    captions = []
    for row, at in enumerate(followed.positions.tolist()):
        if not is_finite[row]:
            captions.append("the run has diverged")
        elif row == len(followed.steps) - 1:
            captions.append(f"ends at {point(at, width)}")
        else:
            moves = ", ".join(f"{name} {point(part[row])}" for name, part in parts.items())
            captions.append(f"at {point(at, width)}: {moves}")
    return captions
