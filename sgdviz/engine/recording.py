"""Keep chosen steps of the loop, so that memory never grows with runs × steps."""

from collections.abc import Iterable, Sequence

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.jobs import Job, TimeSlice


def spaced_steps(steps: int, count: int) -> Ints:
    """At most `count` steps from 0 to `steps`: every one at first, then ever further apart."""
    if steps < count:
        return np.arange(steps + 1)
    index = np.arange(count)
    spaced: Ints = index + np.rint((steps - index[-1]) * (index / index[-1]) ** 4).astype(int)
    return spaced


class Recorder:
    """Collects `positions`, as (step, weight, …, run), at the steps `at` for the first `runs`."""

    positions: Floats

    def __init__(self, at: Ints, runs: int | None = None) -> None:
        self.at = at
        self._runs = runs
        self._upcoming = iter(at.tolist())
        self._row = 0
        self.due = next(self._upcoming, -1)

    def keep(self, w: Floats) -> None:
        kept = w[..., : self._runs]
        if self._row == 0:
            self.positions = np.empty((len(self.at), *kept.shape))
        self.positions[self._row] = kept
        self._row += 1
        self.due = next(self._upcoming, -1)


def record(loop: Iterable[Floats], steps: int, recorders: Sequence[Recorder]) -> Job[None]:
    """Run the loop to its end for the recorders, yielding between blocks of steps."""
    turn = TimeSlice()
    for t, w in enumerate(loop):
        for recorder in recorders:
            if recorder.due == t:
                recorder.keep(w)
        if turn.is_over():
            yield t / max(steps, 1)
            turn = TimeSlice()
