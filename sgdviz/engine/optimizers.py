"""The optimisers by name: each with its step, its equation, its source and what it needs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from sgdviz.common.arrays import Floats
from sgdviz.engine import first_order, second_order
from sgdviz.settings.knobs import Number

#: Beyond one gradient estimate a step. "curvature" is a matrix with a row for each weight.
Need = Literal["second estimate", "exact gradient", "cost", "curvature"]


@dataclass(frozen=True)
class OptimizerKind:
    label: str
    group: str
    #: Takes w, `Now` and the `knobs`.
    step: Callable[..., Floats]
    #: The update, with <w>, <rate>, <h> and each <knob> to be filled in.
    latex: str
    source: str
    knobs: Mapping[str, Number] = field(default_factory=dict)
    needs: frozenset[Need] = frozenset()
    #: A rate that suits it, as a multiple of: plain SGD's rate, the landscape's width, or 1.
    rate: tuple[float, Literal["slope", "width", "one"]] = (1, "slope")
    #: About how many plain steps one of its own costs.
    work: float = 1
    #: What happened to the runs that it marks as hindered.
    hindrance: str = ""
    #: Whether saddles and maxima draw it as minima do.
    seeks_level_ground: bool = False


def _memory(label: str, default: float, help: str) -> Number:
    return Number(label, default, 0, 0.999999, slider=(0, 0.999), help=help)


def _smoothing(default: float) -> dict[str, Number]:
    return {"smoothing": _memory("Smoothing ρ", default, _SQUARES)}


_PLAIN, _ADAPTIVE, _ADAMS = "Gradient and momentum", "A rate for each weight", "Adam's family"
_TWICE, _SEARCHING = "Two gradients a step", "Line search and curvature"

_MOMENTUM = {"momentum": _memory("Momentum μ", 0.9, "The part of the velocity that a step keeps.")}
_SQUARES = "How slowly the average of the squared gradient forgets."
_BETA1 = _memory("Memory β₁", 0.9, "How slowly the average of the gradient forgets.")
_BETAS = {"beta1": _BETA1, "beta2": _memory("Memory β₂", 0.999, _SQUARES)}
_MOMENTS = (
    r"h = <h>,\quad m \leftarrow <beta1>\,m + (1 - <beta1>)\,h,\quad "
    r"s \leftarrow <beta2>\,s + (1 - <beta2>)\,h^2,\quad "
)
_SEARCH = (
    r"<w> \leftarrow <w> + s\,d,\quad s = <rate>\text{, halved until } "
    r"C \text{ falls by } 10^{-4}\,s\,|h \cdot d|"
)
_NO_FALL = "the line search found no step that lowers the cost, so they stayed put"

OPTIMIZERS = {
    "sgd": OptimizerKind(
        "SGD",
        _PLAIN,
        first_order.sgd,
        r"<w> \leftarrow <w> - <rate>\,<h>",
        "Robbins and Monro, 1951",
    ),
    "momentum": OptimizerKind(
        "Momentum",
        _PLAIN,
        first_order.heavy_ball,
        r"v \leftarrow <momentum>\,v + <h>,\quad <w> \leftarrow <w> - <rate>\,v",
        "Polyak, 1964",
        _MOMENTUM,
    ),
    "nesterov": OptimizerKind(
        "Nesterov",
        _PLAIN,
        first_order.nesterov,
        r"h = <h>,\quad v \leftarrow <momentum>\,v + h,\quad "
        r"<w> \leftarrow <w> - <rate>\,(h + <momentum>\,v)",
        "Nesterov, 1983",
        _MOMENTUM,
        rate=(0.5, "slope"),
    ),
    "adagrad": OptimizerKind(
        "AdaGrad",
        _ADAPTIVE,
        first_order.adagrad,
        r"h = <h>,\quad s \leftarrow s + h^2,\quad <w> \leftarrow <w> - <rate>\,h/\sqrt{s}",
        "Duchi, Hazan and Singer, 2011",
        rate=(0.1, "width"),
    ),
    "rmsprop": OptimizerKind(
        "RMSprop",
        _ADAPTIVE,
        first_order.rmsprop,
        r"h = <h>,\quad s \leftarrow <smoothing>\,s + (1 - <smoothing>)\,h^2,\quad "
        r"<w> \leftarrow <w> - <rate>\,h/\sqrt{s}",
        "Tieleman and Hinton, 2012",
        _smoothing(0.99),
        rate=(0.005, "width"),
    ),
    "adadelta": OptimizerKind(
        "Adadelta",
        _ADAPTIVE,
        first_order.adadelta,
        r"h = <h>,\quad s \leftarrow <smoothing>\,s + (1 - <smoothing>)\,h^2,\quad "
        r"d = h\sqrt{(u + 10^{-6})/(s + 10^{-6})},\quad "
        r"u \leftarrow <smoothing>\,u + (1 - <smoothing>)\,d^2,\quad "
        r"<w> \leftarrow <w> - <rate>\,d",
        "Zeiler, 2012",
        _smoothing(0.9),
        rate=(1, "width"),
    ),
    "lion": OptimizerKind(
        "Lion",
        _ADAPTIVE,
        first_order.lion,
        r"h = <h>,\quad <w> \leftarrow <w> - <rate>\operatorname{sign}"
        r"(<beta1>\,m + (1 - <beta1>)\,h),\quad m \leftarrow <beta2>\,m + (1 - <beta2>)\,h",
        "Chen and others, 2023",
        {
            "beta1": _memory("Memory β₁", 0.9, "The average gradient's part in the step's sign."),
            "beta2": _memory("Memory β₂", 0.99, _BETA1.help),
        },
        rate=(0.005, "width"),
    ),
    "adam": OptimizerKind(
        "Adam",
        _ADAMS,
        first_order.adam,
        _MOMENTS + r"<w> \leftarrow <w> - <rate>\,\hat m/\sqrt{\hat s}",
        "Kingma and Ba, 2015",
        _BETAS,
        rate=(0.02, "width"),
    ),
    "adamw": OptimizerKind(
        "AdamW",
        _ADAMS,
        first_order.adamw,
        _MOMENTS + r"<w> \leftarrow <w> - <rate>\,(\hat m/\sqrt{\hat s} + <weight_decay>\,<w>)",
        "Loshchilov and Hutter, 2019",
        _BETAS
        | {
            "weight_decay": Number(
                "Decoupled decay", 0.01, 0, 100, (1e-4, 1), log=True, help="Pulls w towards 0."
            )
        },
        rate=(0.02, "width"),
    ),
    "amsgrad": OptimizerKind(
        "AMSGrad",
        _ADAMS,
        first_order.amsgrad,
        _MOMENTS
        + r"u \leftarrow \max(u, s),\quad <w> \leftarrow <w> - <rate>\,\hat m/\sqrt{\hat u}",
        "Reddi, Kale and Kumar, 2018",
        _BETAS,
        rate=(0.02, "width"),
    ),
    "nadam": OptimizerKind(
        "NAdam",
        _ADAMS,
        first_order.nadam,
        _MOMENTS
        + r"<w> \leftarrow <w> - <rate>\,(\mu_{t+1}\hat m + (1 - \mu_t)\,\hat h)/\sqrt{\hat s}",
        "Dozat, 2016",
        _BETAS,
        rate=(0.02, "width"),
    ),
    "radam": OptimizerKind(
        "RAdam",
        _ADAMS,
        first_order.radam,
        _MOMENTS + r"<w> \leftarrow <w> - <rate>\,r_t\,\hat m/\sqrt{\hat s}"
        r"\ \ (\text{at first } <rate>\,\hat m)",
        "Liu and others, 2020",
        _BETAS,
        # Its first few steps are plain momentum, which a rate like Adam's would blow up.
        rate=(1, "slope"),
    ),
    "sam": OptimizerKind(
        "SAM",
        _TWICE,
        first_order.sam,
        r"h = <h>,\quad <w> \leftarrow <w> - <rate>\,h\big(<w> + <rho>\,h/\|h\|\big)",
        "Foret and others, 2021",
        {"rho": Number("Radius ρ", 0.05, 0, 1e6, (1e-3, 1), log=True, help="How far it looks.")},
        frozenset({"second estimate"}),
        work=2,
    ),
    "svrg": OptimizerKind(
        "SVRG",
        _TWICE,
        first_order.svrg,
        r"\tilde w \leftarrow <w> \text{ every <snapshot> steps},\quad "
        r"<w> \leftarrow <w> - <rate>\,\big(<h> - \nabla J(\tilde w) + \nabla C(\tilde w)\big)",
        "Johnson and Zhang, 2013",
        {"snapshot": Number("Snapshot every", 10, 1, 1e6, (1, 1000), log=True, whole=True)},
        frozenset({"second estimate", "exact gradient"}),
        work=3,
    ),
    "armijo": OptimizerKind(
        "Armijo line search",
        _SEARCHING,
        second_order.armijo,
        r"h = <h>,\quad d = -h,\quad " + _SEARCH,
        "Armijo, 1966",
        needs=frozenset({"cost"}),
        rate=(1, "one"),
        work=20,
        hindrance=_NO_FALL,
    ),
    "bfgs": OptimizerKind(
        "BFGS",
        _SEARCHING,
        second_order.bfgs,
        r"h = <h>,\quad d = -B\,h \text{ with } B \approx (\nabla^2 C)^{-1},\quad " + _SEARCH,
        "Broyden, Fletcher, Goldfarb and Shanno, 1970",
        needs=frozenset({"cost", "curvature"}),
        rate=(1, "one"),
        work=20,
        hindrance=_NO_FALL,
    ),
    "newton": OptimizerKind(
        "Newton",
        _SEARCHING,
        second_order.newton,
        r"<w> \leftarrow <w> - <rate>\,(\nabla^2 C + <damping>\,I)^{-1}\,<h>",
        "Newton and Raphson; the damping is Levenberg's, 1944",
        {
            "damping": Number(
                "Damping δ", 0, 0, 1e12, (1e-3, 1e3), log=True, help="Added to every curvature."
            )
        },
        frozenset({"curvature"}),
        rate=(1, "one"),
        work=5,
        hindrance="the Hessian is singular, so they took a plain gradient step",
        seeks_level_ground=True,
    ),
}
