"""The settings of a global search: the `page.` keys of its link."""

from typing import ClassVar

from sgdviz.engine.rule import Rule
from sgdviz.settings.base import Settings, setting
from sgdviz.settings.knobs import Choice, Number

METHODS = {"descent-ascent": "Descent/ascent", "tunneling": "Tunneling", "multistart": "Multistart"}
#: One evaluation by every racer takes about as long as this many of the engine's updates.
_UPDATES_PER_EVALUATION = 1000


class Search(Settings):
    prefix: ClassVar[str] = "page."

    method: str = setting(Choice("Method", "descent-ascent", METHODS))
    nudge: str = setting(
        Choice(
            "Nudges",
            "random",
            {"random": "Random, from a corner", "fixed": "One direction, from the start"},
            "Which way the walk steps off each minimum and maximum.",
        )
    )
    angle: float = setting(
        Number("Direction (degrees)", 0, -360, 360, (0, 360), help="0 is right and 90 is up.")
    )
    budget: int = setting(
        Number(
            "Budget",
            2000,
            10,
            200_000,
            (100, 20_000),
            log=True,
            whole=True,
            help="Evaluations allowed. Each gives the cost and its gradient at one point.",
        )
    )
    seeds: int = setting(Number("Seeds in the race", 40, 2, 1000, whole=True))
    starts: str = setting(
        Choice(
            "Starts in the race",
            "random",
            {"random": "A random one for each seed", "given": "The experiment's start"},
            "One start for all seeds can hand a method the same stroke of luck every time.",
        )
    )

    def applies(self, name: str) -> bool:
        if name == "angle":
            return self.applies("nudge") and self.nudge == "fixed"
        return name != "nudge" or self.method == "descent-ascent"

    @property
    def undrawn(self) -> tuple[str, ...]:
        """The picture is of the walk, and these are the race's."""
        rule = (name for name in Rule.knobs() if name != "seed")
        return (*rule, "sampling", "batch", "precision", "page.seeds", "page.starts")

    def race_work(self, heaviness: float) -> float:
        """What the app's limit on one request counts, on a formula of that `heaviness`."""
        return self.seeds * self.budget * _UPDATES_PER_EVALUATION * (1 + heaviness / 4)
