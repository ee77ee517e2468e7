"""Trainings side by side. Each `*_variants` function names those of one study."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job, portion, remembered
from sgdviz.engine.rule import MAX_STEPS
from sgdviz.learning.catalogue import MODELS, NETWORKS
from sgdviz.learning.datasets import DATA_SETS
from sgdviz.learning.examples import Examples
from sgdviz.learning.linear import Adaline
from sgdviz.learning.settings import Training
from sgdviz.learning.train import Trained, costing, learned

Variants = dict[str, Training]
#: Costs along the way are taken on at most so many rows and runs.
CURVE_ROWS, CURVE_RUNS = 4000, 50
#: The parts of the first excess cost at which the redundancy experiment stops the clock.
ACCURACIES = {"rough": 1e-2, "fine": 1e-5}
_MOST_SINGLE_STEPS = 24_000
_PLAIN = {"optimizer": "sgd", "schedule": "constant", "warmup": 0, "beta": 0}


@dataclass(frozen=True, eq=False)
class Course:
    """A training, and the cost of its first runs at each frame, as (frame, run)."""

    trained: Trained
    costs: Floats
    #: Whether the least possible cost has been taken off.
    is_excess: bool = False

    @property
    def gradients(self) -> Ints:
        """How many single-example gradients each frame has taken."""
        if (method := self.trained.training.method).needs:
            message = f"This view counts one gradient an example, and {method.label} takes more; "
            raise InputError("optimizer", message + "choose another optimiser or view.")
        return self.trained.steps * self.trained.training.examples_per_step(self.trained.examples)

    @property
    def medians(self) -> Floats:
        return np.asarray(quantiles(self.costs)[1])

    @property
    def end(self) -> float:
        """The median at the last frame; infinite if most runs diverged."""
        return median(self.costs[-1])

    @property
    def work(self) -> int:
        """The single-example gradients of a whole run."""
        return int(self.gradients[-1])

    @property
    def pass_size(self) -> int:
        """The single-example gradients of one pass over the set."""
        return self.trained.examples.rows * self.trained.training.copies


def quantiles(values: Floats) -> Floats:
    """10%, 50% and 90% along the last axis. A run that diverged counts as highest."""
    known = np.where(np.isnan(values), np.inf, values)
    return np.asarray(np.quantile(known, [0.1, 0.5, 0.9], axis=-1, method="lower"))


def median(values: Floats) -> float:
    return float(quantiles(values)[1])


@remembered
def coursing(
    training: Training, examples: Examples, judge: Examples | None = None, excess: bool = False
) -> Job[Course]:
    """`judge` holds other examples to take the cost on. Only Adaline's `excess` is known."""
    trained = yield from portion(learned(training, examples), 0, 0.8)
    model, frames = trained.model, trained.frames[..., :CURVE_RUNS]
    if excess and isinstance(model, Adaline):
        gaps = frames - model.solution()
        gaps = gaps.reshape(len(frames), len(model.outputs), -1, frames.shape[2])
        return Course(trained, (gaps * (model.moments() @ gaps)).sum(axis=(1, 2)), True)
    sample = (judge or examples).sample(CURVE_ROWS)
    return Course(trained, (yield from portion(costing(model, sample, frames), 0.8, 1)))


def courses(variants: Variants, examples: Examples, excess: bool = False) -> Job[dict[str, Course]]:
    found = {}
    for count, (name, variant) in enumerate(variants.items()):
        job = coursing(variant, examples, None, excess)
        found[name] = yield from portion(job, count / len(variants), (count + 1) / len(variants))
    return found


def _drawing(training: Training) -> Training:
    """The training, made to draw from its finite set."""
    draws = training.sampling not in ("total", "fresh")
    return training if draws else training.replace(sampling="replacement")


def batch_variants(training: Training, examples: Examples, size: int) -> Variants:
    """All compute as many example gradients as `training` has steps, as near as steps allow."""
    single = _drawing(training).replace(batch=1)
    sweeps = max(training.steps // (examples.rows * training.copies), 1)
    gain = "matrix" if training.gain == "matrix" else "scalar"
    return {
        "single example": single,
        "mini-batch": _lasting(single, training.steps // size, batch=size),
        "full batch": single.replace(sampling="total", steps=sweeps, gain=gain, **_PLAIN),
    }


def _at_best_rate(training: Training, examples: Examples, rates: Floats) -> Job[Training]:
    """A rate that suits single examples would be unfair to a quieter gradient."""
    if not training.applies("rate"):
        return training
    ends = []
    for rate in rates.tolist():
        trial = training.replace(rate=rate, runs=min(training.runs, 9))
        trained = yield from portion(learned(trial, examples), 0, 0)
        by_errors = training.kind.ranked_by_errors and trained.error_rates is not None
        ends.append(median(np.asarray(trained.error_rates if by_errors else trained.costs)))
    return training.replace(rate=float(rates[np.argmin(ends)]))


def with_best_batch_rates(variants: Variants, examples: Examples) -> Job[Variants]:
    """`batch_variants`, with a rate of their own for the mini-batch and the full batch."""
    tuned = dict(variants)
    ladders = {
        "mini-batch": np.minimum(variants["single example"].rate * 2.0 ** np.arange(5), 1e6),
        "full batch": 2.0 ** np.arange(-10, 4),
    }
    for name, rates in ladders.items():
        tuned[name] = yield from _at_best_rate(variants[name], examples, rates)
    return tuned


def order_variants(training: Training) -> Variants:
    return {
        "replacement": training.replace(sampling="replacement"),
        "reshuffled epochs": training.replace(sampling="epochs"),
    }


def gain_variants(training: Training) -> Variants:
    if len(training.kind.gains) == 1:
        message = f"{training.kind.label} has only a scalar gain; pick a linear model or k-means."
        raise InputError("model", message)
    titles = {"scalar": "scalar gain", "matrix": "matrix gain", "macqueen": "MacQueen's rate"}
    return {titles[gain]: training.replace(gain=gain) for gain in training.kind.gains}


def redundancy_variants(training: Training, examples: Examples) -> Variants:
    """Drawing from K copies is drawing from one, so one stochastic training serves every K."""
    model = training.make_model(examples)
    if not isinstance(model, Adaline):
        raise InputError("model", "This experiment needs the exact least cost; pick Adaline.")
    curvatures = 2 * np.linalg.eigvalsh(model.moments())
    low, high = curvatures[curvatures >= 1e-12 * curvatures[-1]][[0, -1]] + 1e-6
    shrinking = max((high - low) / (high + low), 0.1) ** 2  # Of the excess, at the best rate.
    steps = min(math.log(ACCURACIES["fine"]) / min(math.log(shrinking), -1e-9) + 2, 500)
    best = {"rate": 2 / (low + high), "steps": int(steps), "runs": 1, "gain": "scalar"}
    total = training.replace(sampling="total", **best, **_PLAIN)
    counts = sorted({1, round(training.copies**0.5), training.copies})
    totals = {f"full batch (K = {count:,})": total.replace(copies=count) for count in counts}
    return {"stochastic (any K)": training.replace(sampling="replacement")} | totals


def gradients_needed(course: Course, accuracy: float) -> float:
    """Until the median excess cost first falls to this part of its first value; else infinity."""
    reached = course.gradients[course.medians <= accuracy * course.medians[0]]
    return float(reached[0]) if reached.size else math.inf


def overfitting_variants(training: Training) -> Variants:
    if not DATA_SETS[training.data].generator:
        raise InputError(
            "data", "Fresh examples need a generator; pick data such as a noisy plane."
        )
    finite = _drawing(training)
    return {"finite set": finite, "fresh examples": finite.replace(sampling="fresh")}


def family_variants(training: Training, examples: Examples) -> Variants:
    """Four losses under one rule, on the same examples in the same order."""
    if not examples.classes:
        raise InputError("data", "These four need classes; pick Adaline, and data with classes.")
    shared = training.replace(gain="scalar")
    sizes: Mapping[str, int] = {"kmeans": min(len(examples.classes), examples.rows), "lvq2": 1}
    return {
        MODELS[name].label: shared.replace(model=name, k=sizes.get(name, 1))
        for name in ("adaline", "perceptron", "kmeans", "lvq2")
    }


def _check_network(training: Training) -> None:
    if training.model not in NETWORKS:
        raise InputError("model", f"model must be {' or '.join(NETWORKS)} on the Networks page.")


def _lasting(training: Training, steps: int, **changes: object) -> Training:
    """With another number of steps, and any cosine stretched to match."""
    steps = max(steps, 1)
    if training.schedule == "cosine":
        period = training.values()["period"] * steps // training.steps
        changes["period"] = min(max(period, 1), MAX_STEPS)
    return training.replace(steps=steps, **changes)


def method_variants(
    training: Training, examples: Examples, slower: float, restarts: int
) -> Variants:
    """All get the batch's work, except that a long wait for single examples is cut short."""
    _check_network(training)
    plain = training.replace(beta=0, output_beta=0)
    work = training.steps * training.examples_per_step(examples)
    steps = min(work, max(training.steps, _MOST_SINGLE_STEPS))
    return {
        "batch": plain,
        "incremental": _lasting(
            plain, steps, sampling="replacement", batch=1, rate=training.rate * slower
        ),
        "langevin": training,
        "restarts": _lasting(plain, training.steps // restarts, runs=training.runs * restarts),
    }


def saturation_variants(training: Training, examples: Examples) -> Variants:
    """A cure takes its size from `training`, or a usual one where that has none."""
    _check_network(training)
    if not examples.classes:
        raise InputError("data", "Only an output for classes saturates; pick data with classes.")
    plain = training.replace(decay=0, twist=0, target=1)
    return {
        "none": plain,
        "decay": plain.replace(decay=training.decay or 0.001),
        "twist": plain.replace(twist=training.twist or 0.05),
        "target": plain.replace(target=training.target if training.target < 1 else 0.9),
    }
