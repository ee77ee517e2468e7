"""Lists a cost's minima by walking over it, and says how far the list can be trusted."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sgdviz.common.arrays import Columns, frame
from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job, finish
from sgdviz.common.wording import count_of, number, point
from sgdviz.search.options import METHODS, Search
from sgdviz.search.strategies import PATIENCE, walkers
from sgdviz.search.walk import Minimum, Phase, Sign, Walk, walking
from sgdviz.simulation.experiment import Experiment

if TYPE_CHECKING:
    import pandas as pd


def minima_count(count: int) -> str:
    return count_of(count, "minimum", "minima") if count else "no minimum"


@dataclass(frozen=True, eq=False, repr=False)
class Found:
    experiment: Experiment
    search: Search
    walk: Walk

    def _coordinates(self, points: list[complex]) -> dict[str, object]:
        x, y, *_ = (*self.walk.positions(points), np.full(len(points), np.nan))
        return {"x": x, "y": y}

    @property
    def minima_columns(self) -> Columns:
        minima = self.walk.minima
        columns = {
            "cost": np.array([minimum.sample.height for minimum in minima], float),
            "on_edge": np.array([minimum.on_edge for minimum in minima], bool),
            "evaluations": np.array([minimum.evaluations for minimum in minima], int),
        }
        return self._coordinates([minimum.sample.point for minimum in minima]) | columns

    @property
    def path_columns(self) -> Columns:
        spent, points, heights, phases = zip(*self.walk.trail, strict=True)
        names = [phase.name.lower() for phase in Phase]
        return (
            {"evaluations": spent, "phase": [names[phase] for phase in phases]}
            | self._coordinates(list(points))
            | {"cost": np.where(np.isinf(heights), np.nan, heights)}
        )

    @functools.cached_property
    def minima(self) -> "pd.DataFrame":
        """x, y, cost, on_edge and the evaluations spent until then, in the order found."""
        return frame(self.minima_columns)

    @functools.cached_property
    def path(self) -> "pd.DataFrame":
        """Every move: evaluations, phase, x, y and cost."""
        return frame(self.path_columns)

    @property
    def evaluations(self) -> int:
        return self.walk.evaluations

    @property
    def crosses(self) -> bool:
        """Whether this is the one walk that can vouch for its list."""
        return self.walk.on_line and self.search.method == "descent-ascent"

    @property
    def uses_start(self) -> bool:
        if self.search.method != "descent-ascent":
            return True
        return not self.walk.on_line and self.search.nudge == "fixed"

    @property
    def complete(self) -> bool:
        """Whether the walk crossed the whole of a one-dimensional view, through every valley."""
        return self.crosses and not self.walk.signs & {Sign.BUDGET, Sign.TOO_FINE}

    @property
    def cycle(self) -> list[int]:
        """The rows of `minima` that fixed nudges would visit for ever, in that order."""
        return list(range(len(self.walk.minima) - len(self.walk.cycle), len(self.walk.minima)))

    @functools.cached_property
    def best(self) -> Minimum | None:
        """Of equally low minima, the first."""
        walk = self.walk
        if not walk.minima:
            return None
        lowest = min(walk.minima, key=lambda minimum: minimum.sample.height)
        return next(found for found in walk.minima if walk.are_level(found, lowest))

    def place(self, minimum: Minimum) -> str:
        view = self.walk.view
        at = self.walk.positions([minimum.sample.point])
        return point(np.where(np.abs(at) < 1e-6 * view.width, 0, at)[:, 0], view.width.min())

    def depth(self, minimum: Minimum, digits: int = 3) -> str:
        height = minimum.sample.height
        return number(0 if abs(height) <= self.walk.doubt(minimum.sample) else height, digits)

    @property
    def headline(self) -> str:
        found, spent = minima_count(len(self.walk.minima)), count_of(self.evaluations, "evaluation")
        text = f"{METHODS[self.search.method]} found {found} in {spent}"
        if not (best := self.best):
            return f"{text}."
        lowest = "; the lowest is" if len(self.walk.minima) > 1 else ":"
        edge = ", on the edge" if best.on_edge else ""
        return f"{text}{lowest} {self.depth(best)} at {self.place(best)}{edge}."

    def _ending(self) -> str:
        walk, signs = self.walk, self.walk.signs
        if Sign.CYCLE in signs:
            numbers = [str(row + 1) for row in self.cycle]
            lap = " → hilltop → ".join(f"minimum {name}" for name in [*numbers, numbers[0]])
            return f"It is caught in a cycle that would repeat for ever: {lap}."
        if self.complete:
            return "It crossed the whole view."
        if self.crosses and Sign.BUDGET not in signs:
            return "Some minima lie too close together to tell apart, so the list is incomplete."
        if self.crosses:
            reached = point(walk.positions([walk.trail[-1][1]])[:, 0], walk.view.width.min())
            return f"The budget ran out at {reached}, short of the end, so the list is incomplete."
        if Sign.BUDGET in signs:
            return "It stopped at the budget, and the list may be incomplete."
        if self.search.method == "tunneling" and walk.minima:
            tunnels = f"{PATIENCE[self.experiment.dimensions]} tunnels in a row"
            return f"It stopped when {tunnels} led no deeper; it skips higher minima."
        return "A descent ended at no minimum, so it stopped; the list may be incomplete."

    @property
    def caveats(self) -> str:
        """Why the walk ended, and whatever else it met."""
        walk = self.walk
        if walk.lowest == np.inf:
            return "The cost was undefined or too large wherever it looked."
        if walk.is_blank and not walk.minima:
            return f"The cost was flat, at {number(walk.lowest)}, wherever it found a value."
        edges = sum(minimum.on_edge for minimum in walk.minima)
        floor = next((k for k, minimum in enumerate(walk.minima, 1) if minimum.flat), 0)
        listed = self.best.sample.height - walk.doubt(self.best.sample) if self.best else np.inf
        unlisted = listed - walk.lowest > 1e-6 * (walk.highest - walk.lowest)
        notes = [self._ending()]
        if edges and len(walk.minima) == 1:
            notes.append("The cost still slopes at that minimum; only the edge makes it one.")
        elif edges:
            notes.append(f"{edges:,} of the minima {'is' if edges == 1 else 'are'} on the edge.")
        if floor:
            notes.append(f"Minimum {floor} is one point of a level floor.")
        if Sign.GAP in walk.signs:
            rim = "" if walk.on_line else "; low points on that part's rim are not listed"
            notes.append(f"The cost is undefined or too large in part of the view{rim}.")
        if Sign.PLUNGE in walk.signs:
            notes.append("The cost falls without limit somewhere, so no minimum is global.")
        elif unlisted:
            lowest = number(walk.lowest)
            notes.append(f"It saw a cost as low as {lowest}, but confirmed no minimum there.")
        return " ".join(notes)

    @property
    def message(self) -> str:
        return f"{self.headline} {self.caveats}"

    def __repr__(self) -> str:
        return f"<{self.message}>"


def finding(experiment: Experiment, search: Search) -> Job[Found]:
    (walker,) = walkers(experiment, search, 1)
    yield from walking(experiment.function, [walker], search.budget)
    return Found(experiment, search, walker[0])


def find_minima(
    experiment: Experiment,
    method: str = "descent-ascent",
    *,
    budget: int = 20_000,
    angle: float | None = None,
) -> Found:
    """Walk over the experiment's view with "descent-ascent", "tunneling" or "multistart".

    `budget` counts evaluations: the cost and its gradient at one point. In two dimensions,
    descent/ascent nudges at random from a corner, or from the start at `angle` degrees.

    >>> find_minima(Experiment(cost="(x^2 - 1)^2", view=(-2, 2))).minima.x.round(6).tolist()
    [-1.0, 1.0]
    """
    nudges: dict[str, Any] = {} if angle is None else {"nudge": "fixed", "angle": angle}
    try:
        search = Search(method=method, budget=budget, **nudges)
    except InputError as error:
        raise InputError(error.field, error.message.removeprefix(Search.prefix)) from None
    if nudges and not (search.applies("angle") and experiment.dimensions == 2):
        raise InputError("angle", "angle is for descent-ascent in two dimensions; leave it out.")
    return finish(finding(experiment, search))
