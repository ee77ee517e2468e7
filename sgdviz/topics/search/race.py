"""The picture of the race: each method's chance of having found a global minimum."""

import numpy as np

from sgdviz.common.arrays import Columns
from sgdviz.common.causes import cause_among
from sgdviz.common.jobs import Job
from sgdviz.common.wording import number, percent
from sgdviz.drawing import axes
from sgdviz.drawing.histogram import interval_text
from sgdviz.drawing.layers import Curve, Layer
from sgdviz.drawing.palette import COLOURS, INK, MUTED
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import LegendEntry, Panel, Scene, Table
from sgdviz.search.options import Search
from sgdviz.search.race import RACERS, Race, racing
from sgdviz.search.scipy_racers import SCIPY_RACERS
from sgdviz.settings.base import joint_link
from sgdviz.simulation.experiment import Experiment

_IN_ORDER = (COLOURS[1], COLOURS[3], COLOURS[0], COLOURS[2], INK, COLOURS[6], MUTED)
_COLOURS = dict(zip(RACERS, _IN_ORDER, strict=True))


def _whole(value: float, otherwise: str = "no success") -> str:
    return f"{value:,.0f}" if np.isfinite(value) else otherwise


def _staircase(race: Race, racer: str) -> Layer:
    times = np.sort(race.times[racer])
    arrived = times[np.isfinite(times)]
    x = np.concatenate([[1], np.repeat(arrived, 2), [race.budget]])
    y = np.repeat(np.arange(len(arrived) + 1), 2) / len(times)
    width = 3.4 if racer == race.ranking[0] else 2
    return Curve(x=x, y=y, colours=[_COLOURS[racer]], dash=racer in SCIPY_RACERS, width=width)


def _verdict(race: Race, experiment: Experiment, seeds: int) -> tuple[str, str]:
    winner, *others = race.ranking
    if not race.arrivals(winner):
        sentence = f"No method found a global minimum in {race.budget:,} evaluations."
        return sentence, "Raise the budget."
    sentence = (
        f"{RACERS[winner]} leads: it found a global minimum on {race.arrivals(winner):,} of "
        f"{seeds:,} seeds, spending {_whole(race.price(winner))} evaluations for each success."
    )
    close = [RACERS[name] for name in others if race.is_close(winner, name)]
    notes = [f"Too close to call with so few seeds: {', '.join(close)}."] if close else []
    if winner == "descent-ascent" and race.times[winner].min() == race.times[winner].max():
        notes.append("That is one piece of luck: it begins at the same place on every seed.")
    rule = race.langevin
    chosen = ", chosen here as the experiment has no noise" if rule.beta != experiment.beta else ""
    notes.append(
        f"Langevin search succeeded on {race.arrivals('langevin'):,}, with ε = "
        f"{number(rule.rate)}, β = {number(rule.beta)} and α = {number(rule.alpha)}{chosen}."
    )
    notes.append(f"The finish line is a cost of {number(race.target, 5)}.")
    return sentence, " ".join(notes)


def _table(race: Race, seeds: int) -> Table:
    rows = []
    for racer in race.ranking:
        count = race.arrivals(racer)
        prices = [_whole(race.median(racer), "over the budget"), _whole(race.price(racer))]
        rows.append([RACERS[racer], percent(count / seeds), interval_text(count, seeds), *prices])
    header = [
        "Method",
        "Found it",
        "95% interval",
        "Median evaluations",
        "Evaluations for each success",
    ]
    return Table(header, rows, [_COLOURS[racer] for racer in race.ranking])


def race_report(experiment: Experiment, search: Search) -> Job[Report]:
    """A report with no panel and no table if the view has no global minimum to race to."""
    seeds = search.seeds
    race = yield from racing(experiment, search)
    shows = joint_link(experiment, search)
    if not race.times:
        sentence = "There is no race, as this view has no global minimum inside it."
        reason = "The cost is flat, or lowest at an edge or a pole. Try another view or cost."
        return Report(scene=Scene(columns=[], shows=shows), sentence=sentence, reason=reason)
    sentence, reason = _verdict(race, experiment, seeds)
    # Only two of the racers use the rule, so its failure does not void the race.
    if cause := cause_among({RACERS[name]: fates for name, fates in race.fates.items()}):
        reason = f"{cause.sentence} {cause.reason} {reason}"
    if absent := [name for name in SCIPY_RACERS if name not in race.times]:
        reason += f" SciPy is not available here, so its {' and '.join(absent)} did not race."
    x = axes.axis("evaluations (log scale)", (1, race.budget), log=True, exponentformat="none")
    panel = Panel(
        name="race",
        title="Chance of having found a global minimum",
        summary=sentence,
        layout=axes.layout(x, axes.share_axis(title="share of seeds", range=[-0.02, 1.04])),
        layers=[_staircase(race, racer) for racer in race.ranking[::-1]],
        legend=[
            LegendEntry(RACERS[racer], _COLOURS[racer], "┅" if racer in SCIPY_RACERS else "━")
            for racer in race.ranking
        ],
    )
    return Report(
        scene=Scene(columns=[[panel]], height=380, shows=shows),
        sentence=sentence,
        reason=reason,
        tables={"Race": _table(race, seeds)},
    )


def race_times(experiment: Experiment, search: Search) -> Job[Columns]:
    """One row a seed: each racer's evaluations until it arrived, blank if it never did."""
    race = yield from racing(experiment, search)
    times = {RACERS[name]: np.where(np.isinf(own), np.nan, own) for name, own in race.times.items()}
    return {"seed": np.arange(search.seeds), **times}
