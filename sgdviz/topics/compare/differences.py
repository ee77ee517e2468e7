"""How variants' results differ, in tables and in a sentence."""

from collections.abc import Sequence

import numpy as np

from sgdviz.common.arrays import Ints
from sgdviz.common.intervals import difference
from sgdviz.common.wording import number, percent
from sgdviz.drawing.histogram import interval_text, worth_a_bar
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.palette import COLOURS
from sgdviz.drawing.scene import Table
from sgdviz.simulation import explain
from sgdviz.simulation.history import History
from sgdviz.simulation.outcomes import MISSES
from sgdviz.simulation.results import Result
from sgdviz.simulation.speed import Speed


def _by_kind(history: History) -> Ints:
    is_global = history.result.landscape.is_global
    at_minima, misses = np.split(history.counts, [len(is_global)], axis=1)
    return np.column_stack([at_minima @ is_global, at_minima @ ~is_global, misses])


class Tally:
    """Each variant's (frame, outcome) counts: by minimum, or by kind where they share no `key`."""

    def __init__(self, histories: Sequence[History], key: ColourKey | None) -> None:
        if key:
            names = [key.label(group) for group in key.groups]
            counts = [key.gather(history.counts) for history in histories]
        else:
            names, counts = ["global", "local", *MISSES], [*map(_by_kind, histories)]
        kept = worth_a_bar(names, [each / each[0].sum() for each in counts])
        self.names = [names[n] for n in kept]
        self.counts = [each[:, kept] for each in counts]
        #: For the table, which leaves out no run: each outcome's last count in each variant.
        lasts = zip(names, np.transpose([each[-1] for each in counts]), strict=True)
        self._ends = {name: last for name, last in lasts if last.any() or name in self.names}
        self._runs = [history.experiment.runs for history in histories]
        #: Runs that are all alike have no sampling error, and get no intervals.
        self.are_random = [history.experiment.is_random for history in histories]

    def table(self, labels: Sequence[str]) -> Table:
        def cell(count: int, runs: int, is_random: bool) -> str:
            share = percent(count / runs, True)
            return f"{share} ({interval_text(count, runs)})" if is_random else share

        rows = [
            (name, *map(cell, counts, self._runs, self.are_random))
            for name, counts in self._ends.items()
        ]
        first = "Outcome (95% interval)" if any(self.are_random) else "Outcome"
        return Table([first, *labels], rows)


def _gap(results: Sequence[Result], first: int, second: int) -> tuple[float, float]:
    pairs = len(results) * (len(results) - 1) // 2
    gap, margin = difference(results[first].succeeded, results[second].succeeded, pairs)
    is_exact = not (results[first].experiment.is_random or results[second].experiment.is_random)
    return gap, 0.0 if is_exact else margin


def difference_table(labels: Sequence[str], results: Sequence[Result]) -> Table:
    rows = []
    for index, (label, result) in enumerate(zip(labels, results, strict=True)):
        gap, margin = _gap(results, 0, index)
        error = f" ± {100 * margin:.1f}" if margin else ""
        against = f"{100 * gap:+.1f}{error} points".replace("-", "−")
        verdict = [against, "yes" if abs(gap) > margin else "no"] if index else ["", ""]
        cost = number(explain.facts(result)["median_cost"], 4, "diverged")
        rows.append([label, percent(result.success, True), *verdict, cost])
    header = ["Variant", "In a global basin", "Against the first", "Beyond sampling error?"]
    return Table([*header, "Median final cost"], rows, COLOURS[: len(rows)])


def judgement(labels: Sequence[str], results: Sequence[Result]) -> tuple[str, str]:
    """The best variant against the next best: by success, or else by the median final cost."""
    best, second = np.argsort([-result.success for result in results], kind="stable")[:2]
    gap, margin = _gap(results, second, best)
    shares = f"{percent(results[best].success)} against {percent(results[second].success)}"
    winner, rival = labels[best], labels[second]
    if gap > margin:
        return (
            f"More runs reach a global minimum with {winner} than with {rival}: {shares}.",
            "The difference is larger than sampling error." if margin > 0 else "",
        )
    if gap:
        return (
            f"These runs are too few to tell whether {winner} or {rival} reaches a global minimum "
            f"more often: {shares}.",
            "The difference is within sampling error.",
        )
    costs = [explain.facts(result)["median_cost"] for result in results]
    lowest, next_lowest = np.argsort(costs, kind="stable")[:2]
    tie = f"With {winner} and {rival} alike"
    if len({result.success for result in results}) == 1:
        tie = "In every variant"
    reason = f"{tie}, {percent(results[best].success)} of runs are in a global minimum's basin."
    low, high = number(costs[lowest]), number(costs[next_lowest])
    if low == high or not np.isfinite(costs[next_lowest]):
        return reason, ""
    return f"The median run ends lowest with {labels[lowest]}: cost {low} against {high}.", reason


def comparison_facts(results: Sequence[Result], speeds: Sequence[Speed]) -> dict[str, float]:
    """Each variant's facts, with its number after the name: `success_2`."""
    kinds = (map(explain.facts, results), (speed.facts for speed in speeds))
    return {
        f"{name}_{index}": value
        for kind in kinds
        for index, facts in enumerate(kind, 1)
        for name, value in facts.items()
    }
