"""What a page shows for its settings. Pages and lessons both draw from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from sgdviz.common.causes import Cause, told
from sgdviz.common.wording import joined
from sgdviz.drawing.scene import Scene, Table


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
    #: Why the runs give no plain answer, if they do not. Lessons lead with it too.
    cause: Cause | None = None

    def led_by(self, cause: Cause | None) -> Self:
        """The report, with a common cause put before its own words or in their place."""
        sentence, reason = told(cause, self.sentence, self.reason)
        return replace(self, sentence=sentence, reason=reason, cause=cause)

    def __str__(self) -> str:
        tables = (f"{label}\n{table}" for label, table in self.tables.items())
        return "\n\n".join([joined(self.sentence, self.reason), *tables])
