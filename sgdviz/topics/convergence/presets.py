"""Links that make a point, by title. Convergence opens on the first."""

from sgdviz.interface.page import Preset

_BOWL = "cost=bowl&view=-3,3&start=2.5&beta=1&alpha=0&steps=5000&"
_FIGURE_1 = "view=-10,10&start=4.9&beta=1&alpha=0&rate=0.1&schedule=power&power=1&t0=1&"
INTRODUCTION = (
    "The rates must add up to enough to arrive (Σε = ∞), yet shrink enough to average out the "
    "noise (Σε² < ∞)."
)
PRESETS = {
    "Rate a/t: error falls as 1/t": Preset(
        _BOWL + "rate=0.2&schedule=power&power=1&t0=10", INTRODUCTION
    ),
    "Constant rate: noise floor": Preset(
        _BOWL + "rate=0.1",
        "Steps that never shrink never average the noise out: runs hover in a cloud round w*.",
    ),
    "Rate a/t, a too small: slow": Preset(
        _BOWL + "rate=0.1&schedule=power&power=1&t0=2",
        "The theorem promises that runs arrive, but not when. A rate that shrinks too soon crawls.",
    ),
    "Exponential decay: a stall": Preset(
        _BOWL + "rate=0.1&schedule=exponential&gamma=0.93",
        "Rates that add up to a finite total are a tank of fuel, which can run out on the way.",
    ),
    "Figure 1: too steep": Preset(
        _FIGURE_1 + "cost=quartic&steps=20",
        "Bottou's Figure 1. The schedule is right, but the slope grows faster than the rate falls.",
    ),
    "Figure 1: gentle enough": Preset(
        _FIGURE_1 + "cost=bowl&steps=5000",
        "The same start and schedule, on a slope that grows only linearly: no run diverges.",
    ),
    "Sampled examples: a floor": Preset(
        "cost=bowl-examples&batch=4&steps=1000",
        "No noise is added here. Drawing examples makes its own, and a larger batch makes less.",
    ),
    "Many minima: ∇C → 0": Preset(
        "cost=x^2/10%2Bcos(2*x)&view=-7,7&start=random&beta=1&alpha=0"
        "&steps=5000&rate=0.1&schedule=power&power=1&t0=10",
        "With several minima, Theorem 2 promises that each run comes to rest, but not where.",
    ),
    "∇C → 0, but at a saddle": Preset(
        "cost=x^2/2%2Bcos(y)&view=-4,4,-4,4&start=3,0&alpha=0&steps=1000&runs=200"
        "&rate=0.2&schedule=power&power=1&t0=10",
        "Theorem 2 keeps its promise, and the run is still in no minimum. Add noise to free it.",
    ),
}
