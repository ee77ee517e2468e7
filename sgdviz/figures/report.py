"""What a page shows for its settings. Pages and lessons both draw from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sgdviz.figures.scene import Scene, Table


@dataclass(frozen=True, kw_only=True, eq=False)
class Report:
    scene: Scene
    #: What happened, in one computed sentence, and why.
    sentence: str
    reason: str = ""
    #: The cost and the rule in LaTeX, a piece at a time.
    equations: Sequence[str] = ()
    #: By label.
    tables: Mapping[str, Table] = field(default_factory=dict)
    #: The numbers that a lesson may quote and check. Lesson files hold their names.
    facts: Mapping[str, float] = field(default_factory=dict)
