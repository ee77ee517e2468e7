"""The path of any one run. Only the first runs' frames are kept, so others are run again."""

from dataclasses import dataclass

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.jobs import Job, portion, remembered
from sgdviz.engine.recording import Recorder, record
from sgdviz.learning.examples import Examples
from sgdviz.learning.settings import Training
from sgdviz.learning.train import (
    Trained,
    blank_overflows,
    learned,
    learning_loop,
    run_groups,
    starting,
)


@dataclass(frozen=True, eq=False)
class Watched:
    """One run of a training."""

    trained: Trained
    run: int
    #: (frame, weight), at `trained.steps`.
    path: Floats


@remembered
def _replaying(training: Training, examples: Examples, run: int) -> Job[Floats]:
    trained = yield from learned(training, examples)
    # Alone, the run would be summed in another order, and a chaotic run magnifies the last bit.
    group = next(runs for runs in run_groups(training, trained.model) if run <= runs[-1])
    start = yield from starting(training, trained.model, group)
    loop = (w[:, group == run] for w in learning_loop(training, trained.model, group, start))
    recorder = Recorder(trained.steps)
    yield from record(loop, training.steps, [recorder])
    blank_overflows(recorder.positions, examples)
    path = recorder.positions[..., 0]
    if np.isnan(trained.costs[run]):
        path[-1] = np.nan
    return path


def watching(trained: Trained, run: int) -> Job[Watched]:
    if run < trained.frames.shape[2]:
        return Watched(trained, run, trained.frames[..., run])
    path = yield from portion(_replaying(trained.training, trained.examples, run), 1, 1)
    return Watched(trained, run, path)
