"""Variants by their speed: a scoreboard, and who won."""

from collections.abc import Sequence

import numpy as np

from sgdviz.common.intervals import Z95
from sgdviz.common.wording import count_of, number, percent
from sgdviz.drawing.palette import COLOURS
from sgdviz.drawing.scene import Table
from sgdviz.simulation.results import Result
from sgdviz.simulation.speed import Speed


def _standings(speeds: Sequence[Speed], against: str) -> list[int]:
    """By the work to the tolerance. Those that never get there go by how near they end."""

    def standing(index: int) -> tuple[float, float]:
        speed = speeds[index]
        return float(np.nan_to_num(speed.arrival(against), nan=np.inf)), float(speed.mean[-1])

    return sorted(range(len(speeds)), key=standing)


def scoreboard(
    labels: Sequence[str], results: Sequence[Result], speeds: Sequence[Speed], against: str
) -> Table:
    order, tolerance = _standings(speeds, against), number(speeds[0].tolerance)
    rows = [
        [
            labels[index],
            number(speeds[index].arrival("steps"), 7, "not reached"),
            number(speeds[index].arrival("evaluations"), 7, "not reached"),
            percent(np.isfinite(speeds[index].steps_to).mean()),
            number(speeds[index].mean[-1], 3, "diverged"),
            percent(results[index].success, True),
        ]
        for index in order
    ]
    header = ["Variant", f"Median steps to {tolerance}", "Evaluations", "Runs that got there"]
    header += ["Mean final C − C*", "In a global basin"]
    return Table(header, rows, [COLOURS[index] for index in order])


def _is_luck(first: Speed, second: Speed) -> bool:
    """Whether sampling error could explain the gap between two mean final costs."""
    spread = sum(speed.final.var() / len(speed.final) for speed in (first, second))
    return bool(abs(first.mean[-1] - second.mean[-1]) <= Z95 * np.sqrt(spread))


def winner(labels: Sequence[str], speeds: Sequence[Speed], against: str) -> str:
    """The best against the next best."""
    first, second = _standings(speeds, against)[:2]
    best, rival, unit = speeds[first], speeds[second], against.removesuffix("s")
    tolerance, ends = number(best.tolerance), number(rival.mean[-1], 3, "infinity")
    both = f"{labels[first]} and {labels[second]}"
    if np.isfinite(needed := best.arrival(against)):
        work = count_of(round(needed), unit)
        if needed == rival.arrival(against):
            return f"{both} both need {work} to get within {tolerance} of the least cost."
        other = f"with {labels[second]} it ends {ends} above"
        if np.isfinite(rival.arrival(against)):
            other = f"with {labels[second]} it takes {round(rival.arrival(against)):,}"
        return (
            f"Fastest is {labels[first]}: the median run stays within {tolerance} of the least "
            f"cost after {work}; {other}."
        )
    lowest = number(best.mean[-1], 3, "infinity")
    if lowest == ends or _is_luck(best, rival):
        return f"{both} end about level: {lowest} and {ends} above the least cost."
    return (
        f"Runs end lowest with {labels[first]}: on average {lowest} above the least cost, "
        f"against {ends} with {labels[second]}."
    )
