"""Links that make a point, by title. Annealing opens on the first."""

from sgdviz.interface.page import Preset

_WELLS = "cost=double-well&"
_DEPTH = "page.topic=depth&"
PRESETS = {
    "Steady heat: Gibbs": Preset(_WELLS + "rate=0.02&beta=6.5&alpha=0&steps=2000"),
    "Cooling: runs fall behind": Preset(_WELLS + "rate=0.02&beta=11&alpha=0.001&steps=1500"),
    "Figure 2: the flow": Preset(
        "page.topic=flow&cost=himmelblau&start=random&beta=0&rate=0.0005&steps=150&runs=10000"
    ),
    "Stuck on a maximum": Preset(
        "page.topic=flow&" + _WELLS + "p.a=0&start=0&beta=0.000001&alpha=0&steps=700"
    ),
    "Escape times: Kramers' law": Preset("page.topic=escape&" + _WELLS + "rate=0.02&steps=2500"),
    "Two ways to cool": Preset(
        "page.topic=cooling&" + _WELLS + "rate=0.03&beta=7.5&alpha=0.006&steps=3000&runs=1000"
    ),
    "Steady noise, falling rate": Preset(
        "page.topic=rate&" + _WELLS + "start=-1&rate=0.02&beta=4"
        "&alpha=0&schedule=step&drop=0.5&every=400&steps=2000"
    ),
    "Sampling noise, falling rate": Preset(
        "page.topic=rate&cost=bowl-examples&start=0,0&rate=0.2"
        "&view=-0.8,0.8,-0.8,0.8&schedule=step&drop=0.5&every=200&steps=1000"
    ),
    "Deeper wins: slow cooling": Preset(
        _DEPTH + "cost=x^2/20-cos(2*x)%2Bx/20&view=-8,8&start=random"
        "&rate=0.1&beta=6&alpha=0.0005&steps=3000"
    ),
    "Deeper loses: a wide well": Preset(
        _DEPTH + "cost=narrow-wide&rate=0.015&beta=10&alpha=0.0007&steps=3000"
    ),
    "Deeper loses: fast cooling": Preset(_DEPTH + _WELLS + "beta=18&alpha=0.02&steps=600"),
    "Deeper loses: a quiet well": Preset(_DEPTH + "cost=quiet-well&runs=1000"),
}
