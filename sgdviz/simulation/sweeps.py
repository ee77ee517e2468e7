"""One experiment at many settings. The cells of a sweep run side by side in the one loop."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

import numpy as np

from sgdviz.common.arrays import Columns, Floats, Ints, aligned
from sgdviz.common.errors import InputError, quoted
from sgdviz.common.intervals import wilson
from sgdviz.common.jobs import Job, finish, portion
from sgdviz.engine.loop import Descent
from sgdviz.engine.noise import injected_noise, normals
from sgdviz.engine.recording import Recorder, record
from sgdviz.engine.schedules import SCHEDULES
from sgdviz.landscapes.landscape import Landscape
from sgdviz.settings.knobs import Number
from sgdviz.simulation import outcomes
from sgdviz.simulation.experiment import PARAMETER, Experiment
from sgdviz.simulation.runs import PRECISIONS, LandscapeProblem, chunks, starts
from sgdviz.simulation.speed import SpeedOptions, Stopwatch, excess_cost, median

if TYPE_CHECKING:
    import pandas as pd

MAX_CELLS = 10_000
#: What is measured in each cell.
_MEASURES = ("success", "low", "high", "settled", "settling_steps", "outside", "diverged")
#: These take the cost at every step, so they are measured only when a tolerance is given.
_TIMED = ("steps_to", "evaluations_to")
SCORE = np.dtype([(name, float) for name in (*_MEASURES, "excess", *_TIMED, "is_random")])
Scores = np.ndarray[Any, np.dtype[np.void]]

_NOISE_KEYS = ("beta", "alpha")
_RATE_KEYS = ("rate", "warmup", *{name for kind in SCHEDULES.values() for name in kind.knobs})
#: Cells that differ only in these share a loop. The rest change the gradient or the loop itself.
SHARING_KEYS = {"start", *_NOISE_KEYS, *_RATE_KEYS}
_BATCH_NUMBERS = 2**14
_BATCH_CELLS = 256
_RATES_AHEAD = 256
_CHECKS = 120
_JUDGED_AT_ONCE = 2048


def numeric_settings(experiment: Experiment) -> list[str]:
    """The link keys that a sweep can vary."""
    keys = [key for key in experiment.pairs() if isinstance(experiment.knob(key), Number)]
    return [*keys, "start"] if experiment.dimensions == 1 else keys


def cell_at(experiment: Experiment, values: Mapping[str, Any]) -> Experiment:
    """The experiment with these link keys changed."""
    fields = {key: value for key, value in values.items() if not key.startswith(PARAMETER)}
    parameters = {key.removeprefix(PARAMETER): values[key] for key in values.keys() - fields}
    return experiment.replace(**fields, parameters=parameters)


def batches(cells: Sequence[Experiment]) -> list[list[int]]:
    """The cells' numbers, in groups that share a loop and fit the processor's cache."""
    alike: dict[object, list[int]] = {}
    for index, cell in enumerate(cells):
        shared = tuple(item for item in cell.flat_values().items() if item[0] not in SHARING_KEYS)
        alike.setdefault(shared, []).append(index)
    groups = []
    for members in alike.values():
        first = cells[members[0]]
        most = min(max(_BATCH_NUMBERS // (first.runs * first.dimensions), 1), _BATCH_CELLS)
        parts = np.array_split(members, math.ceil(len(members) / most))
        groups += [part.tolist() for part in parts]
    return groups


def _by_cell(
    cells: Sequence[Experiment], schedule: Callable[..., Floats], keys: Sequence[str]
) -> Callable[[Floats], Floats]:
    """The cells' schedules as (step, 1, cell, 1), or (step, 1, 1, 1) where they are all one."""
    names = [tuple(getattr(cell, key) for key in keys) for cell in cells]
    distinct = cells[:1] if len(set(names)) == 1 else cells
    return lambda t: np.stack([schedule(cell, t) for cell in distinct], axis=1)[:, None, :, None]


def _loop(cells: Sequence[Experiment], runs: Ints) -> Descent:
    """Positions as (dimension, cell, run): for each cell, the very numbers of `runs.loop`."""
    first = cells[0]
    dtype, rate = PRECISIONS[first.precision], _by_cell(cells, Experiment.rates, _RATE_KEYS)
    rates = itertools.chain.from_iterable(
        rate(np.arange(t, min(t + _RATES_AHEAD, first.steps), dtype=float)).astype(dtype)
        for t in range(0, first.steps, _RATES_AHEAD)
    )
    amplitude = _by_cell(cells, Experiment.amplitudes, _NOISE_KEYS)
    w = aligned((first.dimensions, len(cells), len(runs)))
    return first.descent(
        np.stack([starts(cell, runs) for cell in cells], axis=1, out=w),
        LandscapeProblem(first, runs, (len(cells),)),
        rates,
        injected_noise(amplitude, normals(first.seed, runs, first.dimensions)),
    )


def _checkpoints(steps: int) -> Ints:
    """The steps at which runs are checked for rest: evenly spaced in log t, and the last ten."""
    spaced = np.rint(np.geomspace(1, steps + 1, _CHECKS)).astype(int) - 1
    return np.union1d(spaced, outcomes.final_steps(steps))


def _judge(landscape: Landscape, positions: Floats) -> Job[Ints]:
    """Each run's outcome and the checkpoint from which it is at rest (one past the last: never)."""
    ended = yield from outcomes.classifying(landscape, positions[-1])
    at_rest = yield from outcomes.have_settled(
        landscape, positions[-outcomes.SETTLED_STEPS :], ended
    )
    since = np.full(len(ended), len(positions))
    if at_rest.any():
        history = positions.compress(at_rest, axis=-1)
        homes = yield from landscape.resting(history[-1], ended[at_rest])
        near = landscape.view.length(history - homes) <= outcomes.SETTLED_WITHIN
        since[at_rest] -= np.logical_and.accumulate(near[::-1]).sum(axis=0)
    return np.stack([ended, since])


def _scoring_batch(cells: Sequence[Experiment], tolerance: float | None) -> Job[Scores]:
    first, total = cells[0], cells[0].runs
    landscape, at = (yield from first.surveying()), _checkpoints(first.steps)
    counts = np.zeros((len(cells), outcomes.outcome_count(landscape)), int)
    rests = np.zeros((len(cells), len(at) + 1), int)
    scores, arrivals = np.full(len(cells), np.nan, SCORE), []
    excess = np.full(len(cells), 0 if landscape.is_global.any() else np.nan, float)
    for runs in chunks(first):
        recorder, done, descent = Recorder(at), (runs[-1] + 1) / total, _loop(cells, runs)
        watch = None if tolerance is None else Stopwatch(descent, landscape, tolerance)
        yield from portion(record(watch or descent, first.steps, [recorder]), runs[0] / total, done)
        if watch:
            arrivals.append([watch.steps, watch.evaluations])
        if landscape.is_global.any():
            costs = landscape.cost.value(recorder.positions[-1])
            excess += excess_cost(landscape, costs).sum(axis=-1)
        positions = recorder.positions.reshape(len(at), first.dimensions, -1)
        for low in range(0, positions.shape[-1], _JUDGED_AT_ONCE):
            ended, since = yield from portion(
                _judge(landscape, positions[..., low : low + _JUDGED_AT_ONCE]), done, done
            )
            cell = (low + np.arange(len(ended))) // len(runs)
            np.add.at(counts, (cell, ended), 1)
            np.add.at(rests, (cell, since), 1)
            yield done

    scores["excess"] = excess / total
    if arrivals:
        scores["steps_to"], scores["evaluations_to"] = median(np.concatenate(arrivals, axis=-1))
    won = counts[:, np.flatnonzero(landscape.is_global)].sum(axis=1)
    scores["success"] = won / total
    scores["low"], scores["high"] = wilson(won, total)
    scores["is_random"] = [cell.is_random for cell in cells]
    scores["settled"] = (total - rests[:, -1]) / total
    half_at_rest = (2 * rests.cumsum(axis=1) >= total).argmax(axis=1)
    scores["settling_steps"] = np.append(at, np.nan)[half_at_rest]
    for kind in ("outside", "diverged"):
        scores[kind] = counts[:, outcomes.miss(landscape, kind)] / total
    return scores


def _score_batch(tolerance: float | None, cells: Sequence[Experiment]) -> Scores:
    return finish(_scoring_batch(cells, tolerance))


def measured(scores: Scores, tolerance: float | None) -> Columns:
    return {name: scores[name] for name in (*_MEASURES, "excess", *(_TIMED if tolerance else ()))}


def scoring(cells: Sequence[Experiment], tolerance: float | None = None) -> Job[Scores]:
    """A `SCORE` for each cell."""
    scores, done = np.empty(len(cells), SCORE), 0.0
    for batch in batches(cells):
        share = len(batch) / len(cells)
        job = _scoring_batch([cells[index] for index in batch], tolerance)
        scores[batch] = yield from portion(job, done, done + share)
        done += share
    return scores


def _scoring_apart(
    cells: Sequence[Experiment], tolerance: float | None, executor: Executor
) -> Job[Scores]:
    groups, scores = batches(cells), np.empty(len(cells), SCORE)
    tasks = [[cells[index] for index in group] for group in groups]
    results = executor.map(functools.partial(_score_batch, tolerance), tasks)
    for done, (group, result) in enumerate(zip(groups, results, strict=True), 1):
        scores[group] = result
        yield done / len(groups)
    return scores


def _link_key(experiment: Experiment, name: str) -> str:
    key = PARAMETER + name if name in experiment.parameters else name
    if key not in (known := numeric_settings(experiment)):
        message = f"{quoted(name)} is not a numeric setting of this experiment; sweep one of "
        raise InputError(name, message + ", ".join(known) + ".")
    return key


def _numbers(name: str, values: Iterable[float]) -> list[float]:
    try:
        numbers = [float(value) for value in itertools.islice(values, MAX_CELLS + 1)]
    except (TypeError, ValueError, OverflowError):
        numbers = []
    if not numbers or isinstance(values, str | bytes):
        raise InputError(name, f"{name} must be a list of numbers to try, such as [1, 2, 4].")
    return numbers


def sweep(
    experiment: Experiment,
    *,
    tolerance: float | None = None,
    executor: Executor | None = None,
    **settings: Iterable[float],
) -> "pd.DataFrame":
    """Run the experiment at every combination of the settings' values; one row for each.

    A setting is any numeric field, or a formula's parameter by its letter. Each row is what
    `simulate` gives for that cell, on the same noise, with or without an `executor`. With a
    `tolerance`, each row also has the median steps and evaluations until C − C* stays within it.

    >>> well = Experiment(cost="double-well", beta=0, runs=10)
    >>> sweep(well, a=[-0.3, 0.3]).success.tolist()
    [1.0, 0.0]
    """
    import pandas as pd  # Late, as the app does without it.

    from sgdviz.simulation.sweep_frame import Sweep

    if not settings:
        raise InputError("sweep", "sweep needs a setting to vary, such as beta=[50, 100, 200].")
    if tolerance is not None:
        tolerance = SpeedOptions(tolerance=tolerance).tolerance
    keys = [_link_key(experiment, name) for name in settings]
    if len(set(keys)) < len(keys):
        raise InputError("sweep", "sweep was given one parameter twice; keep one of its names.")
    lists = [_numbers(name, values) for name, values in settings.items()]
    if math.prod(map(len, lists)) > MAX_CELLS:
        raise InputError("sweep", f"A sweep may have {MAX_CELLS:,} cells; give fewer values.")
    rows = list(itertools.product(*lists))
    cells = [cell_at(experiment, dict(zip(keys, row, strict=True))) for row in rows]

    job = _scoring_apart(cells, tolerance, executor) if executor else scoring(cells, tolerance)
    scores = finish(job)
    knobs = dict(zip(settings, map(experiment.knob, keys), strict=True))
    whole = {name: int for name, knob in knobs.items() if isinstance(knob, Number) and knob.whole}
    table = pd.DataFrame(rows, columns=list(settings)).astype(whole)
    swept = Sweep(table.assign(**measured(scores, tolerance)))
    swept.experiment, swept.swept = experiment, dict(zip(settings, keys, strict=True))
    return swept
