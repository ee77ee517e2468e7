"""One run, with each step split into what the slope, the noise and the optimiser made of it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.jobs import Job, remembered
from sgdviz.engine.recording import Recorder, record, spaced_steps
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.runs import loop, without_diverged

MOST_STEPS = 4000


@dataclass(frozen=True, eq=False)
class Followed:
    """Arrays are (step, dimension). The parts add up to the move from that step to the next."""

    run: int
    steps: Ints
    positions: Floats
    #: −ε·∇C.
    gradient_part: Floats
    #: −ε times the estimate's error: injected noise, the choice of examples and any clipping.
    noise_part: Floats
    #: The rest, such as momentum's or Adam's scaling; None for plain SGD, which adds nothing.
    optimizer_part: Floats | None


@remembered
def following(experiment: Experiment, run: int) -> Job[Followed]:
    steps = spaced_steps(experiment.steps, MOST_STEPS + 1)
    rows = {step: row for row, step in enumerate(steps.tolist())}
    parts = np.zeros((3, len(steps), experiment.dimensions))
    # The parts are of the steps themselves, so it is the iterates that are followed.
    descent = loop(experiment.replace(average=False), np.array([run]))

    def splitting() -> Iterator[Floats]:
        before, now = descent.w.copy(), descent.now
        for w in descent:
            if now.t in rows:
                slope, estimate = experiment.function.gradient(before), now.gradient
                by_slope, by_noise = -now.rate * slope, now.rate * (slope - estimate)
                moves = [by_slope, by_noise, w - before - by_slope - by_noise]
                parts[:, rows[now.t]] = np.stack(moves)[..., 0]
            before = w.copy()
            yield w

    recorder = Recorder(steps)
    yield from record(splitting(), experiment.steps, [recorder])
    positions = without_diverged(recorder.positions, experiment.landscape.view)[..., 0]
    rest = None if experiment.replace(average=False, clip=0).is_plain_sgd else parts[2]
    return Followed(run, steps, positions, parts[0], parts[1], rest)
