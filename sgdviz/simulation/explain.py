"""Says what happened to an experiment's runs, and why when something went wrong."""

import functools

import numpy as np

from sgdviz.common.causes import MANY, Cause, Fates, cause_of
from sgdviz.common.wording import count_of, letter, number, percent
from sgdviz.landscapes.landscape import Landscape
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.outcomes import MISSES, SETTLED_WITHIN
from sgdviz.simulation.results import Result
from sgdviz.simulation.speed import Speed


def facts(result: Result) -> dict[str, float]:
    """The result in numbers: shares by outcome, and the median run's cost."""
    runs, landscape = result.experiment.runs, result.landscape
    names = [f"share_{letter(k)}" for k in range(len(landscape.depths))] + list(MISSES)
    costs = np.nan_to_num(landscape.cost.value(result.final.T), nan=np.inf, posinf=np.inf)
    start = () if result.experiment.start == "random" else result.experiment.start
    return dict(zip(names, (result.counts / runs).tolist(), strict=True)) | {
        **dict(zip(("start_x", "start_y"), start, strict=False)),
        "success": result.success,
        "settled": float(result.settled.mean()),
        "settled_global": float((result.settled & result.succeeded).mean()),
        "median_cost": float(np.quantile(costs, 0.5, method="lower")),
    }


def fates(result: Result) -> Fates:
    return fates_of(result.experiment, result.count("diverged"), result.count("outside"))


def fates_of(experiment: Experiment, diverged: int, outside: int) -> Fates:
    """For pages that count lost runs without keeping a `Result`."""
    why_lost = ""
    if diverged or outside:
        why_lost = _why_diverged(experiment) if diverged else _why_outside(experiment)
    return Fates(
        runs=experiment.runs,
        diverged=diverged,
        outside=outside,
        stalled=not experiment.rates().any(),
        has_minimum=bool(experiment.landscape.depths.size),
        why_lost=why_lost,
    )


def cause(result: Result) -> Cause | None:
    return cause_of(fates(result))


def summary(result: Result) -> tuple[str, str]:
    """What happened, and why."""
    found = cause(result)
    if found and found.is_decisive:
        return found.sentence, found.reason
    # The tally names every lost run itself, so a lesser cause gives only the reason.
    if found and result.count(found.kind) >= _moving(result) / 10:
        return _tally(result), found.reason
    return _tally(result), _why_not_home(result)


def pace(experiment: Experiment, speed: Speed) -> str:
    """How fast the runs close in: the steps to the tolerance, or else where they stay."""
    steps, evaluations = speed.arrival("steps"), speed.arrival("evaluations")
    if np.isfinite(steps):
        who = "The median run" if experiment.is_random and experiment.runs > 1 else "The run"
        work = "" if evaluations == steps else f" ({count_of(round(evaluations), 'evaluation')})"
        near = f"within {number(speed.tolerance)} of the least cost"
        return f"{who} stays {near} from step {round(steps):,}{work}."
    if speed.floor is not None:
        height = number(speed.floor, 2)
        return f"Runs have stopped closing in: they stay {height} above the least cost on average."
    last, earlier = speed.mean[-1], speed.mean[2 * speed.steps >= speed.steps[-1]][0]
    falling = ", and still falling" if last < 0.99 * earlier else ""
    steps_taken, excess = count_of(experiment.steps, "step"), number(last, 2, "far")
    return f"After {steps_taken}, runs are {excess} above the least cost on average{falling}."


def _moving(result: Result) -> int:
    """Runs in a minimum's basin that are not at rest."""
    return int(result.at_minima.sum() - result.settled.sum())


def _tally(result: Result) -> str:
    """For example: "37% of 2,000 runs ended in a global minimum; 12% left the view." """
    runs, everyone = result.experiment.runs, count_of(result.experiment.runs, "run")
    if result.landscape.is_global.any():
        won = result.succeeded
        at_rest = result.settled[won].sum() >= 0.9 * won.sum()
        where = "a global minimum" if at_rest else "the basin of a global minimum"
        clauses = [f"{percent(result.success)} of {everyone} ended in {where}"]
    else:
        clauses = [
            f"{percent(result.at_minima.sum() / runs)} of {everyone} ended in the basin of a "
            "local minimum (the cost is lower elsewhere in the view)"
        ]
    for count, fate in (
        (result.count("diverged"), "diverged"),
        (result.count("outside"), "left the view"),
        (result.count("other"), "ended in no minimum's basin"),
        (_moving(result), "are not at rest in their minimum"),
    ):
        if count >= (1 if fate == "diverged" else MANY * runs):
            clauses.append(f"{percent(count / runs)} {fate}")
    return "; ".join(clauses) + "."


@functools.lru_cache(maxsize=8)
def _sharpest(landscape: Landscape, minimum: int) -> float:
    """Kept, as each move of a slider asks several times."""
    return float(landscape.eigenvalues(landscape.minima[:, [minimum]])[0, -1])


def _too_fast(experiment: Experiment, minimum: int, rate: float) -> str:
    landscape = experiment.landscape
    limit = experiment.stability_limit(_sharpest(landscape, minimum))
    if limit is None or rate < limit * (1 - 1e-9):
        return ""
    relation = "above" if rate > limit * (1 + 1e-9) else "at"
    return (
        f"The learning rate {number(rate, 4)} is {relation} the stability limit of "
        f"{number(limit, 4)} for the minimum at {landscape.place(minimum)}"
    )


def _overshooting(experiment: Experiment) -> str:
    """Says so if the minimum nearest to the start is unstable at the highest rate."""
    landscape, nearest = experiment.landscape, 0
    if not landscape.depths.size:
        return ""
    if experiment.start != "random":
        offsets = landscape.minima - np.array(experiment.start)[:, None]
        nearest = int(landscape.view.length(offsets).argmin())
    reason = _too_fast(experiment, nearest, float(experiment.rates().max()))
    if not reason:
        return ""
    return f"{reason}: the rate must be below that, or each step overshoots further."


def _why_outside(experiment: Experiment) -> str:
    landscape = experiment.landscape
    if reason := _overshooting(experiment):
        return reason
    start = experiment.start
    if start != "random" and not landscape.view.contains(np.array(start)[:, None])[0]:
        return "They started outside the view; widen the view, or move the start."
    if not landscape.depths.size:
        return "The view holds no minimum to stop the runs; try another view or cost."
    if experiment.beta or experiment.is_sampled:
        return "The view is no wall: noise, a long step or a slope can carry runs out of it."
    return "The view is no wall: a long step or a slope can carry runs out of it."


def _why_diverged(experiment: Experiment) -> str:
    landscape = experiment.landscape
    if reason := _overshooting(experiment):
        return reason
    if np.isnan(experiment.function.value(landscape.view.widened(1).grid(64))).any():
        return "A run counts as diverged once it enters a region where the cost is undefined."
    if not landscape.is_global.any():
        return "Either the cost falls without end, or it is too steep for this rate."
    return "Where the cost is too steep for the rate, each step overshoots further; lower the rate."


def _why_moving(result: Result) -> str:
    experiment, landscape = result.experiment, result.landscape
    minimum = int((result.at_minima - result.settled_counts[: len(landscape.depths)]).argmax())
    if experiment.average:
        return "An average moves ever more slowly, and forgets its first steps only as 1/t."
    rates, tail = experiment.rates(), experiment.rate_tail
    # A rate that restarts will be high again, however low the last step's was.
    rate = max(float(rates[-1]), tail.scale if tail.swings else 0)
    if reason := _too_fast(experiment, minimum, rate):
        return reason + ", so runs there never come to rest."
    if rate * experiment.amplitudes()[-1] > 0.1 * SETTLED_WITHIN * landscape.view.width.min():
        if experiment.alpha:
            return "The noise has not faded by the last step."
        return "The noise never fades, and it keeps runs moving."
    if not tail.sum_is_infinite and rate <= 0.01 * rates.max():
        return (
            "The rate died away before they arrived, so further steps at that rate would not "
            "help; let it fall more slowly."
        )
    if experiment.is_sampled:
        return "Each step sees only some of the examples, and that keeps runs moving."
    if rate > 0 and np.isnan(_sharpest(landscape, minimum)):
        return "The slope does not vanish at a kink, so only a decaying rate brings runs to rest."
    return "They have not had steps enough to come to rest at this rate."


def _why_not_home(result: Result) -> str:
    """The reason for the largest mishap, or nothing if there was none to speak of."""
    runs, method = result.experiment.runs, result.experiment.method
    if (hindered := (result.hindered & ~result.settled).mean()) > 0.1:
        return f"For {percent(hindered)} of runs {method.hindrance} at the last step."
    if method.seeks_level_ground and result.count("other") >= MANY * runs:
        return f"{method.label}'s method seeks any level point, so saddles and maxima draw it too."
    if result.count("other") > runs / 2:
        return "They are on a saddle, a maximum, a plateau, or a slope that leads out of the view."
    if _moving(result) >= MANY * runs:
        return _why_moving(result)
    landscape, fullest = result.landscape, int(result.counts.argmax())
    if result.settled_counts[fullest] == runs and not result.success:
        place = landscape.place(fullest)
        return f"Every run stopped in the local minimum {letter(fullest)}, at {place}."
    return ""
