"""The hypotheses of Bottou's two convergence theorems, checked for an experiment."""

import functools
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job, remembered
from sgdviz.common.wording import number, point
from sgdviz.engine.own import Own
from sgdviz.landscapes.landscape import Landscape
from sgdviz.simulation.experiment import Experiment
from sgdviz.theory.convergence.probes import Field, Probes, Witness
from sgdviz.theory.convergence.rounding import rounding_error
from sgdviz.theory.convergence.uniqueness import WIDER, other_minimum

#: "holds" is exact. "seems" means that the probes found nothing against it.
Verdict = Literal["holds", "seems", "fails", "unknown"]
#: A counterexample and a sentence about it, or None.
_Flaw = tuple[Floats, str] | None
_BOTH = (1, 2)


@dataclass(frozen=True, eq=False)
class Check:
    name: str
    statement: str
    theorems: tuple[int, ...]
    verdict: Verdict
    why: str
    #: A counterexample, where a condition on the cost fails.
    point: Floats | None = None

    @property
    def passed(self) -> bool:
        return self.verdict in ("holds", "seems")


def _rule_checks(experiment: Experiment) -> list[Check]:
    if isinstance(experiment.schedule, Own):
        raise InputError(
            "schedule",
            "The theorems turn on how a schedule ends, which a Python function does not show; "
            "write it as a formula, such as factor='1/(1 + t/50)'.",
        )

    def exact(name: str, statement: str, holds: bool, why: str) -> Check:
        return Check(name, statement, _BOTH, "holds" if holds else "fails", why)

    def of_the_rate(name: str, statement: str, holds: bool, why: str) -> Check:
        if experiment.rate_tail.is_exact:
            return exact(name, statement, holds, why)
        why = f"{why} That is read off the formula's values out to t = 10¹⁵."
        return Check(name, statement, _BOTH, "seems" if holds else "fails", why)

    tail, plain = experiment.rate_tail, experiment.is_plain_sgd
    ending = squares = "The rate does not fall to zero."
    if not (experiment.rate or tail.scale):
        ending = squares = "The rate is 0."
    elif tail.swings:
        ending = squares = "The rate keeps rising again."
    elif not tail.scale:
        ending = "The rate dies so fast that all the steps add up to a finite length."
        squares = "The rate dies faster than any power of t."
    elif tail.power and tail.power > 0:
        falls = f"The rate falls as 1/tᵖ with p = {tail.power:.12g}, and this needs "
        ending, squares = falls + "p ≤ 1.", falls + "p > ½."
    rule = f"The theorems say nothing of {experiment.method_name}."
    draws = "Examples are drawn evenly, and added" if experiment.is_sampled else "Added"
    return [
        exact("plain", "Plain SGD", plain, "Each step is −εH." if plain else rule),
        exact("unbiased", "E H = ∇C", True, f"{draws} noise has mean zero."),
        of_the_rate("far_enough", "Σε = ∞", tail.sum_is_infinite, ending),
        of_the_rate("quiet_enough", "Σε² < ∞", tail.squares_sum_is_finite, squares),
    ]


class _Examiner:
    """Each public method tests one condition on the cost."""

    def __init__(self, landscape: Landscape, batch: int) -> None:
        self.landscape, self.cost, self.view = landscape, landscape.cost, landscape.view
        self.batch, self.probes = batch, Probes(landscape)
        self.width = float(self.view.width.min())

    def _found(self, witness: Witness | None, sentence: str) -> _Flaw:
        if witness is None:
            return None
        at = np.where(np.abs(witness.point) < 1e-8 * self.width, 0.0, witness.point)
        where = f"w = {point(at, self.width if self.view.contains(at[:, None])[0] else np.inf)}"
        return at, sentence.format(at=where, value=number(witness.value, otherwise="off the scale"))

    def _power(self, points: Floats) -> Floats:
        """E‖H‖², less the added noise, which is bounded and so fits into A."""
        whole = np.square(self.cost.gradient(points)).sum(axis=0)
        if not self.batch:
            return np.asarray(whole)
        single = np.square(self.cost.example_gradients(points)).sum(axis=1).mean(axis=0)
        return np.asarray(single / self.batch + whole * (1 - 1 / self.batch))

    def _outgrows(self, bound: Field, what: str) -> _Flaw:
        witness = self.probes.growth(lambda at: self._power(at) / bound(at))
        if witness is None:
            return None
        witness = Witness(witness.point, self._power(witness.point[:, None])[0])
        return self._found(witness, f"E‖H‖² is {{value}} at {{at}}, and keeps outgrowing {what}.")

    def _rival(self) -> Witness | None:
        other = other_minimum(self.landscape)
        return None if other is None else Witness(other)

    def differentiable(self) -> _Flaw:
        return (
            self._found(self.probes.undefined, "The cost is undefined at {at}.")
            or self._found(self.probes.tear(0), "The cost jumps at {at}.")
            or self._found(self.probes.tear(1), "The slope jumps at {at}.")
        )

    def one_minimum(self) -> _Flaw:
        return self._found(self._rival(), "There is another minimum at {at}.")

    def points_away(self) -> _Flaw:
        lowest, probes = self.landscape.minima[:, 0], self.probes

        def outward(at: Floats) -> Floats:
            return np.asarray(((at.T - lowest).T * self.cost.gradient(at)).sum(axis=0))

        points = probes.points[:, self.view.length(probes.points - lowest[:, None]) > 1e-3]
        push = outward(points)
        if (push <= 0).any():
            inside = np.where(self.view.contains(points) & (push < 0), push, np.inf)
            worst = inside.argmin() if inside.min() < 0 else (push <= 0).argmax()
            sentence = "At {at}, (w − w*)·∇C is {value}: downhill does not lead towards w*."
            return self._found(Witness(points[:, worst], push[worst]), sentence)
        if rival := self._rival():
            return self._found(rival, "At {at}, another minimum, no slope leads towards w*.")
        if self.cost.dimensions == 1 and (level := self.landscape.critical_points.saddles).size:
            return self._found(Witness(level[:, 0]), "The slope vanishes at {at} too.")
        fading = probes.growth(lambda at: 1 / outward(at), close_up=False)
        if fading is None:
            return None
        fading = Witness(fading.point, 1 / fading.value)
        return self._found(fading, "At {at}, (w − w*)·∇C is only {value}, and fades further out.")

    def gentle(self) -> _Flaw:
        middle = self.view.middle[:, 0]
        return self._outgrows(
            lambda at: self.width**2 + np.square(at.T - middle).T.sum(axis=0), "‖w − w*‖²"
        )

    def smooth(self) -> _Flaw:
        probes = self.probes

        def second(at: Floats) -> Floats:
            return np.asarray(np.abs(probes.hessian(at)).max(axis=0))

        def third(at: Floats) -> Floats:
            """With a share of the second, so that rounding errors cannot pass for growth."""
            step = 1e-9 * self.width + 1e-10 * np.abs(at).max(axis=0)
            ways = (np.multiply.outer(way, step) for way in np.eye(len(at)))
            changes = [np.abs(probes.hessian(at + way) - probes.hessian(at)) for way in ways]
            return np.asarray(np.max(changes, axis=(0, 1)) / step + second(at) / self.width)

        growing = " derivative is {value} in size at {at}, and keeps growing."
        return (
            self.differentiable()
            or self._found(probes.growth(second), "The second" + growing)
            or self._found(probes.tear(2), "The second derivative jumps at {at}.")
            or self._found(probes.growth(third), "The third" + growing)
        )

    def _above_usual(self, at: Floats) -> Floats:
        """The cost above its median over the view, in units of its relief."""
        known = self.landscape.heights[~np.isnan(self.landscape.heights)]
        usual = np.median(known) if known.size else 0.0
        return (self.cost.value(at) - usual) / (self.landscape.relief or 1)

    def gentle_for_cost(self) -> _Flaw:
        if self._endless_fall:  # A + B·C turns negative unless B is 0.
            return self._outgrows(lambda at: np.ones(at.shape[1:]), "A + B·C, as C has no floor")
        return self._outgrows(lambda at: 1 + np.maximum(self._above_usual(at), 0), "the cost")

    @functools.cached_property
    def _endless_fall(self) -> Witness | None:
        lowest = np.fmin.reduce(self.landscape.heights, axis=None)

        def depth(at: Floats, unit: float) -> Floats:
            """How far the cost is surely below the view's lowest, in units of the relief."""
            below = lowest - self.cost.value(at) - rounding_error(self.cost, at)
            return np.asarray(1 + np.maximum(below, 0) / (unit * self.landscape.relief or 1))

        # Close up, a fine unit would take a cusp for a pole. Far out, it shows the faintest slope.
        steep = self.probes.growth(lambda at: depth(at, 1))
        return steep or self.probes.growth(lambda at: depth(at, 1e-3), close_up=False)

    def bounded_below(self) -> _Flaw:
        low = self._endless_fall
        if low is None:
            return None
        low = Witness(low.point, self.cost.value(low.point[:, None])[0])
        return self._found(low, "The cost is {value} at {at}, and keeps falling.")


@remembered
def _examining(landscape: Landscape, batch: int) -> Job[list[Check]]:
    """`batch` is 0 where each step sees all the examples."""
    examiner, checks = _Examiner(landscape, batch), list[Check]()
    widest = WIDER[-1]
    searched = f"out to {number(examiner.probes.reach, 1)} widths of the view"
    tests = [
        (examiner.differentiable, "C is differentiable", 1, "No gap, jump or kink was found."),
        (examiner.one_minimum, "One minimum, w*", 1, f"No other in {widest} widths of the view."),
        (examiner.points_away, "∇C points away from w*", 1, f"It does wherever tried, {searched}."),
        (examiner.gentle, "E‖H‖² < A + B‖w − w*‖²", 1, f"The ratio levels off, {searched}."),
        (examiner.bounded_below, "C is bounded below", 2, f"It stops falling, {searched}."),
        (examiner.smooth, "C″ and C‴ are bounded", 2, f"They level off, {searched}."),
        (examiner.gentle_for_cost, "E‖H‖² < A + B·C", 2, f"The ratio levels off, {searched}."),
    ]
    for test, statement, theorem, evidence in tests:
        yield len(checks) / len(tests)
        about = (test.__name__, statement, (theorem,))
        if test in (examiner.one_minimum, examiner.points_away) and not landscape.depths.size:
            checks.append(Check(*about, "unknown", "The view holds no minimum."))
        elif found := test():
            checks.append(Check(*about, "fails", found[1], found[0]))
        else:
            checks.append(Check(*about, "seems", evidence))
    return checks


def checking(experiment: Experiment) -> Job[list[Check]]:
    """Every hypothesis: those on the rule exactly, and those on the cost by probing it."""
    batch = experiment.batch if experiment.is_sampled else 0
    return _rule_checks(experiment) + (yield from _examining(experiment.landscape, batch))
