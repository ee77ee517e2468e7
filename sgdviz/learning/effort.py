"""What a training really costs, for the app's limit on one request."""

from collections.abc import Collection

from sgdviz.common.errors import InputError
from sgdviz.common.work import DRAW
from sgdviz.engine.randomness import TILE
from sgdviz.learning.datasets import uniforms_needed
from sgdviz.learning.examples import Examples
from sgdviz.learning.settings import Training
from sgdviz.learning.studies import CURVE_ROWS, CURVE_RUNS
from sgdviz.learning.train import FRAMES, run_groups

#: In updates: one weight meeting one example.
_MEETING = 0.5
#: About how many points a picture of the data asks the model for, in each frame.
_POINTS_DRAWN = 3000
_MOST_WEIGHTS, _MOST_IN_ALL_RUNS, _MOST_SHUFFLED = 50_000, 30_000_000, 5_000_000


def whole_work(training: Training, examples: Examples) -> float:
    """The updates of its steps, its random numbers, its curves and its picture."""
    model = training.make_model(examples)
    weights, loops = len(model.names), len(run_groups(training, model))
    draws = weights if training.beta or training.output_beta else 0
    if training.sampling != "total":
        is_fresh = training.sampling == "fresh"
        draws += training.batch * (uniforms_needed(training.dimensions) if is_fresh else 1)
    curves = min(training.runs, CURVE_RUNS) * min(examples.rows, CURVE_ROWS)
    in_frames = min(training.steps, FRAMES) * (curves + _POINTS_DRAWN) * weights
    return (
        _MEETING * (training.work_on(examples) + in_frames)
        + training.work_of(0, loops)
        + DRAW * training.steps * draws * loops * TILE / 2
    )


def check_memory(trainings: Collection[Training], examples: Examples) -> None:
    """Refuses what would take more than a visitor's part of a shared server's memory."""
    weights = [len(each.make_model(examples).names) for each in trainings]
    in_all_runs = sum(each.runs * count for each, count in zip(trainings, weights, strict=True))
    copies = max((each.copies for each in trainings if each.sampling == "epochs"), default=0)
    for what, count, most in (
        ("weights", max(weights), _MOST_WEIGHTS),
        ("weights in all its runs", in_all_runs, _MOST_IN_ALL_RUNS),
        ("examples to shuffle", copies * examples.rows, _MOST_SHUFFLED),
    ):
        if count > most:
            message = f"That has {count:,} {what}, and the limit here is {most:,}; make it smaller."
            raise InputError("runs", message)
