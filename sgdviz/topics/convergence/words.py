"""What the Convergence page says of the error's curve, and why it went that way."""

import dataclasses
import re
from collections.abc import Callable, Sequence

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.causes import Cause, cause_of
from sgdviz.common.wording import count_of, joined, number, percent
from sgdviz.simulation import explain
from sgdviz.simulation.experiment import Experiment
from sgdviz.theory.convergence.decay import Decay
from sgdviz.theory.convergence.hypotheses import Check
from sgdviz.topics.convergence import checklist


def naming(experiment: Experiment) -> Callable[[str], str]:
    """The theorems call the position w. A cost of one variable has its own name for it."""
    name = experiment.formula.variables[0] if experiment.dimensions == 1 else "w"
    return lambda text: re.sub(r"\bw\b", name, text)


def symbol(decay: Decay) -> str:
    return naming(decay.result.experiment)("E‖w − w*‖²") if decay.is_distance else "E‖∇C‖²"


def _error(value: float) -> str:
    return number(value, otherwise="off the scale")


def journey(curve: Floats) -> str:
    if np.isfinite(curve[[0, -1]]).all():
        return f"from {number(curve[0])} to {number(curve[-1])}"
    return f"from {number(curve[0])} off the scale" if np.isfinite(curve[0]) else "off the scale"


def _promise(decay: Decay, checks: Sequence[Check]) -> str:
    return checklist.promise(checks, decay.is_falling and not decay.result.count("diverged"))


def sentence(decay: Decay, checks: Sequence[Check]) -> str:
    steps = count_of(decay.result.experiment.steps, "step")
    if decay.result.count("diverged"):  # One such run is enough to take the mean off the scale.
        happened = f"the median run's error went {journey(decay.median)}"
    else:
        theory = "" if decay.exact is None else f" (theory: {_error(decay.exact[-1])})"
        happened = f"{symbol(decay)} went {journey(decay.mean)}{theory}"
    return f"{_promise(decay, checks)} In {steps}, {happened}."


def _endless_fall(checks: Sequence[Check]) -> str:
    check = next(check for check in checks if check.name == "bounded_below")
    return "" if check.passed else f"Descent need never end here. {check.why}"


def common_cause(decay: Decay, checks: Sequence[Check], edges: Floats) -> Cause | None:
    """`edges` are the points of no return."""
    fates = explain.fates(decay.result)
    if (known := edges[np.isfinite(edges)]).size:
        beyond = " or ".join(number(edge, 4) for edge in known)
        why = f"Even without noise, from beyond {beyond} each step overshoots further."
        fates = dataclasses.replace(fates, why_lost=why)
    cause = cause_of(fates)
    if cause is None or cause.kind == "stalled":
        return cause
    if cause.kind != "diverged":
        # The theorems know nothing of the view, and the error is measured beyond it too.
        return cause._replace(is_decisive=False, reason=_endless_fall(checks) or cause.reason)
    if cause.is_decisive and not checklist.covers_any(checks):
        return cause._replace(reason=f"{cause.reason} {_promise(decay, checks)}")
    return cause


def _why_never_quiet(experiment: Experiment) -> str:
    """For a rate that varies, and so may look as if it would calm the runs in the end."""
    rates, tail = experiment.rates(), experiment.rate_tail
    is_steady_noise = experiment.beta > 0 and not experiment.alpha
    if not is_steady_noise or rates.min() == rates.max() or tail.power or not tail.scale:
        return ""
    rate = "each restart raises the rate again" if tail.swings else "the rate stops falling"
    return f"The noise never fades and {rate}, so no number of steps takes the error to zero."


def _why_restless(decay: Decay) -> str:
    experiment = decay.result.experiment
    rates = experiment.rates()
    if experiment.rate_tail.sum_is_infinite:
        return explain.summary(decay.result)[1]
    if rates[-1] <= 0.01 * rates.max():
        return "The rate has died away and frozen them where they were; more steps would not help."
    return "The rates add up to a finite total, so even endless steps may leave them short."


def _why_settled(decay: Decay) -> str:
    result = decay.result
    experiment, landscape = result.experiment, result.landscape
    favourite = landscape.minima[:, [result.settled_counts.argmax()]]
    has_slope = not decay.is_distance and decay.median[-1] > 1e-3 * decay.median[0]
    if has_slope and np.isnan(landscape.eigenvalues(favourite)).any():
        return "Runs settle all the same, but at a kink, where the slope does not vanish."
    fades = experiment.amplitudes()[-1] <= experiment.beta / 10 and not experiment.is_sampled
    if fades and not experiment.rate_tail.squares_sum_is_finite:
        quiet = "the noise fades by itself" if experiment.beta else "there is no noise"
        return f"Runs settle all the same: {quiet}, so the rate need not shrink."
    return "Runs settle all the same: the hypotheses are enough, but not always needed."


def reason(decay: Decay, checks: Sequence[Check]) -> str:
    """For runs that no common cause explains."""
    result = decay.result
    are_in_no_basin = result.count("other") > len(result.final) / 2
    if decay.law:
        return decay.law.why
    if checklist.covers_any(checks):
        if not decay.is_falling:
            return (
                "The error has stopped falling, or not begun to. Either the long run starts later "
                "than this, or a hypothesis fails where the probes did not look."
            )
        if are_in_no_basin:
            return "But most runs are in no minimum's basin: ∇C is 0 on a saddle or a plateau too."
        return "The promise is for the long run, and says nothing of how long that takes."
    if are_in_no_basin and (fall := _endless_fall(checks)):
        return fall
    if never := _why_never_quiet(result.experiment):
        return never
    if decay.mean[-1] > 100 * decay.median[-1] and decay.mean[-1] > 1e-3 * decay.mean[0]:
        return f"A few restless runs hold the mean up: the median is {number(decay.median[-1])}."
    if (restless := 1 - result.settled.mean()) > 0.1:
        who = f"{percent(restless)} of runs are" if len(result.final) > 1 else "The run is"
        why = explain.summary(result)[1] if are_in_no_basin else _why_restless(decay)
        return joined(f"{who} not at rest in a minimum.", why)
    return _why_settled(decay)
