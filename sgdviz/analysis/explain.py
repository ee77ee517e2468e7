"""Says what happened to an experiment's runs, and why when something went wrong."""

import numpy as np

from sgdviz.analysis.outcomes import MISSES, SETTLED_WITHIN
from sgdviz.analysis.simulation import Result
from sgdviz.landscapes.view import View
from sgdviz.wording import count_of, letter, number, percent, point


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


def what_happened(result: Result) -> str:
    """For example: "37% of 2,000 runs ended in a global minimum; 2% left the view." """
    runs, landscape = result.experiment.runs, result.landscape
    other, outside, diverged = result.counts[-3:]
    homed = runs - other - outside - diverged
    moving = homed - result.settled.sum()
    everyone = count_of(runs, "run")
    if diverged == runs:
        return f"{'All ' * (runs > 1)}{everyone} diverged."
    if landscape.is_global.any():
        won = result.succeeded
        at_rest = result.settled[won].sum() >= 0.9 * won.sum()
        where = "a global minimum" if at_rest else "the basin of a global minimum"
        clauses = [f"{percent(result.success)} of {everyone} ended in {where}"]
    elif landscape.depths.size:
        clauses = [
            f"{percent(homed / runs)} of {everyone} ended in the basin of a local minimum "
            "(the cost is lower elsewhere in the view)"
        ]
    else:
        clauses = [f"The view holds no minimum for the {everyone} to reach"]
    for count, fate in (
        (other, "ended in no minimum's basin"),
        (outside, "left the view"),
        (diverged, "diverged"),
        (moving, "are still moving"),
    ):
        if count:
            clauses.append(f"{percent(count / runs)} {fate}")
    return "; ".join(clauses) + "."


def _too_fast(result: Result, minimum: int, rate: float) -> str:
    landscape = result.landscape
    curvature = landscape.eigenvalues(landscape.minima[:, [minimum]])[0, -1]
    limit = result.experiment.stability_limit(float(curvature))
    if limit is None or rate < limit * (1 - 1e-9):
        return ""
    place = point(landscape.minima[:, minimum], landscape.view.width.min())
    relation = "above" if rate > limit * (1 + 1e-9) else "at"
    return (
        f"Rate {number(rate, 4)} is {relation} the stability limit of {number(limit, 4)} "
        f"for the minimum at {place}"
    )


def _why_diverged(result: Result) -> str:
    experiment, landscape = result.experiment, result.landscape
    if landscape.depths.size:
        nearest = 0
        if experiment.start != "random":
            offsets = landscape.minima - np.array(experiment.start)[:, None]
            nearest = int(landscape.view.length(offsets).argmin())
        if reason := _too_fast(result, nearest, float(experiment.rates().max())):
            return reason + ": the rate must be below that, or each step overshoots further."
    low, high, width = landscape.view.low, landscape.view.high, landscape.view.width
    wider = View(tuple(np.hstack([low - width, high + width]).ravel()))
    if np.isnan(experiment.function.value(wider.grid(64))).any():
        return "A run counts as diverged once it enters a region where the cost is undefined."
    if not landscape.is_global.any():
        return "Either the cost falls without end, or it is too steep for this rate."
    return "Where the cost is too steep for the rate, each step overshoots further; lower the rate."


def _why_moving(result: Result) -> str:
    experiment, landscape = result.experiment, result.landscape
    minimum = int((result.counts - result.settled_counts)[:-3].argmax())
    rate, amplitude = float(experiment.rates()[-1]), float(experiment.amplitudes()[-1])
    if reason := _too_fast(result, minimum, rate):
        return reason + ", so runs there never come to rest."
    if rate * amplitude > 0.1 * SETTLED_WITHIN * landscape.view.width.min():
        return "The noise has not faded by the last step."
    if experiment.is_sampled:
        return "Each step sees only some of the examples, and that keeps runs moving."
    if rate > 0 and np.isnan(landscape.eigenvalues(landscape.minima[:, [minimum]])).any():
        return "The slope does not vanish at a kink, so only a decaying rate brings runs to rest."
    return "They have not had steps enough to come to rest at this rate."


def why(result: Result) -> str:
    """The reason for the largest mishap, or nothing if there was none to speak of."""
    other, outside, diverged = result.counts[-3:]
    runs = result.experiment.runs
    moving = runs - other - outside - diverged - result.settled.sum()
    if diverged and diverged >= moving / 10:
        return _why_diverged(result)
    if outside > runs / 2 and result.landscape.is_global.any():
        reason = _too_fast(result, 0, float(result.experiment.rates().max()))
        return reason and reason + "."
    if other > runs / 2 and result.landscape.depths.size:
        return "They are on a saddle, a maximum, a plateau, or a slope that leads out of the view."
    if moving > runs / 50:
        return _why_moving(result)
    landscape, fullest = result.landscape, int(result.counts.argmax())
    if result.settled_counts[fullest] == runs and not result.success:
        place = point(landscape.minima[:, fullest], landscape.view.width.min())
        return f"Every run stopped in the local minimum {letter(fullest)}, at {place}."
    return ""
