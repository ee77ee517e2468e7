"""The curvature lens, which shows the Hessian at a point, and the sharpness along the runs."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.wording import number, point
from sgdviz.drawing import axes
from sgdviz.drawing.layers import Arrows, Curve, Dots, Layer, Paths
from sgdviz.drawing.palette import COLOURS, INK
from sgdviz.drawing.scene import LegendEntry, Panel
from sgdviz.engine.second_order import newton_step
from sgdviz.landscapes.landscape import Landscape
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.history import Trails

_NEWTON, _WAY_OUT = COLOURS[1], COLOURS[3]
#: The lens's longest half-axis, as a part of the view.
_REACH = 0.16


def _verdict(curvatures: Floats) -> str:
    """What the curvatures at one point mean."""
    if np.isnan(curvatures).any():
        return "the cost has no curvature here"
    least, most = curvatures[0], curvatures[-1]
    if len(curvatures) == 1:
        warning = ", so Newton's step leads uphill" if least < 0 else ""
        return f"curvature {number(least)}{warning}"
    both = f"curvatures {number(least)} and {number(most)}"
    if not curvatures.all():
        return f"{both}: flat along one axis, so there is no Newton step"
    if least > 0:
        return f"{both}: condition number {number(most / least)}"
    return f"{both}: " + ("a saddle's shape" if most > 0 else "a hilltop's shape")


@dataclass(frozen=True, eq=False)
class Lens:
    landscape: Landscape
    #: (dimension, frame), and the step of each frame.
    points: Floats
    steps: Ints

    @property
    def captions(self) -> list[str]:
        width = self.landscape.view.width.min()
        return [
            f"at {point(at, width)}: {_verdict(curvatures)}"
            if np.isfinite(at).all()
            else "the run has diverged"
            for at, curvatures in zip(self.points.T, self._curvatures, strict=True)
        ]

    @functools.cached_property
    def _curvatures(self) -> Floats:
        return self.landscape.curvatures(self.points)

    def drawn(self) -> tuple[list[Layer], list[LegendEntry]]:
        cost, slope, hessian = self.landscape.cost.quadratic(self.points)
        hessian = np.where(np.isnan(self._curvatures).any(axis=1), np.nan, hessian)
        move = np.where(self._curvatures.all(axis=1), -newton_step(hessian, slope), np.nan)
        if self.landscape.dimensions == 1:
            layers, legend = self._parabola(cost, slope[0], hessian[0, 0])
            (x,), y, (dx,), dy = self.points, cost, move, slope[0] * move[0] / 2
        else:
            layers, legend = self._axes(hessian)
            (x, y), (dx, dy) = self.points, move
        x, y, dx, dy = (values[:, None] for values in (x, y, dx, dy))
        layers += [
            Arrows(x=x, y=y, dx=dx, dy=dy, at=self.steps, colours=[_NEWTON], width=2),
            Dots(x=x, y=y, at=self.steps, size=3, outline=True, glide=False),
        ]
        return layers, [*legend, LegendEntry("Newton step", _NEWTON, "→")]

    def _parabola(
        self, cost: Floats, slope: Floats, bend: Floats
    ) -> tuple[list[Layer], list[LegendEntry]]:
        width = self.landscape.view.width[0, 0]
        reach = np.clip(1.3 * np.abs(np.nan_to_num(slope / bend)), _REACH * width / 2, width)
        dx = np.linspace(-1, 1, 41)[:, None] * reach
        y = cost + slope * dx + bend * dx**2 / 2
        curve = Curve(x=(self.points + dx).T, y=y.T, at=self.steps, colours=[_NEWTON], width=1.5)
        return [curve], [LegendEntry("parabola", _NEWTON)]

    def _axes(self, hessian: Floats) -> tuple[list[Layer], list[LegendEntry]]:
        """Each axis is as long as 1/√|λ|, so in a bowl they span a contour of the quadratic."""
        least, most = self._curvatures.T
        angle = np.arctan2(2 * hessian[0, 1], hessian[0, 0] - hessian[1, 1]) / 2
        steep, gentle = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        flattest = np.minimum(np.abs(least), np.abs(most))
        reach = _REACH * self.landscape.view.width.max()
        first, second = (
            direction * reach * np.sqrt(np.where(bend == 0, 1, flattest / np.abs(bend)))
            for direction, bend in ((steep, most), (gentle, least))
        )

        def line(*offsets: Floats, **style: Any) -> Curve:
            x, y = np.moveaxis(self.points + np.array(offsets), 0, -1)
            return Curve(x=x, y=y, at=self.steps, **style)

        turns = np.linspace(0, 2 * np.pi, 41)
        ring = [np.where(least > 0, first * np.cos(t) + second * np.sin(t), np.nan) for t in turns]
        layers: list[Layer] = [
            line(*ring, colours=[INK], fill=True, opacity=0.2),
            line(first, -first, first * np.nan, second, -second, colours=[INK], width=1.5),
        ]
        legend = [LegendEntry("Hessian's axes", INK, "+")]
        if (least < 0).any():
            out = np.where(least < 0, gentle * reach, np.nan)
            x, y = np.repeat(self.points[..., None], 2, axis=-1)
            dx, dy = out[..., None] * [1, -1]
            layers.append(
                Arrows(x=x, y=y, dx=dx, dy=dy, at=self.steps, colours=[_WAY_OUT], width=2)
            )
            legend.append(LegendEntry("way out", _WAY_OUT, "↔"))
        return layers, legend


def sharpness(landscape: Landscape, positions: Floats) -> Floats:
    """The Hessian's largest eigenvalue at (step, dimension, run) positions, as (step, run)."""
    points = np.moveaxis(positions, 1, 0).reshape(landscape.dimensions, -1)
    return landscape.eigenvalues(points)[:, -1].reshape(len(positions), -1)


def sharpness_panel(experiment: Experiment, trails: Trails) -> Panel:
    along = axes.StepAxis(experiment.steps)
    sharp = sharpness(experiment.landscape, trails.positions)
    x, opacity = along.place(trails.steps), 0.5 if experiment.is_random else 1.0
    layers: list[Layer] = [Paths(x=x, y=sharp, at=trails.steps, width=1.5, opacity=opacity)]
    shown, legend = sharp[np.abs(sharp) <= 1e3 * np.abs(sharp[0]).max(initial=0) + 1e3], []
    inertia = experiment.replace(average=False).inertia
    if inertia is not None:
        limit = 2 * (1 + inertia) / experiment.rates(np.minimum(trails.steps, experiment.steps - 1))
        layers.append(Curve(x=x, y=np.minimum(limit, 1e30), colours=[_NEWTON], dash=True))
        name = "2(1 + μ)/ε" if inertia else "2/ε"
        # A limit far above would flatten the runs, so then it is given in words alone.
        if limit.min() <= 5 * shown.max(initial=0):
            shown = np.append(shown, limit.min())
        else:
            name += f" ≥ {number(limit.min(), otherwise='∞')}, off the top"
        legend = [LegendEntry(name, _NEWTON, "┅")]
    return Panel(
        name="sharpness",
        title="Sharpness",
        summary="The largest curvature along the drawn runs. A minimum above 2/ε throws runs out.",
        layout=axes.layout(along.axis, axes.axis("largest λ", axes.padded_span(shown))),
        layers=layers,
        legend=legend,
    )
