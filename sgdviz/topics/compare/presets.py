"""Links that make a point, by title. Compare opens on the first."""

from sgdviz.interface.page import Preset

PRESETS = {
    "Hassoun's Figure 8.1.3": Preset(
        "cost=hassoun&beta=50&vs2.beta=200",
        "The same noise at two sizes: the quiet run stops at 0.092, the loud one reaches 0.223.",
    ),
    "A race down a ravine": Preset(
        "cost=ravine&p.k=60&rate=0.03&steps=150&vs2.optimizer=momentum&vs2.momentum=0.7"
        "&vs2.rate=0.03&vs3.optimizer=adam&vs3.rate=0.2",
        "Plain descent zigzags; momentum gathers speed along the floor; Adam evens out the slopes.",
    ),
    "Constant or decaying rate": Preset(
        "cost=bowl-examples&rate=0.2&steps=1000&vs2.schedule=power&vs2.t0=10",
        "Each step sees one example. A constant rate hovers for ever; a decaying one closes in.",
    ),
}
