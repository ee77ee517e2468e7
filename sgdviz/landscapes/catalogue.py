"""Named landscapes. Each is a formula like any typed one, with defaults that make its point.

Links hold these names, so an entry's formula must never change; its defaults may.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sgdviz.settings.knobs import Number


@dataclass(frozen=True)
class Entry:
    title: str
    formula: str
    teaches: str
    defaults: Mapping[str, Any]
    parameters: Mapping[str, Number] = field(default_factory=dict)


def _square(half: float) -> tuple[float, ...]:
    return (-half, half, -half, half)


_TILT = {"a": Number("Tilt a", 0.3, -1e6, 1e6, slider=(-1.5, 1.5))}

CATALOGUE = {
    "hassoun": Entry(
        "Many wells",
        "x*sin(1/x)",
        "From Hassoun's textbook. Plain descent sticks in a shallow well; fading noise frees it.",
        dict(view=(-0.5, 0.5), start=0.07, rate=1e-4, beta=200, alpha=0.02),
    ),
    "bowl": Entry(
        "Bowl",
        "x^2/2",
        "With steady noise, runs never come to rest: they hover in a cloud that the rate sizes.",
        dict(view=(-3, 3), start=2.5, rate=0.1, beta=1, alpha=0, steps=200),
    ),
    "double-well": Entry(
        "Tilted double well",
        "(x^2 - 1)^2 + a*x",
        "Every run starts in the shallow well. Noise lets over half cross to the deep one.",
        dict(view=(-2, 2), start=1, rate=0.01, beta=18, alpha=0.003, steps=2500),
        _TILT,
    ),
    "narrow-wide": Entry(
        "Narrow well, wide well",
        "x^2/10 - 1.5*exp(-30*(x + 1.5)^2) - exp(-(x - 1)^2)",
        "Deeper is not always likelier: the wide well catches most runs.",
        dict(view=(-4, 4), start="random", rate=0.01, beta=12, alpha=0.01, steps=2000),
    ),
    "gramacy-lee": Entry(
        "Gramacy–Lee",
        "sin(10*pi*x)/(2*x) + (x - 1)^4",
        "Nine wells in a row. Noise spreads the runs over them, and only a few reach the deepest.",
        dict(view=(0.5, 2.5), start=1.75, rate=1e-3, beta=60, alpha=0.002, steps=2500),
    ),
    "kink": Entry(
        "Kink",
        "abs(x)",
        "The slope never shrinks, so at a constant rate runs hop across the minimum for ever.",
        dict(view=(-2, 2), start=1.7, rate=0.25, steps=40),
    ),
    "plateau": Entry(
        "Plateau",
        "tanh(x^2)",
        "Far from the well there is almost no slope. Only runs that noise carries near it fall in.",
        dict(view=(-6, 6), start=3.5, rate=0.05, beta=3, alpha=0.005, steps=1500),
    ),
    "quartic": Entry(
        "Too-steep quartic",
        "x^4/4",
        "Bottou's Figure 1: from beyond ±4.86, each step overshoots further though ε decays.",
        dict(view=(-6, 6), start="random", rate=0.1, schedule="power", power=1, t0=1, steps=30),
    ),
    "quiet-well": Entry(
        "Quiet well (two examples)",
        "(x^2 - 1)^2 + 0.3*x + (10*x - b*x^2/2); (x^2 - 1)^2 + 0.3*x - (10*x - b*x^2/2)",
        "The examples disagree most in the deep well, so sampling noise drives runs out of it.",
        dict(view=(-2, 2), start=-1, rate=0.02, schedule="power", t0=500, steps=4000),
        {"b": Number("Imbalance b", 4, -1e6, 1e6, slider=(0, 8))},
    ),
    "two-slopes": Entry(
        "Two parabolas (two examples)",
        "(x - 1)^2; 3*(x + 1)^2",
        "The examples pull apart even at the minimum, so a constant rate leaves a floor. Try SVRG.",
        dict(view=(-2.5, 2.5), start=2, rate=0.05, steps=200),
    ),
    "bowl-examples": Entry(
        "Bowl (four examples)",
        "((x - 1)^2 + y^2)/2; ((x + 1)^2 + y^2)/2; (x^2 + (y - 1)^2)/2; (x^2 + (y + 1)^2)/2",
        "Each example pulls towards its own minimum. A larger batch shrinks the cloud.",
        dict(view=_square(3), start=(-2.5, 2.2), rate=0.1, steps=150),
    ),
    "ravine": Entry(
        "Ravine",
        "(x^2 + k*y^2)/2",
        "The steep direction caps the rate, so descent zigzags across and crawls along.",
        dict(view=(-5, 2, -2, 2), start=(-4.5, 1.5), rate=0.075, steps=120),
        {"k": Number("Conditioning k", 25, -1e6, 1e6, slider=(1, 200), log=True)},
    ),
    "tilted-ravine": Entry(
        "Tilted ravine",
        "((x*cos(pi*a/180) + y*sin(pi*a/180))^2 + k*(y*cos(pi*a/180) - x*sin(pi*a/180))^2)/2",
        "Descent does not care which way a ravine runs. A method with a rate for each weight does.",
        dict(view=_square(5), start=(-4.2, -2), rate=0.018, steps=400),
        {
            "a": Number("Angle a", 45, -1e6, 1e6, slider=(0, 90)),
            "k": Number("Conditioning k", 100, -1e6, 1e6, slider=(1, 1000), log=True),
        },
    ),
    "product": Entry(
        "Product of two weights",
        "(x*y - 1)^2/2",
        "Every point of the valley is a minimum, but a large rate rests only in the flatter ones.",
        dict(view=(0, 4, -0.5, 2), start=(3.3, 0.35), rate=0.2, steps=100),
    ),
    "saddle": Entry(
        "Saddle",
        "x^2/2 - y^2/2 + y^4/4",
        "Started on the ridge, plain descent stops at the saddle. The faintest noise frees it.",
        dict(view=_square(2), start=(-1.8, 0), rate=0.05, beta=0.1, alpha=0.02, steps=400),
    ),
    "double-well-2d": Entry(
        "Double well in two dimensions",
        "(x^2 - 1)^2 + a*x + 2*y^2",
        "Runs cross from the shallow well to the deep one over the pass between them.",
        dict(view=(-2, 2, -1.5, 1.5), start=(1, 0.8), rate=0.01, beta=20, alpha=0.003, steps=2500),
        _TILT,
    ),
    "rosenbrock": Entry(
        "Rosenbrock",
        "(1 - x)^2 + 100*(y - x^2)^2",
        "Finding the curved valley is quick; following it is slow. Try momentum.",
        dict(view=_square(2), start=(-1.5, -1), rate=8e-4, steps=3000),
    ),
    "himmelblau": Entry(
        "Himmelblau",
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        "Four equally deep minima. From the hilltop, noise decides which one a run gets.",
        dict(view=_square(5), start=(-0.27, -0.92), rate=0.002, beta=50, alpha=0.01, steps=1000),
    ),
    "beale": Entry(
        "Beale",
        "(1.5 - x + x*y)^2 + (2.25 - x + x*y^2)^2 + (2.625 - x + x*y^3)^2",
        "Steep corners and flat valleys. Adam copes with both, but only one valley has a minimum.",
        dict(view=_square(4.5), start="random", optimizer="adam", rate=0.1, steps=1000),
    ),
    "six-hump-camel": Entry(
        "Six-hump camel",
        "(4 - 2.1*x^2 + x^4/3)*x^2 + x*y + (4*y^2 - 4)*y^2",
        "Six minima at three depths. Noise lifts most runs from a shallow one to the two deepest.",
        dict(
            view=(-2, 2, -1.5, 1.5), start=(1.7, 1.1), rate=0.01, beta=13, alpha=0.005, steps=1500
        ),
    ),
    "rastrigin": Entry(
        "Rastrigin",
        "20 + x^2 + y^2 - 10*cos(2*pi*x) - 10*cos(2*pi*y)",
        "A bowl under 121 dimples. Noise draws runs towards the centre, but few find the best.",
        dict(view=_square(5.12), start=(4, -3), rate=0.003, beta=100, alpha=0.002, steps=2500),
    ),
    "ackley": Entry(
        "Ackley",
        "20 + e - 20*exp(-0.2*sqrt((x^2 + y^2)/2)) - exp((cos(2*pi*x) + cos(2*pi*y))/2)",
        "A rough funnel. Noise shakes runs past the ripples, and the funnel does the rest.",
        dict(
            view=_square(5),
            start=(4, 3),
            rate=0.02,
            schedule="cosine",
            beta=14,
            alpha=0.002,
            steps=2000,
        ),
    ),
    "griewank": Entry(
        "Griewank",
        "1 + (x^2 + y^2)/4000 - cos(x)*cos(y/sqrt(2))",
        "The minima are almost equally deep, so noise has next to nothing to choose by.",
        dict(view=_square(10), start=(3, 4), rate=0.2, beta=3.3, alpha=0.008, steps=800),
    ),
    "styblinski-tang": Entry(
        "Styblinski–Tang",
        "(x^4 - 16*x^2 + 5*x + y^4 - 16*y^2 + 5*y)/2",
        "Each coordinate must cross its own barrier, so the two chances multiply.",
        dict(view=_square(5), start=(3, 3), rate=0.01, beta=85, alpha=0.003, steps=2500),
    ),
    "schwefel": Entry(
        "Schwefel",
        "837.965774 - x*sin(sqrt(abs(x))) - y*sin(sqrt(abs(y)))",
        "The best minimum sits in a corner, far from the next best. Few starts drain to it.",
        dict(view=_square(500), start="random", rate=1, steps=200),
    ),
    "mueller-brown": Entry(
        "Müller–Brown",
        "-200*exp(-(x - 1)^2 - 10*y^2) - 100*exp(-x^2 - 10*(y - 0.5)^2)"
        " - 170*exp(-6.5*(x + 0.5)^2 + 11*(x + 0.5)*(y - 1.5) - 6.5*(y - 1.5)^2)"
        " + 15*exp(0.7*(x + 1)^2 + 0.6*(x + 1)*(y - 1) + 0.7*(y - 1)^2)",
        "A model of a chemical reaction: runs reach the deep well by way of an intermediate one.",
        dict(
            view=(-1.5, 1.2, -0.5, 2),
            start=(0.62, 0.03),
            rate=2e-4,
            beta=850,
            alpha=0.002,
            steps=3000,
        ),
    ),
    "peaks": Entry(
        "Peaks",
        "3*(1 - x)^2*exp(-x^2 - (y + 1)^2) - 10*(x/5 - x^3 - y^5)*exp(-x^2 - y^2)"
        " - exp(-(x + 1)^2 - y^2)/3",
        "The start decides all: some runs find a well, and the rest drift out over the plain.",
        dict(view=_square(3), start="random", rate=0.02, steps=400),
    ),
}
