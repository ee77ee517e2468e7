"""What a lesson file holds. docs/teaching.md describes the format."""

import contextlib
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, StringConstraints

from sgdviz.common.causes import told
from sgdviz.common.errors import InputError, quoted
from sgdviz.drawing.report import Report
from sgdviz.interface.blocks import Prose
from sgdviz.interface.page import ReportPage, Setup
from sgdviz.interface.visit import owner_of
from sgdviz.lessons import prose
from sgdviz.lessons.facts import Condition, Facts, can_quote, names_in, read_condition, with_numbers
from sgdviz.settings import links

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_Condition = Annotated[Condition, PlainValidator(read_condition)]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Prediction(_Table):
    question: _Text
    choices: Annotated[tuple[_Text, ...], Field(min_length=2, max_length=6)]
    #: The right choice, counted from 1.
    answer: Annotated[int, Field(ge=1)]
    #: What the engine must give for that answer to be true.
    because: tuple[_Condition, ...] = ()


class Challenge(_Table):
    goal: _Text
    #: Link keys that differ from the lesson's own at the challenge's start.
    start: str = ""
    #: The link keys that a student may change.
    controls: Annotated[tuple[str, ...], Field(min_length=1, max_length=6)]
    met_when: Annotated[tuple[_Condition, ...], Field(min_length=1)]
    #: A line that says how near the student is.
    status: str = ""
    hint: str = ""
    #: Values of the controls that meet the challenge.
    solution: str = ""


class Lesson(_Table):
    #: 2 reads $…$ in a text as LaTeX.
    format: Literal[1, 2] = 1
    title: _Text
    source: str = ""
    page: str = "explore"
    link: _Text
    setup: _Text
    explanation: _Text
    prediction: Prediction
    challenge: Challenge

    def texts(self) -> Iterator[tuple[str, str]]:
        """What students read, by field."""
        yield from (("setup", self.setup), ("explanation", self.explanation))
        yield "prediction.question", self.prediction.question
        yield from (("prediction.choices", choice) for choice in self.prediction.choices)
        for name in ("goal", "status", "hint"):
            yield f"challenge.{name}", getattr(self.challenge, name)


class LessonFile:
    """A lesson that has been checked. Any fault in it is named by file and field."""

    def __init__(self, file: str, lesson: Lesson, pages: Sequence[ReportPage[Any, Any]]) -> None:
        self.file, self.lesson = file, lesson
        with self._blaming("page"):
            known = {page.name: page for page in pages}
            if lesson.page not in known:
                raise ValueError(f"must be one of {', '.join(known)}, not {quoted(lesson.page)}")
        self._page = known[lesson.page]
        with self._blaming("prediction.answer"):
            if lesson.prediction.answer > (count := len(lesson.prediction.choices)):
                raise ValueError(f"must be the number of a choice, from 1 to {count}")
        if self.has_latex:
            for field, text in lesson.texts():
                with self._blaming(field):
                    prose.check_formulas(text)

    @property
    def has_latex(self) -> bool:
        return self.lesson.format > 1

    def shielded(self, text: str) -> str:
        return prose.shielded(text) if self.has_latex else text

    def shown(self, text: str) -> Prose:
        return prose.pieces_of(text) if self.has_latex else text

    @contextlib.contextmanager
    def _blaming(self, field: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise fault(self.file, field, str(error)) from None

    def check_links(self) -> None:
        self.demonstration()
        start = self.attempt({})
        with self._blaming("challenge.controls"):
            for key in self.lesson.challenge.controls:
                owner_of(start.sections, key)
        with self._blaming("challenge.solution"):
            solution = links.read(self.lesson.challenge.solution)
            if others := sorted(solution.keys() - set(self.lesson.challenge.controls)):
                raise ValueError(f"changes {quoted(others[0])}, which is not among the controls")
            self.attempt(solution)

    def demonstration(self) -> Setup[Any, Any]:
        with self._blaming("link"):
            return self._page.read(links.read(self.lesson.link))

    def attempt(self, changes: Mapping[str, str]) -> Setup[Any, Any]:
        """The challenge after a student's changes. Only those to its controls count."""
        lesson = self.lesson
        with self._blaming("challenge.start"):
            pairs = links.read(lesson.link) | links.read(lesson.challenge.start)
            self._page.read(pairs)
        allowed = {key: text for key, text in changes.items() if key in lesson.challenge.controls}
        return self._page.read(pairs | allowed)

    def explanation(self, facts: Facts) -> str:
        """Refused if the engine contradicts the stated answer, which would teach a wrong thing."""
        with self._blaming("prediction.because"):
            for condition in self.lesson.prediction.because:
                if not condition.holds(facts):
                    found = f"{condition.fact} = {facts[condition.fact]:.4g}"
                    raise ValueError(f"does not hold, as the experiment gives {found}")
        with self._blaming("explanation"):
            return prose.unshielded(with_numbers(self.shielded(self.lesson.explanation), facts))

    def facts(self, attempt: Setup[Any, Any], report: Report) -> Facts:
        """Those of an attempt. One that a student's change has taken away has no number."""
        if attempt == self.attempt({}):  # A name that is unknown at the start is the author's slip.
            return attempt.facts(report)
        task = self.lesson.challenge
        names = [name for each in task.met_when for name in each.names]
        names += names_in(self.shielded(task.status))
        return dict.fromkeys(names, math.nan) | dict(attempt.facts(report))

    def is_met(self, facts: Facts) -> bool:
        with self._blaming("challenge.met_when"):
            verdicts = [condition.holds(facts) for condition in self.lesson.challenge.met_when]
        return all(verdicts)

    def status(self, facts: Facts, report: Report) -> str:
        """How near the student is. Where the lesson's own line falls short, the page speaks."""
        line = self.shielded(self.lesson.challenge.status)
        with self._blaming("challenge.status"):
            filled, is_whole = prose.unshielded(with_numbers(line, facts)), can_quote(line, facts)
        if line and is_whole:
            return " ".join(told(report.cause, filled)).strip()
        if report.cause and report.cause.is_decisive:
            filled = ""
        return f"{filled} {report.sentence} {report.reason}".strip()


def fault(file: str, field: str, reason: str) -> InputError:
    return InputError(field, f"{file}, {field}: {reason.rstrip('.')}.")
