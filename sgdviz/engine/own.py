"""A user's own rule `step(w, now)` or schedule `factor(t)`, as the engine runs its built-in ones.

A user sees positions as (run, weight). The engine keeps them the other way round.
"""

import functools
import inspect
import itertools
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.errors import InputError
from sgdviz.engine.optimizers import OptimizerKind
from sgdviz.engine.problem import Now
from sgdviz.engine.schedules import ScheduleKind, Tail
from sgdviz.settings.knobs import Unlisted

_SERIALS = itertools.count(1)
_CALLS = {"optimizer": ("w", "now"), "schedule": ("t",)}


class Own(Unlisted):
    """A function as a setting's value. Each has a text of its own, so none passes for another."""

    function: Callable[..., Any]
    label: str

    @classmethod
    def of(cls, field: str, function: Callable[..., Any]) -> Self:
        try:
            inspect.signature(function).bind(*_CALLS[field])
        except TypeError:
            message = f"{field} must be a function of ({', '.join(_CALLS[field])})."
            raise InputError(field, f"{message} Give any other argument a default.") from None
        label = getattr(function, "__name__", "<").replace("<lambda>", "<")
        label = f"your {'rule' if field == 'optimizer' else field}" if label == "<" else label
        own = cls(f"{label} #{next(_SERIALS)}")
        own.function, own.label = function, label
        return own


def _by_run(values: Floats) -> Floats:
    return values.reshape(len(values), -1).T


class OwnNow:
    """What a user's rule sees at one step. Costs, gradients and Hessians count as its work."""

    def __init__(self, now: Now, shape: tuple[int, ...]) -> None:
        self._now, self._shape = now, shape
        #: The step's number, from 0.
        self.t = now.t
        #: The rule's own memory: a dict that is empty at the first step.
        self.state = now.state
        #: The noisy estimate at w. It is a copy, so the rule may keep it.
        self.gradient = _by_run(now.gradient.astype(float))
        #: ε(t): a number, or an array that broadcasts against w.
        self.rate = (
            _by_run(np.broadcast_to(now.rate, shape)) if np.ndim(now.rate) else float(now.rate)
        )

    def _engine_layout(self, w: Any, who: str) -> Floats:
        if np.shape(w) != self.gradient.shape:
            raise InputError(
                "optimizer",
                f"{who} an array of shape {np.shape(w)}, but it must be like w, which is "
                f"{self.gradient.shape}: a row for each run and a column for each weight. To sum "
                "over the weights, use axis=1 and keepdims=True.",
            )
        return np.asarray(w, float).T.reshape(self._shape)

    def cost(self, w: Floats) -> Floats:
        """The exact cost, as (run,)."""
        return self._now.cost(self._engine_layout(w, "now.cost got")).ravel()

    def gradient_at(self, w: Floats) -> Floats:
        """The exact gradient, shaped like w."""
        return _by_run(self._now.gradient_at(self._engine_layout(w, "now.gradient_at got")))

    def hessian(self, w: Floats) -> Floats:
        """As (run, weight, weight)."""
        hessian = self._now.hessian(self._engine_layout(w, "now.hessian got"))
        return np.moveaxis(hessian.reshape(*hessian.shape[:2], -1), -1, 0)


def _step(own: Own, w: Floats, now: Now) -> Floats:
    seen = OwnNow(now, w.shape)
    try:
        moved = own.function(_by_run(w), seen)
    except (ValueError, TypeError) as error:
        if "truth value" in str(error):
            mend = "uses if, and, or, min or max on an array; use np.where or np.minimum"
        elif "converted to Python scalars" in str(error):
            mend = "uses a function for one number; use NumPy's, as np.sqrt for math.sqrt"
        elif "broadcast" in str(error):
            mend = "mixes shapes; give a number for each run a column's shape, as with x[:, None]"
        else:
            raise
        message = f"w holds every run at once, as {seen.gradient.shape}, and {own.label} {mend}."
        raise InputError("optimizer", message) from error
    except KeyError as error:
        if now.t:
            raise
        message = f"now.state is empty at the first step; use now.state.get({error}, 0)."
        raise InputError("optimizer", message) from error
    if moved is None:
        message = f"Nothing came back from {own.label}; end it with `return` and the next w."
        raise InputError("optimizer", message)
    if isinstance(moved, tuple):
        message = f"Several things came back from {own.label}; return w, and keep the rest in "
        raise InputError("optimizer", message + "now.state.")
    return seen._engine_layout(moved, f"From {own.label} came")


def optimizer_kind(own: Own) -> OptimizerKind:
    latex = r"h = <h>,\quad <w> \leftarrow \text{your rule}\big(<w>,\ h,\ <rate>\big)"
    return OptimizerKind(own.label, "", functools.partial(_step, own), latex, source="")


def _rates(own: Own, t: Floats, first: float) -> Floats:
    """One step at a time, so that `if` and `math` work in a schedule."""
    steps = [int(step) if step.is_integer() else step for step in t.ravel().tolist()]
    factors = [own.function(step) for step in steps]
    for step, factor in zip(steps, factors, strict=True):
        if factor is None or np.ndim(factor) or isinstance(factor, str | complex):
            message = f"At t = {step}, {own.label} gave {type(factor).__name__}; it must return "
            raise InputError("schedule", message + "one number, the factor on the rate.")
    return np.reshape(first * np.array(factors, float), t.shape)


def schedule_kind(own: Own) -> ScheduleKind:
    def tail(first: float) -> Tail:
        """A function is asked only about the steps that are run, so it promises none after them."""
        return Tail(0, is_exact=False)

    latex = r"<rate> \cdot \text{your schedule}(t)"
    return ScheduleKind(own.label, functools.partial(_rates, own), tail, latex)
