"""The examples, before anything has learned from them."""

import numpy as np

from sgdviz.drawing import axes
from sgdviz.drawing.layers import Dots
from sgdviz.drawing.palette import COLOURS
from sgdviz.drawing.scene import Panel
from sgdviz.learning.examples import Examples
from sgdviz.topics.learning.classes import class_legend
from sgdviz.topics.learning.data_space import DOTS


def examples_panel(whole: Examples) -> Panel:
    """The first feature against a number that is to be predicted, or else against the second."""
    examples = whole.sample(DOTS)
    x, features = examples.in_units(examples.inputs[0], 0), examples.features
    if examples.label and not examples.classes:
        y, up, drawn = examples.in_units(examples.labels, -1), examples.label, 1
    elif len(features) > 1:
        y, up, drawn = examples.in_units(examples.inputs[1], 1), features[1], 2
    else:
        y, up, drawn = np.arange(1.0, len(x) + 1), "example", 1
    group = examples.labels.astype(int) % len(COLOURS) if examples.classes else None
    dots = Dots(x=x, y=y, colours=COLOURS, group=group, size=7 if len(x) <= 16 else 4, outline=True)
    some = f" ({drawn} of {len(features)} features)" if drawn < len(features) else ""
    return Panel(
        name="examples",
        title=f"Examples{some}",
        summary=f"{whole.rows:,} examples, with {features[0]} across and {up} upwards.",
        layout=axes.layout(
            axes.axis(features[0], axes.padded_span(x), showgrid=False),
            axes.axis(up, axes.padded_span(y), showgrid=False),
        ),
        layers=[dots],
        legend=class_legend(examples),
    )
