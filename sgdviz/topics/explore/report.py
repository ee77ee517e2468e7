"""Computes what Explore shows of one experiment, and says what happened."""

from dataclasses import dataclass

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job, portion
from sgdviz.common.wording import joined, number
from sgdviz.common.work import PREDICTION
from sgdviz.drawing import histogram, timelines
from sgdviz.drawing.display import Show
from sgdviz.drawing.equations import experiment_latex
from sgdviz.drawing.excess import Runner
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.palette import INK
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import Scene
from sgdviz.interface.exports import Files, script, script_file, source
from sgdviz.simulation import explain
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.follow import following
from sgdviz.simulation.history import PATHS, History, Trails, keeping_history, trailing
from sgdviz.simulation.outcomes import MISSES, classifying, miss, outcome_count
from sgdviz.simulation.results import Result
from sgdviz.simulation.speed import timing
from sgdviz.theory.prediction import predicting
from sgdviz.theory.quadratic import contraction
from sgdviz.topics.explore.curvature import sharpness
from sgdviz.topics.explore.scene import ITERATES, Computed, explore_scene
from sgdviz.topics.run_files import run_files


@dataclass(frozen=True, kw_only=True, eq=False)
class Exploration(Report):
    result: Result
    key: ColourKey
    schedules: Scene
    #: The first of the runs whose paths are drawn.
    first_run: int


def _pinned(show: Show) -> Experiment | None:
    try:
        return Experiment.from_link(show.pin) if show.pin else None
    except InputError as error:
        raise InputError("pin", f"The link of the pinned runs is damaged. {error}") from None


def work_of(experiment: Experiment, show: Show) -> float:
    pinned = _pinned(show)
    # Runs that all end alike take a second pass, which times them.
    return (
        2 * experiment.work + (pinned.work if pinned else 0) + (PREDICTION if show.predict else 0)
    )


def _pinned_shares(experiment: Experiment, pinned: Experiment | None) -> Job[Floats | None]:
    """The pinned runs by today's outcomes, as long as they ran on the same formula.

    A parameter or the view may have moved the minima, so each hands its runs to the basin that it
    now lies in.
    """
    if pinned is None or pinned.entry.formula != experiment.entry.formula:
        return None
    result, landscape = (yield from keeping_history(pinned)).result, experiment.landscape
    misses = [miss(landscape, kind) for kind in MISSES]
    places = np.append((yield from classifying(landscape, result.landscape.minima)), misses)
    return np.bincount(places, result.counts, outcome_count(landscape)) / pinned.runs


def _timing(result: Result, tolerance: float) -> Job[list[Runner]]:
    experiment = result.experiment
    is_bowl = len(result.landscape.depths) == 1 and result.landscape.is_global.any()
    if not (is_bowl or result.is_about_speed):
        return []
    timed = {experiment: INK}
    if experiment.average:
        timed[experiment.replace(average=False)] = ITERATES
    runners = []
    for each, colour in timed.items():
        runners.append(Runner(each, (yield from portion(timing(each, tolerance), 1, 1)), colour))
    return runners


def _words(result: Result, runners: list[Runner]) -> list[str]:
    """The sentence, and then the reasons."""
    words = list(explain.summary(result))
    if not runners or explain.cause(result):
        return words
    if (factor := contraction(result.experiment)) is not None and not result.experiment.is_random:
        words.append(f"In the long run a step multiplies the distance by {number(factor, 4)}.")
    pace = explain.pace(result.experiment, runners[0].speed)
    # That all the runs are in the one basin goes without saying.
    return [pace, *words[1:]] if result.is_about_speed else words


def _sharpness_facts(history: History) -> dict[str, float]:
    ends = np.median(sharpness(history.result.landscape, history.particles[[0, -1]]), axis=1)
    return dict(zip(("sharpness_start", "sharpness_end"), ends.tolist(), strict=True))


def exploring(experiment: Experiment, show: Show) -> Job[Exploration]:
    yield from experiment.surveying(critical=show.critical)
    history = yield from keeping_history(experiment)
    result = history.result
    ghost = yield from _pinned_shares(experiment, _pinned(show))
    no_pin = ""
    if show.pin and ghost is None:
        no_pin = "The pinned runs are not drawn, as they ran on another cost."
    key = ColourKey(result.landscape, result.counts)
    prediction, no_prediction = None, ""
    try:
        prediction = (yield from predicting(experiment)) if show.predict else None
    except InputError as refusal:
        no_prediction = str(refusal)
    trails, followed = history.trails, None
    if show.follow >= 0:
        followed = yield from following(experiment, min(show.follow, experiment.runs - 1))
        trails = Trails(np.array([followed.run]), followed.steps, followed.positions[..., None])
    elif focus := key.outcomes_named(show.focus):
        runs = np.flatnonzero(np.isin(result.outcome, focus))[:PATHS]
        trails = Trails(runs, trails.steps, trails.positions[..., :0])
        if runs.size:
            trails = yield from trailing(experiment, tuple(runs.tolist()))
    runners = yield from _timing(result, show.tolerance)
    iterates = None
    if experiment.average and not followed:
        iterates = yield from trailing(experiment.replace(average=False), (0,))
    found = Computed(
        history=history,
        key=key,
        trails=trails,
        followed=followed,
        ghost=ghost,
        prediction=prediction,
        runners=runners,
        iterates=iterates,
    )
    sentence, *reasons = _words(result, runners)
    facts = explain.facts(result) | (runners[0].speed.facts if runners else {})
    return Exploration(
        scene=explore_scene(found, show),
        sentence=sentence,
        reason=joined(*reasons, no_prediction, no_pin, experiment.reading),
        cause=explain.cause(result),
        equations=experiment_latex(experiment),
        tables={"Outcomes": histogram.outcome_table(key, result, prediction)},
        facts=facts | (_sharpness_facts(history) if show.curvature else {}),
        result=result,
        key=key,
        schedules=timelines.schedules_scene(experiment),
        first_run=int(trails.runs[0]) if trails.runs.size else 0,
    )


def _script(experiment: Experiment, with_prediction: bool) -> str:
    lines = [
        "result = sgdviz.simulate(experiment)",
        "print(result.outcomes.to_string())",
        "figure = sgdviz.plot(result)  # figure.show() opens it in a browser.",
    ]
    if with_prediction:
        lines.append("print(sgdviz.predict(experiment).outcomes.to_string())")
    return script(f"experiment = {source(experiment)}", "\n".join(lines))


def files(seen: Exploration) -> Files:
    experiment, predicted = seen.result.experiment, "Predicted" in seen.tables["Outcomes"].header
    return run_files({"": experiment}) | {
        "Python script": script_file(_script, experiment, predicted)
    }
