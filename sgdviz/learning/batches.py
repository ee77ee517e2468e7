"""Which examples each step sees. What a run draws depends on the seed and its number alone."""

import itertools
from collections.abc import Iterator

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.engine.randomness import Purpose, Stream
from sgdviz.learning.datasets import generate, uniforms_needed
from sgdviz.learning.model import Model
from sgdviz.learning.parts import AT_ONCE
from sgdviz.learning.settings import Training

_DRAWS_AT_ONCE = 128


def _epochs(seed: int, runs: Ints, rows: int, count: int) -> Iterator[Ints]:
    """Blocks of `count` rows for each run, from one shuffle of the set after another."""
    generators = [np.random.default_rng([seed, Purpose.EXAMPLES, run]) for run in runs.tolist()]
    decks = np.tile(np.arange(rows, dtype=np.int32), (1 + 4 * count // rows, 1))
    waiting = np.empty((0, len(runs)), np.int32)
    while True:
        if len(waiting) < count:
            dealt = np.stack([each.permuted(decks, axis=1).ravel() for each in generators])
            waiting = np.concatenate([waiting, dealt.T])
        yield waiting[:count]
        waiting = waiting[count:]


def _blocks(training: Training, model: Model, runs: Ints, count: int) -> Iterator[Floats]:
    """The next `count` examples of each run, as (column, example, run)."""
    examples, stream = model.examples, Stream(training.seed, Purpose.EXAMPLES, runs)
    if training.sampling == "fresh":
        while True:
            uniforms = stream.uniform(count * uniforms_needed(training.dimensions))
            uniforms = uniforms.reshape(count, -1, len(runs)).swapaxes(0, 1)
            yield model.columns(*generate(training.data, uniforms))
    rows = examples.rows * training.copies
    orders = {
        "replacement": (stream.integers(count, rows) for _ in itertools.count()),
        "epochs": _epochs(training.seed, runs, rows, count),
        "ordered": (np.arange(n, n + count)[:, None] % rows for n in itertools.count(0, count)),
    }
    for order in orders[training.sampling]:
        drawn = order // training.copies
        yield model.columns(examples.inputs.take(drawn, axis=1), examples.labels.take(drawn))


def batches(training: Training, model: Model, runs: Ints) -> Iterator[Floats]:
    """Each step's `Model.columns`, as (column, example, run), for a training that draws."""
    size, numbers = training.batch, (model.inputs + len(model.outputs)) * len(runs)
    count = size * max(min(_DRAWS_AT_ONCE, AT_ONCE // numbers) // size, 1)
    for block in _blocks(training, model, runs, count):
        for first in range(0, count, size):
            yield block[:, first : first + size]
