"""SciPy's global optimisers as racers.

They keep control until they end, and a job must hand it back every few milliseconds. So they run
on a helper thread that takes turns with the job: it waits whenever the job is not waiting for it.
"""

import contextlib
import math
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.jobs import Job, TimeSlice, remembered
from sgdviz.landscapes.view import View
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.runs import starts

_TURN_SECONDS = 0.008
#: Stands in for an undefined cost, which SciPy's local search cannot step back from.
_WALL = 1e30


class _Stop(Exception):
    """Ends SciPy's search from inside the cost function."""


class _Abandoned(Exception):
    """Nobody is waiting for the race any more."""


class _Turns:
    def __init__(self) -> None:
        self._go, self._paused = threading.Semaphore(0), threading.Semaphore(0)
        self._turn = TimeSlice(-math.inf)  # The first turn must be asked for too.
        self._abandoned = False
        self.progress = 0.0

    def check(self) -> None:
        """On the helper thread: wait here if its turn is over."""
        if self._turn.is_over():
            self._paused.release()
            self._go.acquire()
            self._turn = TimeSlice(_TURN_SECONDS)
        if self._abandoned:
            raise _Abandoned

    def running(self, work: Callable[[], Floats]) -> Job[Floats]:
        future: Future[Floats] = Future()

        def serve() -> None:
            try:
                with np.errstate(all="ignore"):
                    future.set_result(work())
            except Exception as error:
                future.set_exception(error)
            self._paused.release()

        threading.Thread(target=serve, name="sgdviz-scipy", daemon=True).start()
        try:
            while not future.done():
                # Only the first import of SciPy outlasts this wait.
                is_waiting = self._paused.acquire(timeout=3 * _TURN_SECONDS) and not future.done()
                yield self.progress
                if is_waiting:
                    self._go.release()
        finally:
            self._abandoned = True
            self._go.release()
        return future.result()


class Counted:
    """The cost for one of SciPy's searches. Its value and gradient at one point count once."""

    def __init__(
        self, experiment: Experiment, budget: int, target: float, check: Callable[[], None]
    ) -> None:
        self._inputs, self._compute = experiment.function.slope_program.bind((2,))
        self._budget, self._target, self._check = budget, target, check
        self._last = b""
        self.evaluations = 0
        self.has_won = False

    def both(self, x: Floats) -> tuple[float, Floats]:
        if x.tobytes() != self._last:
            self._check()
            if self.evaluations == self._budget:
                raise _Stop
            self.evaluations += 1
            self._last, self._inputs[:] = x.tobytes(), x[:, None]
            row = self._compute()[:, 0]
            if -math.inf < row[0] <= self._target:
                self.has_won = True
                raise _Stop
            is_tame = np.abs(row).max() < _WALL
            self._answer = (float(row[0]), row[1:].copy()) if is_tame else (_WALL, np.zeros(len(x)))
        return self._answer

    def value(self, x: Floats) -> float:
        return self.both(x)[0]

    def gradient(self, x: Floats) -> Floats:
        return self.both(x)[1]


def _dual_annealing(cost: Counted, view: View, start: Floats, rng: np.random.Generator) -> None:
    from scipy.optimize import dual_annealing

    bounds: Any = np.hstack([view.low, view.high]).tolist()
    local: Any = {"method": "L-BFGS-B", "jac": cost.gradient, "bounds": bounds}
    dual_annealing(cost.value, bounds, maxiter=10**6, minimizer_kwargs=local, rng=rng, x0=start)


def _basinhopping(cost: Counted, view: View, start: Floats, rng: np.random.Generator) -> None:
    from scipy.optimize import basinhopping

    local: Any = {"method": "L-BFGS-B", "jac": True, "bounds": np.hstack([view.low, view.high])}
    # Its own first hop is 0.5 whatever the scale, which would be no fair trial on a wide view.
    hop = float(view.width.mean()) / 4
    both: Any = cost.both
    basinhopping(both, start, niter=10**6, stepsize=hop, minimizer_kwargs=local, rng=rng)


SCIPY_RACERS = {"dual_annealing": _dual_annealing, "basinhopping": _basinhopping}


@remembered
def scipy_times(
    name: str, experiment: Experiment, seeds: int, budget: int, target: float
) -> Job[Floats]:
    """For each seed, the evaluations until the cost was at most `target`; infinite if never."""
    view, turns = View(experiment.view), _Turns()
    firsts = np.clip(starts(experiment, np.arange(seeds)), view.low, view.high).T

    def work() -> Floats:
        times = np.full(seeds, np.inf)
        for k, start in enumerate(firsts):
            cost = Counted(experiment, budget, target, turns.check)
            with contextlib.suppress(_Stop):
                SCIPY_RACERS[name](cost, view, start, np.random.default_rng([experiment.seed, k]))
            times[k] = cost.evaluations if cost.has_won else np.inf
            turns.progress = (k + 1) / seeds
        return times

    return (yield from turns.running(work))
