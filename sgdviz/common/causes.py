"""The common reasons why runs give no answer. Every page asks here before it explains anything.

A page that reads its own story into runs that diverged, left the view or never moved would teach
a wrong thing.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sgdviz.common.wording import count_of, joined, listed, percent

#: With this share of the runs lost, those that are left tell nothing about the method.
_MOST = 0.5
#: Fewer runs beyond the view, or not at rest, are an ordinary result of noise, and go unsaid.
MANY = 0.1


@dataclass(frozen=True, kw_only=True)
class Fates:
    """What became of the runs of one experiment or training."""

    runs: int
    diverged: int = 0
    outside: int = 0
    #: The rate was zero at every step.
    stalled: bool = False
    has_minimum: bool = True
    #: Why runs were lost, and the mend.
    why_lost: str = "Each step overshoots by more than the last; lower the rate."


class Cause(NamedTuple):
    kind: Literal["diverged", "stalled", "outside", "no minimum"]
    sentence: str
    reason: str
    #: Whether it leaves the page nothing of its own to conclude.
    is_decisive: bool


def _some_runs(count: int, runs: int) -> str:
    if count < runs:
        return f"{percent(count / runs)} of {count_of(runs, 'run')}"
    return {1: "The one run", 2: "Both runs"}.get(runs, f"All {runs:,} runs")


def cause_of(fates: Fates) -> Cause | None:
    """The first that applies. Divergence comes before everything else."""
    runs, lost = fates.runs, fates.diverged + fates.outside
    clauses = []
    if fates.diverged:
        clauses.append(f"{_some_runs(fates.diverged, runs)} diverged")
    if fates.outside >= MANY * runs and not fates.stalled:
        who = percent(fates.outside / runs) if clauses else _some_runs(fates.outside, runs)
        clauses.append(f"{who} left the view")
    if clauses:
        kind: Literal["diverged", "outside"] = "diverged" if fates.diverged else "outside"
        is_decisive = lost >= _MOST * runs or not fates.has_minimum
        return Cause(kind, f"{listed(clauses)}.", fates.why_lost, is_decisive)
    if fates.stalled:
        reason = "A step is the rate times the gradient, noise included; raise the rate."
        return Cause("stalled", "No run moved, as the rate is 0.", reason, True)
    if not fates.has_minimum:
        sentence = "The view holds no minimum for runs to reach."
        return Cause("no minimum", sentence, "Try another view or cost.", True)
    return None


def cause_among(rivals: Mapping[str, Fates]) -> Cause | None:
    """For named methods side by side. It is decisive only when none of them is left to judge."""
    causes = {name: cause for name, fates in rivals.items() if (cause := cause_of(fates))}
    if not causes:
        return None
    names_by_sentence: dict[str, list[str]] = {}
    for name in sorted(causes, key=lambda name: causes[name].kind != "diverged"):
        names_by_sentence.setdefault(causes[name].sentence, []).append(name)
    sentences = [
        f"With {listed(names)}, {sentence[0].lower()}{sentence[1:]}"
        for sentence, names in names_by_sentence.items()
    ]
    first = causes[next(iter(names_by_sentence.values()))[0]]
    is_decisive = sum(cause.is_decisive for cause in causes.values()) == len(rivals)
    return Cause(first.kind, " ".join(sentences), first.reason, is_decisive)


def told(cause: Cause | None, sentence: str, reason: str = "") -> tuple[str, str]:
    """A page's own sentence and reason, led by the cause or giving way to it."""
    if cause is None:
        return sentence, reason
    if cause.is_decisive:
        return cause.sentence, cause.reason
    return joined(cause.sentence, sentence), cause.reason
