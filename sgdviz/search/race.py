"""Races search methods to a global minimum, over many seeds and on one count of evaluations.

An evaluation is one point at which a racer asks for the cost, its gradient or both. Only the judge
knows the landscape: a racer has arrived at its first point in the view that is low enough.
"""

import importlib.util
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.causes import Fates
from sgdviz.common.jobs import Job, portion, remembered
from sgdviz.engine.noise import amplitude_for
from sgdviz.engine.recording import Recorder, record
from sgdviz.landscapes.landscape import Landscape
from sgdviz.landscapes.view import View
from sgdviz.search.options import METHODS, Search
from sgdviz.search.scipy_racers import SCIPY_RACERS, scipy_times
from sgdviz.search.strategies import walkers
from sgdviz.search.walk import walking
from sgdviz.simulation import explain, outcomes
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.runs import loop

RACERS = {
    **METHODS,
    "langevin": "Langevin search",
    "plain": "Plain descent",
    **{name: f"SciPy {name}" for name in SCIPY_RACERS},
}
#: The finish line lies this part of the landscape's relief above its lowest minimum, or nearer.
CLOSENESS = 1e-3
_STEPS_AT_ONCE = 64


@dataclass(frozen=True, eq=False)
class Race:
    budget: int
    #: The rule and the starts that Langevin search raced with.
    langevin: Experiment
    #: The cost that counts as a global minimum.
    target: float
    #: For each racer and seed, the evaluations until it arrived; infinite if it never did.
    times: Mapping[str, Floats]
    #: What became of the seeds that failed, for the racers that use the experiment's rule.
    fates: Mapping[str, Fates]

    def spent(self, racer: str) -> Floats:
        """A seed that never arrived is charged the whole budget."""
        return np.minimum(self.times[racer], self.budget)

    def arrivals(self, racer: str) -> int:
        return int(np.isfinite(self.times[racer]).sum())

    def price(self, racer: str) -> float:
        """Evaluations spent over all seeds, for each success."""
        arrivals = self.arrivals(racer)
        return float(self.spent(racer).sum() / arrivals) if arrivals else np.inf

    def median(self, racer: str) -> float:
        return float(np.quantile(self.times[racer], 0.5, method="inverted_cdf"))

    @property
    def ranking(self) -> list[str]:
        return sorted(self.times, key=self.price)

    def is_close(self, a: str, b: str) -> bool:
        """Whether two prices lie within two standard errors of each other."""
        if not (self.arrivals(a) and self.arrivals(b)):
            return False
        # Of the logarithm of each price, by the delta method for a ratio of two sums.
        variance = sum(
            np.square(self.spent(name) - self.price(name) * np.isfinite(self.times[name])).sum()
            / self.spent(name).sum() ** 2
            for name in (a, b)
        )
        return bool(np.log(self.price(a) / self.price(b)) ** 2 <= 4 * variance)


def _relief(landscape: Landscape) -> float:
    # A lone well in a plain has no relief to speak of, but it has a depth.
    return max(landscape.relief, float(np.nanmedian(landscape.heights) - landscape.depths[0]))


def finish_line(landscape: Landscape) -> float | None:
    """A cost that is reached only next to a global minimum; None if the view holds none."""
    if not landscape.is_global.any():
        return None
    lowest = landscape.depths[landscape.is_global].max()
    runner_up = landscape.depths[~landscape.is_global].min(initial=np.inf)
    return float(lowest + min(CLOSENESS * _relief(landscape), (runner_up - lowest) / 2))


@remembered
def _walk_times(
    method: str, experiment: Experiment, seeds: int, budget: int, target: float
) -> Job[Floats]:
    racers = walkers(experiment, Search(method=method), seeds, keeps_trail=False)
    yield from walking(experiment.function, racers, budget, target)
    return np.array([walk.evaluations if walk.lowest <= target else np.inf for walk, _ in racers])


def _with_noise(experiment: Experiment, budget: int) -> Experiment:
    """If it has none: as hot as the landscape is high at first, and cold as the budget ends."""
    if experiment.beta or not experiment.rate:
        return experiment
    beta = min(float(amplitude_for(_relief(experiment.landscape), experiment.rate)), 1e12)
    return experiment.replace(beta=f"{beta:.2g}", alpha=f"{5 / budget:.2g}", noise="exponential")


def _engine_times(
    experiment: Experiment, seeds: int, budget: int, target: float
) -> Job[tuple[Floats, Fates]]:
    """The experiment's own rule. Step t is evaluation t + 1, and sees all of the cost."""
    rule = experiment.replace(steps=budget - 1, runs=seeds, sampling="total")
    view, cost, times = View(rule.view), rule.function, np.full(seeds, np.inf)

    def judged() -> Iterator[Floats]:
        recent = np.empty((rule.dimensions, _STEPS_AT_ONCE, seeds))
        for t, w in enumerate(loop(rule, np.arange(seeds))):
            row = t % _STEPS_AT_ONCE
            recent[:, row] = w
            if row == _STEPS_AT_ONCE - 1 or t == rule.steps:
                seen = recent[:, : row + 1]
                there = (cost.value(seen) <= target) & view.contains(seen.swapaxes(0, 1))
                firsts = np.where(there.any(axis=0), t - row + there.argmax(axis=0) + 1, np.inf)
                np.minimum(times, firsts, out=times)
            yield w

    last = Recorder(np.array([rule.steps]))
    yield from record(judged(), rule.steps, [last])
    ends = outcomes.classify_roughly(rule.landscape, last.positions[0])[np.isinf(times)]
    diverged = int((ends == outcomes.miss(rule.landscape, "diverged")).sum())
    outside = int((ends == outcomes.miss(rule.landscape, "outside")).sum())
    return times, explain.fates_of(rule, diverged, outside)


def _entrants() -> list[str]:
    """SciPy is not to be had in a browser, so there its racers stay away."""
    has_scipy = importlib.util.find_spec("scipy") is not None
    return [name for name in RACERS if has_scipy or name not in SCIPY_RACERS]


def racing(experiment: Experiment, search: Search) -> Job[Race]:
    """Nobody races if the view holds no global minimum."""
    seeds, budget, target = search.seeds, search.budget, finish_line(experiment.landscape)
    if target is None:
        return Race(budget, experiment, np.nan, {}, {})
    if search.starts == "random":
        experiment = experiment.replace(start="random")
    rules = {"langevin": _with_noise(experiment, budget), "plain": experiment.replace(beta=0)}
    # Most racers have no use for the rule, so a change of rate or noise need not run them again.
    kept = ("cost", "parameters", "view", "start", "seed")
    ground = Experiment(**{name: getattr(experiment, name) for name in kept})
    times, fates = {}, {}
    entrants = _entrants()
    for k, name in enumerate(entrants):
        part = (k / len(entrants), (k + 1) / len(entrants))
        if name in rules:
            runs = _engine_times(rules[name], seeds, budget, target)
            times[name], fates[name] = yield from portion(runs, *part)
        else:
            timing = scipy_times if name in SCIPY_RACERS else _walk_times
            times[name] = yield from portion(timing(name, ground, seeds, budget, target), *part)
    return Race(budget, rules["langevin"], target, times, fates)
