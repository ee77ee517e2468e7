"""The theorems' hypotheses as tables and a sentence."""

from collections.abc import Sequence

from sgdviz.drawing.palette import ALARM, COLOURS, GREY
from sgdviz.drawing.scene import Table
from sgdviz.theory.convergence.hypotheses import Check

_SIGNS = {"holds": "✓\xa0yes", "seems": "✓\xa0seems", "fails": "✗\xa0no", "unknown": "?"}
_COLOURS = {"holds": COLOURS[2], "seems": COLOURS[2], "fails": ALARM, "unknown": GREY}
_PROMISES = {1: "w → w*", 2: "∇C → 0"}


def covers(checks: Sequence[Check], theorem: int) -> bool:
    return all(check.passed for check in checks if theorem in check.theorems)


def covers_any(checks: Sequence[Check]) -> bool:
    return any(covers(checks, theorem) for theorem in _PROMISES)


def promise(checks: Sequence[Check], is_borne_out: bool) -> str:
    """What the theorems say of the experiment. Nothing is promised that the runs deny."""
    for theorem, promised in _PROMISES.items():
        if covers(checks, theorem) and is_borne_out:
            return f"Theorem {theorem} seems to apply, so {promised}."
        if covers(checks, theorem):
            return f"Theorem {theorem}'s hypotheses seem met, but so far runs do not bear it out."
    # For each theorem, the first hypothesis in its way.
    first = (next(c for c in checks if n in c.theorems and not c.passed) for n in _PROMISES)
    blockers = list(dict.fromkeys(first))
    told = " and ".join(f"“{check.statement}”" for check in blockers)
    if any(check.verdict == "unknown" for check in blockers):
        return f"Neither theorem is seen to apply: they need {told}."
    verb = "fails" if len(blockers) == 1 else "fail"
    if sum(check.verdict == "fails" for check in checks) > len(blockers):
        verb += ", among others"
    return f"Neither theorem applies: {told} {verb}."


def checklist(checks: Sequence[Check]) -> Table:
    """A column for each theorem, blank where it does without the hypothesis."""
    rows = [
        (c.statement, *(_SIGNS[c.verdict] if n in c.theorems else "" for n in _PROMISES))
        for c in checks
    ]
    header = ("Hypothesis", "Thm\N{NBSP}1", "Thm\N{NBSP}2")
    return Table(header, rows, [_COLOURS[check.verdict] for check in checks])


def evidence(checks: Sequence[Check]) -> Table:
    rows = [(check.statement, _SIGNS[check.verdict], check.why) for check in checks]
    return Table(("Hypothesis", "Met?", "Why"), rows, [_COLOURS[c.verdict] for c in checks])
