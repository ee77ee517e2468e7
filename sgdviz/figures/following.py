"""One followed run: its two arrows, and a caption for every step."""

import numpy as np

from sgdviz.analysis.follow import Followed
from sgdviz.figures.layers import Arrows, Dots, Layer
from sgdviz.figures.palette import COLOURS
from sgdviz.figures.scene import LegendEntry
from sgdviz.figures.terrain import Terrain
from sgdviz.wording import point


def step_arrows(terrain: Terrain, followed: Followed) -> tuple[list[Layer], list[LegendEntry]]:
    view = terrain.landscape.view
    parts = (followed.gradient_part, followed.noise_part)
    lengths = np.nan_to_num(np.maximum(*(view.length(part.T) for part in parts)))
    long = np.quantile(lengths[:50], 0.9)
    scale = next((times for times in (100, 50, 20, 10, 5, 2) if times * long <= 0.2), 1)
    here = terrain.at(followed.positions[..., None])
    layers: list[Layer] = []
    x, y = here["x"], here["y"]
    for part, colour in zip(parts, (COLOURS[2], COLOURS[5]), strict=True):
        dx = scale * part[:, :1]
        dy = scale * part[:, 1:] if part.shape[1] == 2 else np.zeros_like(dx)
        layers.append(
            Arrows(x=x, y=y, dx=dx, dy=dy, at=followed.steps, colours=[colour], width=2.6)
        )
        x, y = x + dx, y + dy
    layers.append(Dots(**here, at=followed.steps, size=4.5, outline=True, glide=False))
    times = f" ×{scale}" if scale > 1 else ""
    return layers, [
        LegendEntry(f"gradient part{times}", COLOURS[2], "→"),
        LegendEntry(f"noise part{times}", COLOURS[5], "→"),
    ]


def step_captions(followed: Followed, width: float) -> list[str]:
    captions = [
        f"at {point(at, width)}: gradient part {point(gradient)}, noise part {point(noise)}"
        for at, gradient, noise in zip(
            followed.positions.tolist(),
            followed.gradient_part.tolist(),
            followed.noise_part.tolist(),
            strict=True,
        )
    ]
    return [*captions[:-1], f"ends at {point(followed.positions[-1], width)}"]
