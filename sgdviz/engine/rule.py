"""The update rule's settings, which searching a landscape and learning from data have in common."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from pydantic import create_model

from sgdviz.common.arrays import Floats
from sgdviz.engine.noise import temperature
from sgdviz.engine.optimizers import OPTIMIZERS, Optimizer, OptimizerKind
from sgdviz.engine.schedules import COOLINGS, SCHEDULES, ScheduleKind, Tail, warm_up
from sgdviz.settings.base import Settings, setting
from sgdviz.settings.knobs import Choice, Number

MAX_RUNS = 1_000_000
MAX_STEPS = 1_000_000

#: The settings that only some optimisers or schedules have, as their entries declare them.
OWN_KNOBS = {
    name: knob
    for kinds in (OPTIMIZERS, SCHEDULES)
    for kind in kinds.values()
    for name, knob in kind.knobs.items()
}

if TYPE_CHECKING:
    _OwnSettings = Settings
else:
    _OwnSettings = create_model(
        "_OwnSettings",
        __base__=Settings,
        **{name: (int if knob.whole else float, setting(knob)) for name, knob in OWN_KNOBS.items()},
    )


def _choice(label: str, kinds: dict[str, Any], help: str = "") -> Any:
    labels = {name: kind.label for name, kind in kinds.items()}
    return setting(Choice(label, next(iter(kinds)), labels, help))


class Rule(_OwnSettings):
    """w ← w − ε(t)·[H(w) + c(t)·N], for so many steps and runs."""

    optimizer: str = _choice("Optimiser", OPTIMIZERS)
    rate: float = setting(
        Number("Rate ε", 0.01, 0, 1e6, (1e-6, 10), log=True, help="The step size at the start.")
    )
    schedule: str = _choice("Schedule", SCHEDULES, "How the rate changes from step to step.")
    warmup: int = setting(
        Number("Warm-up", 0, 0, MAX_STEPS, whole=True, help="Steps over which the rate climbs.")
    )
    beta: float = setting(
        Number("Noise β", 0, 0, 1e12, (0, 20), help="The size of the noise at the start.")
    )
    alpha: float = setting(
        Number("Damping α", 0.01, 0, 1e6, (1e-4, 1), log=True, help="How fast the noise fades.")
    )
    noise: str = _choice("Cooling", COOLINGS, "The way in which the noise fades.")
    steps: int = setting(Number("Steps", 1000, 1, MAX_STEPS, whole=True))
    runs: int = setting(Number("Runs", 2000, 1, MAX_RUNS, whole=True))
    seed: int = setting(Number("Seed", 0, 0, 2**32 - 1, whole=True, help="Picks the noise."))

    @classmethod
    def with_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        # A cosine is most often meant to last the whole run.
        if values.get("schedule") == "cosine" and "steps" in values:
            return {"period": values["steps"]} | values
        if values.get("schedule") == "restarts":
            return {"period": 100} | values
        return values

    def applies(self, name: str) -> bool:
        kinds = (OPTIMIZERS[self.optimizer], SCHEDULES[self.schedule])
        return name not in OWN_KNOBS or any(name in kind.knobs for kind in kinds)

    def values(self) -> dict[str, Any]:
        # An optimiser's or a schedule's own settings read best after the ones that all share.
        return dict(sorted(super().values().items(), key=lambda item: item[0] in OWN_KNOBS))

    @property
    def lasts_the_run(self) -> bool:
        """Whether the rate follows a cosine that ends at the last step."""
        return self.schedule == "cosine" and self.values()["period"] == self.steps

    def edited(self, texts: Mapping[str, str]) -> Self:
        """A cosine goes on lasting the run, and restarts get a period in which they do restart."""
        rule = super().edited(texts)
        is_new = rule.schedule != self.schedule
        if "period" in texts or not rule.applies("period") or not (is_new or self.lasts_the_run):
            return rule
        is_cosine = rule.schedule == "cosine"
        return rule.replace(period=rule.steps if is_cosine else min(max(rule.steps // 4, 1), 100))

    def own_values(self, kind: OptimizerKind | ScheduleKind) -> dict[str, Any]:
        return {name: getattr(self, name) for name in kind.knobs}

    def make_optimizer(self) -> Optimizer:
        kind = OPTIMIZERS[self.optimizer]
        return kind.make(**self.own_values(kind))

    @np.errstate(under="ignore")
    def rates(self, t: Floats | None = None) -> Floats:
        """ε(t), by default for every step."""
        t = np.arange(self.steps, dtype=float) if t is None else np.asarray(t, float)
        kind = SCHEDULES[self.schedule]
        return kind.values(t, self.rate, **self.own_values(kind)) * warm_up(t, self.warmup)

    @property
    def rate_tail(self) -> Tail:
        """How ε(t) ends. A warm-up changes finitely many steps, so it has no say."""
        kind = SCHEDULES[self.schedule]
        return kind.tail(self.rate, **self.own_values(kind))

    @np.errstate(under="ignore")
    def amplitudes(self, t: Floats | None = None) -> Floats:
        """c(t), by default for every step."""
        t = np.arange(self.steps, dtype=float) if t is None else np.asarray(t, float)
        return COOLINGS[self.noise].values(t, self.beta, self.alpha)

    @property
    def inertia(self) -> float | None:
        """μ where temperature and stability limit are known in closed form; else None."""
        if self.optimizer == "momentum":
            return float(self.values()["momentum"])
        return 0.0 if self.optimizer == "sgd" else None

    @property
    def is_plain_sgd(self) -> bool:
        """Whether each step is −ε·H and no more, as it is with a momentum of 0 too."""
        return self.inertia == 0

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

    @property
    def work(self) -> float:
        """What the app's limit on one request counts."""
        return float(self.runs) * self.steps
