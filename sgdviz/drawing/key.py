"""Gives each outcome its one colour and label, for the landscape, particles, bars and table."""

from typing import NamedTuple

import numpy as np

from sgdviz.common.arrays import Ints
from sgdviz.common.wording import letter
from sgdviz.drawing.palette import ALARM, COLOURS, GREY, INK, MUTED
from sgdviz.landscapes.landscape import Landscape
from sgdviz.simulation.outcomes import MISSES, miss

REST = "rest"
_MISS_COLOURS = {"other": MUTED, "outside": INK, "diverged": ALARM}


class Group(NamedTuple):
    """One bar, and one row of the table: a minimum, the rest of the minima, or a miss."""

    name: str
    colour: str
    outcomes: tuple[int, ...]
    #: The minimum's number, if the group is a single minimum.
    minimum: int | None = None


class ColourKey:
    def __init__(self, landscape: Landscape, counts: Ints) -> None:
        self.landscape = landscape
        minima = len(landscape.depths)
        # Thin counts all rank alike, so that colours do not flicker while a setting moves.
        visits = np.where(counts[:minima] >= 0.02 * counts.sum(), counts[:minima], 0)
        ranked = np.lexsort((np.arange(minima), -visits, ~landscape.is_global))
        # A rest of one may as well keep its name.
        named = minima if minima <= len(COLOURS) + 1 else len(COLOURS)
        shown = sorted(ranked[:named].tolist())
        spare = iter([*(colour for k, colour in enumerate(COLOURS) if k not in shown), GREY])
        self.groups = [
            Group(letter(k), COLOURS[k] if k < len(COLOURS) else next(spare), (k,), k)
            for k in shown
        ]
        if rest := tuple(sorted(ranked[named:].tolist())):
            self.groups.append(Group(REST, GREY, rest))
        for kind in MISSES:
            self.groups.append(Group(kind, _MISS_COLOURS[kind], (miss(landscape, kind),)))
        self.colours = [group.colour for group in self.groups]
        #: Each outcome's index into `groups` and `colours`.
        self.group_of = np.empty(len(counts), np.uint8)
        for index, group in enumerate(self.groups):
            self.group_of[list(group.outcomes)] = index

    def gather(self, by_outcome: np.ndarray) -> np.ndarray:
        """Sums (…, outcome) into (…, group)."""
        sums = [by_outcome[..., list(group.outcomes)].sum(axis=-1) for group in self.groups]
        return np.stack(sums, axis=-1)

    def label(self, group: Group) -> str:
        is_global = group.minimum is not None and self.landscape.is_global[group.minimum]
        return f"{group.name} ★" if is_global else group.name

    def outcomes_named(self, name: str) -> tuple[int, ...]:
        """The outcomes behind a group's name or any minimum's letter; none if it is unknown."""
        minima = {letter(k): (k,) for k in range(len(self.landscape.depths))}
        return (minima | {group.name: group.outcomes for group in self.groups}).get(name, ())
