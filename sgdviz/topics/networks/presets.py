"""Links that make a point, by title. Networks opens on the first."""

from sgdviz.interface.page import Preset

PRESETS = {
    "XOR: noise against restarts": Preset("model=mlp&beta=0.1&decay=0.003"),
    "XOR without weight decay": Preset("model=mlp&beta=0.1"),
    "Parity of three bits": Preset("model=mlp&data=parity&k=2&beta=0.1&decay=0.001"),
    "Two moons": Preset("model=mlp&data=moons&k=3&beta=0.1"),
    "Bumps on two circles": Preset("model=rbf&beta=0.1"),
    "A curve from sigmoids": Preset("model=mlp&data=wave&beta=0.1"),
    "A curve from bumps": Preset("model=rbf&data=wave&beta=0.1"),
    "Weights that grow for ever": Preset(
        "model=mlp&k=3&rate=1&steps=6000&runs=25&decay=0.001&twist=0.05&page.view=saturation"
    ),
}
