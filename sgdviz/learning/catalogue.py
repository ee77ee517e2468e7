"""The models by name, each with its settings, its defaults and its equations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sgdviz.learning.linear import Adaline, Logistic, Perceptron
from sgdviz.learning.model import Model
from sgdviz.learning.networks import Multilayer, RadialBasis
from sgdviz.learning.prototypes import LVQ2, KMeans


@dataclass(frozen=True, kw_only=True)
class ModelKind:
    label: str
    teaches: str
    #: Takes the examples, and the settings of `Training` that `fields` names.
    make: Callable[..., Model]
    fields: tuple[str, ...]
    #: The kinds of label that it can learn: "classes", "numbers", both or none.
    learns: tuple[str, ...]
    gains: tuple[str, ...] = ("scalar",)
    #: The loss, then the plain step on one example, in LaTeX.
    latex: tuple[str, ...]
    #: For a cost that the weights can shrink without mending one mistake.
    ranked_by_errors: bool = False
    #: What `k` counts.
    counts: str = ""
    defaults: Mapping[str, Any]
    #: Other defaults, by data set. Those for a user's table aim at the answer, not at the show.
    on: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    #: Rules that settle on a table's optimum, from the surest to the cheapest. They take the total
    #: gradient, as the noise of drawn examples never fades enough for five digits.
    settling: tuple[Mapping[str, Any], ...] = ()


_LINEAR: dict[str, Any] = {"fields": ("bias", "spread"), "gains": ("scalar", "matrix")}
_NETWORK: dict[str, Any] = {
    "fields": ("k", "spread", "twist", "target"),
    "learns": ("classes", "numbers"),
    "counts": "Hidden units",
}
_DECAYING = {"schedule": "power", "steps": 1000, "runs": 200}
_THOROUGH = {"sampling": "epochs", "batch": 32, "steps": 2000, "runs": 20}
_FULL_BATCH = {"sampling": "total", "rows": 50, "steps": 1000, "runs": 24, "alpha": 0.003}
_ON_TABLES = _THOROUGH | {"optimizer": "adam", "rate": 0.03, "schedule": "cosine", "runs": 8}
_NETWORKS_ON: dict[str, Mapping[str, Any]] = {
    "line": {"rate": 0.1},
    "plane": {"rate": 0.1},
    "penguins": _ON_TABLES,
    "file": _ON_TABLES | {"k": 8, "spread": 0.5},
}
_TOTAL = {"sampling": "total", "schedule": "constant", "gain": "matrix", "runs": 1}
# Logistic regression's curvature is at most half of E xxᵀ, and that of k-means at most 1.
_LIKELIHOOD = _TOTAL | {"optimizer": "nesterov", "rate": 2.5}
_CENTROIDS = _TOTAL | {"optimizer": "nesterov", "rate": 1, "gain": "scalar"}

MODELS = {
    "adaline": ModelKind(
        label="Adaline",
        teaches="Least squares, one example at a time: each pulls the fit towards itself.",
        make=Adaline,
        learns=("classes", "numbers"),
        latex=(r"J = (y - w \cdot x)^2", r"w \leftarrow w + 2\varepsilon\,(y - w \cdot x)\,x"),
        defaults=_DECAYING | {"data": "line", "rate": 0.03, "t0": 50},
        on={"file": _THOROUGH | {"gain": "matrix", "t0": 20}},
        # With the matrix gain, each step leaves 1 − 2ε of the way to go.
        settling=(_TOTAL | {"rate": 0.3, "steps": 40}, _TOTAL | {"rate": 0.5, "steps": 2}),
        **_LINEAR,
    ),
    "perceptron": ModelKind(
        label="Perceptron",
        teaches="Only a mistake moves the boundary, so it stops once there are none.",
        make=Perceptron,
        ranked_by_errors=True,
        learns=("classes",),
        latex=(
            r"J = -(y - \theta(w \cdot x))\,w \cdot x",
            r"w \leftarrow w + \varepsilon\,(y - \theta(w \cdot x))\,x",
        ),
        defaults={"data": "apart", "rate": 0.05, "steps": 1000, "runs": 200},
        on={"file": _THOROUGH | {"gain": "matrix", "schedule": "power", "runs": 50}},
        **_LINEAR,
    ),
    "logistic": ModelKind(
        label="Logistic regression",
        teaches="Maximum likelihood: each example pulls as hard as it was thought unlikely.",
        make=Logistic,
        learns=("classes",),
        latex=(
            r"J = -\log P(y \mid x)",
            r"w \leftarrow w + \varepsilon\,(1 - P(y \mid x))\,y\,x",
        ),
        defaults=_DECAYING | {"data": "overlap", "rate": 0.3},
        on={"file": _THOROUGH | {"gain": "matrix", "rate": 2, "t0": 200, "schedule": "cosine"}},
        settling=(
            _LIKELIHOOD | {"momentum": 0.985, "steps": 3000},
            _LIKELIHOOD | {"momentum": 0.92, "steps": 500},
            _LIKELIHOOD | {"momentum": 0.7, "steps": 100},
        ),
        **_LINEAR,
    ),
    "kmeans": ModelKind(
        label="K-means",
        teaches="Each example pulls its nearest centroid. Where they start decides where they end.",
        make=KMeans,
        fields=("k", "seeding"),
        learns=(),
        gains=("scalar", "macqueen"),
        latex=(
            r"J = \tfrac12 \min_k \|x - w_k\|^2",
            r"\text{nearest } w_k \leftarrow w_k + \varepsilon\,(x - w_k)",
        ),
        counts="Centroids",
        defaults=_DECAYING | {"data": "blobs", "k": 3, "gain": "macqueen", "rate": 0.2},
        on={"blobs": {"k": 4}, "file": _THOROUGH | {"seeding": "apart", "steps": 1000, "runs": 50}},
        settling=(
            _CENTROIDS | {"momentum": 0.85, "steps": 300, "runs": 50},
            _CENTROIDS | {"momentum": 0.8, "steps": 200, "runs": 16},
            _CENTROIDS | {"momentum": 0.7, "steps": 120, "runs": 6},
        ),
    ),
    "lvq2": ModelKind(
        label="LVQ2",
        teaches="A near miss pulls the right prototype closer and pushes the wrong one away.",
        make=LVQ2,
        ranked_by_errors=True,
        fields=("k", "window"),
        learns=("classes",),
        latex=(
            r"J = \min\!\left(\tfrac{d^+ - d^-}{\delta\,d^-}, 1\right)",
            r"\text{if } 0 < J < 1\!:\ "
            r"w^+ \leftarrow w^+ + \tfrac{2\varepsilon}{\delta d^-}(x - w^+)",
            r"w^- \leftarrow w^- - \tfrac{2\varepsilon\,d^+}{\delta (d^-)^2}(x - w^-)",
        ),
        counts="Prototypes per class",
        defaults=_DECAYING | {"data": "moons", "k": 2, "rate": 0.05, "t0": 300},
        on={"moons": {"k": 3}, "file": _THOROUGH | {"rate": 0.3, "steps": 1000}},
    ),
    "mlp": ModelKind(
        label="Multilayer network",
        teaches="Sigmoid units each draw a soft line, and the output combines them.",
        make=Multilayer,
        latex=(r"J = \tfrac12 \|o - d\|^2", r"o = f(V f(Wx))"),
        defaults=_FULL_BATCH | {"data": "xor", "k": 5, "rate": 1, "spread": 1},
        on={
            "xor": {"k": 2, "rate": 2, "steps": 3000, "runs": 200, "alpha": 0.001},
            "parity": {"k": 3, "steps": 2000, "runs": 150},
            "wave": {"rate": 0.2, "steps": 2000},
            **_NETWORKS_ON,
        },
        **_NETWORK,
    ),
    "rbf": ModelKind(
        label="Radial-basis network",
        teaches="Each unit is a bump that moves and widens, and the output adds them up.",
        make=RadialBasis,
        latex=(
            r"J = \tfrac12 \|o - d\|^2",
            r"o = f\big(\sum_j v_j\,e^{-\|x - c_j\|^2 / 2\sigma_j^2}\big)",
        ),
        defaults=_FULL_BATCH | {"data": "circles", "k": 4, "rate": 0.5, "spread": 1},
        on={"xor": {"k": 2, "runs": 200}, "parity": {"runs": 100}, **_NETWORKS_ON},
        **_NETWORK,
    ),
}
NETWORKS = ("mlp", "rbf")
