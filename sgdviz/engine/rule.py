"""The update rule's settings, which searching a landscape and learning from data have in common."""

import functools
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from pydantic import create_model

from sgdviz.common.arrays import Floats
from sgdviz.common.errors import InputError
from sgdviz.common.wording import listed
from sgdviz.common.work import STEP
from sgdviz.engine.loop import Descent
from sgdviz.engine.noise import temperature
from sgdviz.engine.optimizers import OPTIMIZERS, OptimizerKind
from sgdviz.engine.own import Own, optimizer_kind, schedule_kind
from sgdviz.engine.problem import Problem
from sgdviz.engine.schedules import COOLINGS, SCHEDULES, ScheduleKind, Tail, factor_formula, warm_up
from sgdviz.settings.base import Settings, setting
from sgdviz.settings.knobs import Choice, Knob, Number, Switch

MAX_RUNS = 1_000_000
MAX_STEPS = 1_000_000
BATCH_SIZE = Number(
    "Batch size", 1, 1, 1000, (1, 64), log=True, whole=True, help="Examples drawn for each step."
)

#: The settings that only some optimisers or schedules have, as the first entry declares each.
OWN_KNOBS: dict[str, Knob] = {}
for _knobs in [each.knobs for each in OPTIMIZERS.values()] + [s.knobs for s in SCHEDULES.values()]:
    OWN_KNOBS |= {name: knob for name, knob in _knobs.items() if name not in OWN_KNOBS}


def _type_of(knob: Knob) -> type:
    if not isinstance(knob, Number):
        return str
    return int if knob.whole else float


if TYPE_CHECKING:
    _OwnSettings = Settings
else:
    _OwnSettings = create_model(
        "_OwnSettings",
        __base__=Settings,
        **{name: (_type_of(knob), setting(knob)) for name, knob in OWN_KNOBS.items()},
    )


def _choice(label: str, kinds: dict[str, Any], help: str = "") -> Any:
    labels = {name: kind.label for name, kind in kinds.items()}
    groups = {name: kind.group for name, kind in kinds.items() if isinstance(kind, OptimizerKind)}
    return setting(Choice(label, next(iter(kinds)), labels, help, groups))


class Rule(_OwnSettings):
    """w ← w − ε(t)·[H(w) + c(t)·N], for so many steps and runs."""

    quiet: ClassVar[tuple[str, ...]] = ("average", "clip")

    optimizer: str = _choice("Optimiser", OPTIMIZERS)
    rate: float = setting(
        Number(
            "Learning rate ε", 0.01, 0, 1e6, (1e-6, 10), log=True, help="Its value at the start."
        )
    )
    schedule: str = _choice("Schedule", SCHEDULES, "How the learning rate changes over time.")
    warmup: int = setting(
        Number("Warm-up steps", 0, 0, MAX_STEPS, whole=True, help="The rate climbs for so long.")
    )
    beta: float = setting(
        Number("Noise size β", 0, 0, 1e12, (0, 20), help="How hard runs are shaken at first.")
    )
    alpha: float = setting(
        Number("Noise decay α", 0.01, 0, 1e6, (1e-4, 1), log=True, help="How fast the noise fades.")
    )
    noise: str = _choice("Cooling", COOLINGS, "The way in which the noise fades.")
    average: bool = setting(
        Switch("Average the iterates", help="Reports the mean of all the positions so far.")
    )
    clip: float = setting(
        Number(
            "Longest gradient",
            0,
            0,
            1e12,
            help="A longer one is clipped to this.",
            blank="no limit",
        )
    )
    steps: int = setting(Number("Steps", 1000, 1, MAX_STEPS, whole=True))
    runs: int = setting(Number("Runs", 2000, 1, MAX_RUNS, whole=True))
    seed: int = setting(Number("Seed", 0, 0, 2**32 - 1, whole=True, help="Picks the noise."))

    @classmethod
    def with_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        functions = (name for name in ("optimizer", "schedule") if callable(values.get(name)))
        values = values | {name: Own.of(name, values[name]) for name in functions}
        if kind := OPTIMIZERS.get(str(values.get("optimizer")).strip().lower()):
            values = {name: knob.default for name, knob in kind.knobs.items()} | values
        if isinstance(factor := values.get("factor"), str):
            starred = factor_formula(factor.strip()).starred.partition("= ")[2]
            values = {"schedule": "formula"} | values | {"factor": starred}
        # A cosine is most often meant to last the whole run.
        if values.get("schedule") == "cosine" and "steps" in values:
            return {"period": values["steps"]} | values
        if values.get("schedule") == "restarts":
            return {"period": 100} | values
        return values

    def check(self) -> None:
        if self.schedule != "formula" and not isinstance(self.schedule, Own):
            return
        rates = self.rates()
        wrong = np.flatnonzero(~((rates >= 0) & np.isfinite(rates)))
        if wrong.size:
            message = f"The factor is negative or undefined at t = {wrong[0]:,}; t starts at 0."
            raise InputError("factor" if self.applies("factor") else "schedule", message)

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed. A new `factor` becomes the schedule."""
        implied = {"schedule": "formula"} if "factor" in changes else {}
        return super().replace(**implied | changes)

    def knob(self, key: str) -> Knob:
        return self.method.knobs.get(key) or super().knob(key)

    @property
    def method(self) -> OptimizerKind:
        name = self.optimizer
        return optimizer_kind(name) if isinstance(name, Own) else OPTIMIZERS[name]

    @property
    def timetable(self) -> ScheduleKind:
        name = self.schedule
        return schedule_kind(name) if isinstance(name, Own) else SCHEDULES[name]

    def applies(self, name: str) -> bool:
        kinds = (self.method, self.timetable)
        return name not in OWN_KNOBS or any(name in kind.knobs for kind in kinds)

    def why_idle(self, name: str) -> str:
        return "idle at β = 0" if name in ("alpha", "noise") and not self.beta else ""

    def values(self) -> dict[str, Any]:
        # An optimiser's or a schedule's own settings read best after the ones that all share.
        return dict(sorted(super().values().items(), key=lambda item: item[0] in OWN_KNOBS))

    @property
    def lasts_the_run(self) -> bool:
        """Whether the rate follows a cosine that ends at the last step."""
        return self.schedule == "cosine" and self.values()["period"] == self.steps

    def usual_rates(self) -> dict[str, float]:
        """What an `OptimizerKind.rate` is a multiple of. Override it for the problem at hand."""
        return {"slope": 0.01, "width": 1.0, "one": 1.0}

    def _suiting(self, method: OptimizerKind) -> dict[str, float]:
        """A rate for another method, and its own defaults for the settings that both have."""
        (old_times, old_basis), (times, basis) = self.method.rate, method.rate
        unit = self.rate / old_times if basis == old_basis else self.usual_rates()[basis]
        rate = self.rate if method.rate == self.method.rate else float(f"{times * unit:.2g}")
        shared = method.knobs.keys() & self.method.knobs.keys()
        untouched = (name for name in shared if getattr(self, name) == self.knob(name).default)
        return {name: method.knobs[name].default for name in untouched} | {"rate": min(rate, 1e6)}

    def edited(self, texts: Mapping[str, str]) -> Self:
        """A method brings a rate that suits it, a cosine lasts the run, and restarts do restart."""
        rule, follow = super().edited(texts), dict[str, float]()
        if rule.optimizer != self.optimizer:
            follow = self._suiting(rule.method)
        if rule.applies("period") and (rule.schedule != self.schedule or self.lasts_the_run):
            is_cosine = rule.schedule == "cosine"
            follow["period"] = rule.steps if is_cosine else min(max(rule.steps // 4, 1), 100)
        follow = {name: value for name, value in follow.items() if name not in texts}
        return rule.replace(**follow) if follow else rule

    def own_values(self, kind: OptimizerKind | ScheduleKind) -> dict[str, Any]:
        return {name: getattr(self, name) for name in kind.knobs}

    def descent(
        self, start: Floats, problem: Problem, rates: Iterable[Any], noises: Iterable[Floats | None]
    ) -> Descent:
        step = functools.partial(self.method.step, **self.own_values(self.method))
        return Descent(start, problem, step, rates, noises, self.clip, self.average)

    @np.errstate(under="ignore")
    def rates(self, t: Floats | None = None) -> Floats:
        """ε(t), by default for every step."""
        t = np.arange(self.steps, dtype=float) if t is None else np.asarray(t, float)
        kind = self.timetable
        return kind.values(t, self.rate, **self.own_values(kind)) * warm_up(t, self.warmup)

    @property
    def rate_tail(self) -> Tail:
        """How ε(t) ends. A warm-up changes finitely many steps, so it has no say."""
        kind = self.timetable
        return kind.tail(self.rate, **self.own_values(kind))

    @np.errstate(under="ignore")
    def amplitudes(self, t: Floats | None = None) -> Floats:
        """c(t), by default for every step."""
        t = np.arange(self.steps, dtype=float) if t is None else np.asarray(t, float)
        return COOLINGS[self.noise].values(t, self.beta, self.alpha)

    @property
    def inertia(self) -> float | None:
        """μ where temperature and stability limit are known in closed form; else None."""
        if self.clip or self.average:
            return None
        if self.optimizer == "momentum":
            return float(self.values()["momentum"])
        return 0.0 if self.optimizer == "sgd" else None

    @property
    def is_plain_sgd(self) -> bool:
        """Whether each step is −ε·H and no more, as it is with a momentum of 0 too."""
        return self.inertia == 0

    @property
    def method_name(self) -> str:
        """For a sentence that says what a theory does not cover."""
        extras = [name for name, on in (("clipping", self.clip), ("averaging", self.average)) if on]
        return f"{self.method.label} with {listed(extras)}" if extras else self.method.label

    def temperatures(self, t: Floats | None = None) -> Floats | None:
        """Of the injected noise alone."""
        if self.inertia is None:
            return None
        return temperature(self.rates(t), self.amplitudes(t) ** 2, self.inertia)

    def stability_limit(self, curvature: float) -> float | None:
        """The rate 2(1 + μ)/λ above which a minimum throws runs out."""
        if self.inertia is None or not curvature > 0:
            return None
        return 2 * (1 + self.inertia) / curvature

    def work_of(self, runs: float, loops: int = 1) -> float:
        """The updates of so many runs, in so many passes of the engine's loop."""
        return self.method.work * self.steps * (runs + loops * STEP)

    @property
    def work(self) -> float:
        """What the app's limit on one request counts."""
        return self.work_of(self.runs)
