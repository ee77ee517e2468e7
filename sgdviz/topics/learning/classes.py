"""Each class's one colour."""

from sgdviz.drawing.palette import COLOURS
from sgdviz.drawing.scene import LegendEntry
from sgdviz.learning.examples import Examples


def class_legend(examples: Examples) -> list[LegendEntry]:
    """Every class is listed. Those beyond the palette share a colour, and so an entry."""
    names = [name[:20] for name in examples.classes]
    sharing = (names[first :: len(COLOURS)] for first in range(len(names)))
    return [
        LegendEntry(", ".join(own), colour, "●")
        for own, colour in zip(sharing, COLOURS, strict=False)
    ]
