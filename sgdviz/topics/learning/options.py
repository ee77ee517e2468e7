"""The options of the Learning and Networks pages."""

from typing import ClassVar

from sgdviz.engine.rule import MAX_RUNS
from sgdviz.learning.train import Trained
from sgdviz.settings.base import Settings, setting
from sgdviz.settings.knobs import Choice, Number

METHODS = {
    "batch": "Batch",
    "incremental": "Incremental",
    "langevin": "Langevin",
    "restarts": "Restarts",
}
CURES = {
    "none": "No cure",
    "decay": "Weight decay",
    "twist": "Linear term",
    "target": "Smaller targets",
}
VIEWS = {
    "watch": "Data and weights",
    "family": "Four algorithms, one rule",
    "batches": "One, a few or all examples",
    "order": "Replacement or epochs",
    "gain": "One gain against another",
    "redundancy": "Copies of the data",
    "overfitting": "A finite set or fresh examples",
}


class _Options(Settings):
    prefix: ClassVar[str] = "page."

    run: int = setting(
        Number(
            "Run shown", -1, -1, MAX_RUNS - 1, whole=True, help="Its number, from 0.", blank="best"
        )
    )

    @property
    def has_chosen_run(self) -> bool:
        return self.run >= 0

    def shown_run(self, trained: Trained) -> int:
        """A number beyond the runs means the last."""
        return min(self.run, trained.training.runs - 1) if self.has_chosen_run else trained.best


class LearningOptions(_Options):
    view: str = setting(Choice("Show", "watch", VIEWS))
    size: int = setting(Number("Mini-batch size", 10, 2, 1000, (2, 100), log=True, whole=True))
    across: int = setting(Number("Weight across", 0, 0, 100_000, whole=True))
    up: int = setting(Number("Weight up", 0, 0, 100_000, whole=True))

    def applies(self, name: str) -> bool:
        if name in ("across", "up", "run"):
            return self.view in ("watch", "batches", "order", "gain")
        return name != "size" or self.view == "batches"


class NetworkOptions(_Options):
    view: str = setting(
        Choice(
            "Show", "methods", {"methods": "Four ways to train", "saturation": "Growing weights"}
        )
    )
    method: str = setting(Choice("Method shown", "langevin", METHODS))
    cure: str = setting(Choice("Network shown", "none", CURES))
    slower: float = setting(
        Number("Incremental rate, times ε", 0.1, 1e-6, 1, help="One example needs a smaller step.")
    )
    restarts: int = setting(Number("Restarts", 3, 2, 20, whole=True, help="They share the steps."))
    goal: float = setting(
        Number(
            "Cost that counts as success",
            0,
            0,
            1e12,
            help="Automatic is a quarter above the best run's, at least 0.01, but below guessing.",
            blank="automatic",
        )
    )

    def applies(self, name: str) -> bool:
        if name in ("view", "run"):
            return True
        return self.view == ("saturation" if name == "cure" else "methods")
