"""A map of two settings: its axes, its cells, and their scores."""

import contextlib
import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.errors import InputError, quoted
from sgdviz.common.jobs import Job, portion, remembered
from sgdviz.settings.base import Commas, setting
from sgdviz.settings.knobs import Choice, Number, Text
from sgdviz.simulation.barriers import ample_noise
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.speed import SpeedOptions
from sgdviz.simulation.sweeps import SCORE, Scores, batches, cell_at, numeric_settings, scoring

#: The share of the map that is done after each stage. The first is small, to show something soon.
DONE = (0, 1 / 16, 3 / 16, 6 / 16, 9 / 16, 13 / 16, 1)
STAGES = len(DONE) - 1

_End = Annotated[float, Field(ge=-1e15, le=1e15)]
_Range = Literal["fit", "auto"] | Annotated[tuple[_End, _End], Commas]
_RANGE = Text(
    "Range",
    "fit",
    "two numbers such as 0.002, 0.2, or fit, or auto",
    "Two numbers, or a word: “auto” surrounds the setting's value below, and “fit” also fits the "
    "noise size β to the cost's barriers.",
)


class Tuning(SpeedOptions):
    """The Tune page's own options."""

    prefix: ClassVar[str] = "page."
    quiet: ClassVar[tuple[str, ...]] = (*SpeedOptions.quiet, "map")

    map: str = setting(
        Choice("Map", "chance", {"chance": "Chance and settling", "speed": "Speed and excess cost"})
    )
    x: str = setting(Text("Across", "alpha"))
    x_range: _Range = setting(_RANGE)
    y: str = setting(Text("Up", "beta"))
    y_range: _Range = setting(_RANGE)
    size: int = setting(Number("Cells each way", 16, 2, 30, whole=True))
    runs: int = setting(Number("Runs in a cell", 200, 10, 100_000, whole=True))

    @property
    def ignores(self) -> tuple[str, ...]:
        return ("runs",)

    def check(self) -> None:
        if self.x == self.y:
            raise self.refusal("y", "must be another setting than the one across")
        for name, ends in (("x_range", self.x_range), ("y_range", self.y_range)):
            if isinstance(ends, tuple) and not ends[0] < ends[1]:
                raise self.refusal(name, "must give its low end first")

    def edited(self, texts: Mapping[str, str]) -> Self:
        """Another setting needs another range; choosing the other axis's setting swaps the two."""
        now, changes = self.pairs(), dict(texts)
        for one, other in ("xy", "yx"):
            if texts.get(one) == now[other]:
                changes |= {other: now[one], f"{other}_range": now[f"{one}_range"]}
                changes[f"{one}_range"] = now[f"{other}_range"]
            elif texts.get(one, now[one]) != now[one]:
                changes.setdefault(f"{one}_range", "fit")
        return super().edited(changes)


class Side(NamedTuple):
    """One axis of the map."""

    key: str
    label: str
    values: tuple[float, ...]
    is_log: bool

    def place(self, values: ArrayLike) -> Floats:
        """Where values lie along the axis, counted in cells; NaN beyond its ends."""
        scale = np.log if self.is_log else np.asarray
        inside = np.clip(values, self.values[0], self.values[-1])
        places = np.interp(scale(inside), scale(self.values), range(len(self.values)))
        return np.where(inside == values, places, np.nan)


def mappable(experiment: Experiment) -> dict[str, str]:
    """The link keys that an axis can show, and their labels."""
    keys = (key for key in numeric_settings(experiment) if key not in ("runs", "seed"))
    return {key: experiment.knob(key).label for key in keys}


def _surrounding(experiment: Experiment, key: str) -> tuple[float, ...]:
    """The range that "auto" stands for. Links rely on it, so it must not change."""
    knob, value = experiment.knob(key), experiment.flat_values()[key]
    if not isinstance(knob, Number):
        return experiment.view
    if key == "beta":
        return 0, min(3 * value, knob.high) or 15
    if key == "steps":
        return max(value / 10, 1), max(value, 10)
    if knob.log and value > 0:
        return max(value / 10, knob.low), min(value * 10, knob.high)
    return knob.slider or (0, experiment.steps)


def _side(experiment: Experiment, name: str, key: str, ends: _Range, size: int) -> Side:
    if key not in (known := mappable(experiment)):
        message = f"This experiment has no setting {quoted(key)} to map; choose one of "
        raise InputError(name, f"{message}{', '.join(known)}.")
    low, high = ends if isinstance(ends, tuple) else _surrounding(experiment, key)
    knob = experiment.knob(key)
    if isinstance(knob, Number) and not knob.low <= low <= high <= knob.high:
        message = f"Each end of the range for “{knob.label}” must be {knob.expects}."
        raise InputError(f"{name}_range", message)
    is_log = low > 0 and high >= 9.999 * low
    values = np.geomspace(low, high, size) if is_log else np.linspace(low, high, size)
    # Each value keeps the digits that tell it from its neighbours, so that links read well.
    gaps = np.maximum(np.gradient(values), 1e-300)
    digits = [0 if getattr(knob, "whole", False) else 1 - math.floor(math.log10(g)) for g in gaps]
    rounded = [round(value, count) for value, count in zip(values.tolist(), digits, strict=True)]
    if isinstance(knob, Number):
        rounded = [min(max(value, knob.low), knob.high) for value in rounded]
    return Side(key, known[key], tuple(dict.fromkeys(value + 0.0 for value in rounded)), is_log)


def _fitted(experiment: Experiment, side: Side, other: Side, size: int) -> Side:
    """What "fit" makes of an "auto" side: for β, a range that suits the middle of the other."""
    if side.key != "beta":
        return side
    with contextlib.suppress(InputError):
        experiment = cell_at(experiment, {other.key: other.values[len(other.values) // 2]})
    beta, knob = ample_noise(experiment), experiment.knob("beta")
    if beta is None or not isinstance(knob, Number):
        return side
    return _side(experiment, "", "beta", (0, min(float(f"{beta:.2g}"), knob.high)), size)


@dataclass(frozen=True)
class Grid:
    """Cells are numbered row by row from the bottom left."""

    #: The first valid cell, so that equal maps are equal wherever the two mapped sliders stand.
    experiment: Experiment
    x: Side
    y: Side
    #: On a map of speed.
    tolerance: float | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.y.values), len(self.x.values)

    def values(self, cell: int) -> tuple[float, float]:
        row, column = divmod(cell, self.shape[1])
        return self.x.values[column], self.y.values[row]

    def cell(self, cell: int) -> Experiment:
        x, y = self.values(cell)
        return cell_at(self.experiment, {self.x.key: x, self.y.key: y})

    def refusal(self, cell: int) -> str:
        """Why a cell is no experiment, such as a start where the cost is undefined; or ""."""
        try:
            self.cell(cell)
        except InputError as error:
            return str(error)
        return ""

    def nearest(self, column: float, row: float) -> int:
        """The cell under a point of the picture, whose axes count cells."""
        place = np.rint(np.nan_to_num([row, column])).clip(0, np.subtract(self.shape, 1))
        return int(place[0] * self.shape[1] + place[1])


def _first_valid(experiment: Experiment, changes: Iterable[Mapping[str, float]]) -> Experiment:
    """The experiment with the first of the changes that it accepts, or else the first refusal."""
    refusals = []
    for change in changes:
        try:
            return cell_at(experiment, change)
        except InputError as error:
            refusals.append(error)
    raise refusals[0]


def grid_of(experiment: Experiment, options: Tuning) -> Grid:
    x = _side(experiment, "x", options.x, options.x_range, options.size)
    y = _side(experiment, "y", options.y, options.y_range, options.size)
    if options.x_range == "fit":
        x = _fitted(experiment, x, y, options.size)
    if options.y_range == "fit":
        y = _fitted(experiment, y, x, options.size)
    cells = (
        {x.key: across, y.key: up, "runs": options.runs}
        for up, across in itertools.product(y.values, x.values)
    )
    tolerance = options.tolerance if options.map == "speed" else None
    return Grid(_first_valid(experiment, cells), x, y, tolerance)


@remembered
def blanking(grid: Grid) -> Job[dict[int, str]]:
    """The cells that are left blank, each with the reason."""
    blanks = {}
    for cell in range(math.prod(grid.shape)):
        if refusal := grid.refusal(cell):
            blanks[cell] = refusal
        yield 0
    return blanks


@remembered
def _staging(grid: Grid) -> Job[list[Ints]]:
    """The cells of each stage, with those that share a loop kept together."""
    blanks = yield from blanking(grid)
    valid = [cell for cell in range(math.prod(grid.shape)) if cell not in blanks]
    experiments = []
    for cell in valid:
        experiments.append(grid.cell(cell))
        yield 0
    cuts = [math.ceil(done * len(valid)) for done in DONE[1:-1]]
    return np.split(np.take(valid, np.concatenate(batches(experiments))), cuts)


@remembered
def mapping(grid: Grid, stages: int) -> Job[Scores]:
    """Each cell's score after so many stages; NaN for blank cells and those still to come."""
    if not stages:
        return np.full(math.prod(grid.shape), np.nan, SCORE)
    before = DONE[stages - 1] / DONE[stages]
    scores = (yield from portion(mapping(grid, stages - 1), 0, before)).copy()
    cells = (yield from portion(_staging(grid), before, before))[stages - 1]
    job = scoring([grid.cell(cell) for cell in cells.tolist()], grid.tolerance)
    scores[cells] = yield from portion(job, before, 1)
    return scores


def frontier(scores: Scores) -> Ints:
    """The cells that no other beats on both success and steps, from the quickest up."""
    order = np.lexsort((-scores["success"], scores["settling_steps"]))
    order = order[np.isfinite(scores["settling_steps"][order])]
    record = np.maximum.accumulate(scores["success"][order])
    unbeaten: Ints = order[np.diff(record, prepend=0) > 0]
    return unbeaten


def ranking(scores: Scores) -> Ints:
    """Best first: cells that succeed at all and settle, then by success, then by speed."""
    steps = np.nan_to_num(scores["settling_steps"], nan=np.inf)
    useful = np.isfinite(steps) & (scores["success"] > 0)
    return np.lexsort((steps, -scores["success"], ~useful))
