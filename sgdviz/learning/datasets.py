"""The data sets. A generator turns uniform numbers into examples, so it can go on for ever."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from sgdviz.common.arrays import Floats
from sgdviz.learning.examples import Examples
from sgdviz.learning.parts import parts

#: Takes uniforms (…) and standard normals (dimensions + 1, …); gives inputs and labels.
Generator = Callable[[Floats, Floats], tuple[Floats, Floats]]

PENGUINS_CREDIT = (
    "Palmer penguins (CC0): Horst, Hill & Gorman (2020), doi:10.5281/zenodo.3960218; data from "
    "Gorman, Williams & Fraser (2014) and Palmer Station Antarctica LTER."
)


def _clouds(centres: list[tuple[float, float]], spread: float) -> Generator:
    def generate(u: Floats, z: Floats) -> tuple[Floats, Floats]:
        labels = np.floor(u * len(centres))
        return np.transpose(centres)[:, labels.astype(int)] + spread * z[:2], labels

    return generate


def _moons(u: Floats, z: Floats) -> tuple[Floats, Floats]:
    labels, along = np.divmod(2 * u, 1)
    arc = np.stack([np.cos(np.pi * along) - 0.5, np.sin(np.pi * along) - 0.25])
    return 1.3 * (1 - 2 * labels) * arc + 0.13 * z[:2], labels


def _circles(u: Floats, z: Floats) -> tuple[Floats, Floats]:
    labels, along = np.divmod(2 * u, 1)
    ring = np.stack([np.cos(2 * np.pi * along), np.sin(2 * np.pi * along)])
    return (1.6 - labels) * ring + 0.14 * z[:2], labels


def _line(u: Floats, z: Floats) -> tuple[Floats, Floats]:
    x = 3 * u - 1  # Off centre, so that slope and bias interact.
    return x[None], 1.5 * x + 1 + 0.6 * z[0]


def _wave(u: Floats, z: Floats) -> tuple[Floats, Floats]:
    x = 4 * u - 2
    return x[None], 0.8 * np.sin(2.5 * x) + 0.08 * z[0]


def _plane(u: Floats, z: Floats) -> tuple[Floats, Floats]:
    return z[:-1], z[:-1].sum(axis=0) + 0.5 * z[-1]


@dataclass(frozen=True)
class DataSet:
    label: str
    #: The settings of `Training` that it has.
    fields: tuple[str, ...] = ()
    generator: Generator | None = None
    #: Empty where the label is a number, or is not known until a table is read.
    classes: tuple[str, ...] = ()
    defaults: Mapping[str, Any] = field(default_factory=dict)


_DRAWN = ("rows", "sample")
_COLUMNS = ("features", "label", "task", "positive", "standardise")
_TWO = ("A", "B")
_BLOBS = [(-1.9, 1.1), (-0.7, 1.6), (1.7, 1.0), (0.2, -1.4)]

DATA_SETS = {
    "line": DataSet("A noisy line", _DRAWN, _line),
    "apart": DataSet("Separate classes", _DRAWN, _clouds([(-1, -0.3), (1, 0.9)], 0.33), _TWO),
    "overlap": DataSet(
        "Overlapping classes", _DRAWN, _clouds([(-0.7, -0.4), (0.7, 0.5)], 0.65), _TWO
    ),
    "blobs": DataSet("Four blobs", _DRAWN, _clouds(_BLOBS, 0.27), tuple("ABCD")),
    "moons": DataSet("Two moons", _DRAWN, _moons, _TWO),
    "circles": DataSet("Two circles", _DRAWN, _circles, _TWO),
    "wave": DataSet("A noisy wave", _DRAWN, _wave, defaults={"rows": 40}),
    "plane": DataSet("A noisy plane", (*_DRAWN, "dimensions"), _plane, defaults={"dimensions": 5}),
    "xor": DataSet("XOR", classes=("same", "different")),
    "parity": DataSet("Parity", ("dimensions",), None, ("even", "odd"), {"dimensions": 3}),
    "penguins": DataSet(
        "Palmer penguins",
        _COLUMNS,
        defaults={"features": "flipper_length_mm,bill_length_mm", "label": "species"},
    ),
    "file": DataSet("Your own table", ("file", "decimal", *_COLUMNS)),
}


def uniforms_needed(dimensions: int) -> int:
    return 2 * dimensions + 3


def generate(name: str, uniforms: Floats) -> tuple[Floats, Floats]:
    """Examples from uniforms laid out as (`uniforms_needed`, …), by way of Box and Muller."""
    generator = DATA_SETS[name].generator
    assert generator
    normals = np.sqrt(-2 * np.log1p(-uniforms[1::2])) * np.cos(2 * np.pi * uniforms[2::2])
    return generator(uniforms[0], normals)


def _bytes_of(examples: Examples) -> int:
    """At least a megabyte, which bounds the number of sets that are kept."""
    return max(examples.inputs.nbytes + examples.labels.nbytes, 2**20)


@cached(LRUCache(100 * 2**20, _bytes_of), lock=threading.Lock())
def made(name: str, rows: int, dimensions: int, seed: int) -> Examples:
    """A set that is no table. More rows extend the same sample."""
    if DATA_SETS[name].generator:
        random, each = np.random.default_rng(seed).random, uniforms_needed(dimensions)
        sizes = (part.stop - part.start for part in parts(rows, each))
        drawn = [generate(name, random((size, each)).T) for size in sizes]
        inputs = np.hstack([np.ascontiguousarray(part) for part, _ in drawn])
        labels = np.hstack([part for _, part in drawn])
    else:
        bits = (np.arange(2**dimensions) >> np.arange(dimensions)[:, None]) & 1
        inputs, labels = 2.0 * bits - 1, bits.sum(axis=0) % 2.0
    count, classes = len(inputs), DATA_SETS[name].classes
    return Examples(
        inputs=inputs,
        labels=labels,
        features=("x",) if count == 1 else tuple(f"x{n + 1}" for n in range(count)),
        label="class" if classes else "y",
        classes=classes,
        centre=np.zeros(count + 1),
        scale=np.ones(count + 1),
    )
