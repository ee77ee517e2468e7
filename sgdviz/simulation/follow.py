"""One run, with each step split into what the slope, the noise and the optimiser made of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.jobs import Job, remembered
from sgdviz.engine.optimizers import Optimizer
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
    #: −ε times the estimate's error: injected noise, and the choice of examples.
    noise_part: Floats
    #: The rest, such as momentum's or Adam's scaling; None for plain SGD, which adds nothing.
    optimizer_part: Floats | None


@remembered
def following(experiment: Experiment, run: int) -> Job[Followed]:
    optimizer = experiment.make_optimizer()
    steps = spaced_steps(experiment.steps, MOST_STEPS + 1)
    rows = {step: row for row, step in enumerate(steps.tolist())}
    parts = np.zeros((3, len(steps), experiment.dimensions))

    def step(h: Floats, rate: Any, watched: tuple[Floats, int, Any]) -> tuple[Floats, Any]:
        w, t, state = watched
        change, next_state = optimizer.step(h, rate, state)
        if t in rows:
            slope = experiment.function.gradient(w)
            moves = np.stack([-rate * slope, rate * (slope - h), rate * h - change])
            parts[:, rows[t]] = moves[..., 0]
        return change, (w, t + 1, next_state)

    # The loop updates w in place, so the state can carry it along.
    watching = Optimizer(lambda w: (w, 0, optimizer.init(w)), step)
    recorder = Recorder(steps)
    yield from record(loop(experiment, np.array([run]), watching), experiment.steps, [recorder])
    positions = without_diverged(recorder.positions, experiment.landscape.view)[..., 0]
    rest = None if experiment.is_plain_sgd else parts[2]
    return Followed(run, steps, positions, parts[0], parts[1], rest)
