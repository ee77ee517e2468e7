"""Runs a lesson as a student would, and finds the slips that would otherwise pass in silence."""

import re
from collections.abc import Collection, Iterator, Mapping
from urllib.parse import urlsplit

from sgdviz.common.errors import InputError, quoted
from sgdviz.common.jobs import finish
from sgdviz.drawing.display import Show
from sgdviz.interface.host import Host
from sgdviz.interface.page import reporting
from sgdviz.interface.visit import owner_of
from sgdviz.lessons.facts import QUOTE
from sgdviz.lessons.lesson import LessonFile, fault
from sgdviz.settings import links

#: The facts that lie between 0 and 1.
_SHARE = re.compile(r"(\w+_)?(success|settled|other|outside|diverged|share)(_\w+)?")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}")
_Slips = Iterator[tuple[str, str]]


def attempted(file: LessonFile, tried: Mapping[str, str]) -> tuple[bool, str]:
    """Whether these values of the controls meet the challenge, and what the page says of them."""
    setup = file.attempt(tried)
    Host().check_work(setup.work)
    report = finish(reporting(setup))
    facts = file.facts(setup, report)
    return file.is_met(facts), file.status(facts, report)


def _of_the_link(file: LessonFile, pages: Collection[str]) -> _Slips:
    lesson, prefixes = file.lesson, (*file.demonstration().sections, Show.prefix, "embed")
    path = urlsplit(lesson.link).path.strip("/").rpartition("/")[2] if "?" in lesson.link else ""
    if path in pages and path != lesson.page:
        yield "link", f"is an address of the {path} page, but page is {quoted(lesson.page)}"
    pairs = links.read(lesson.link)
    for key in sorted(pairs.keys() - links.section(pairs, "").keys()):
        if not key.startswith(tuple(filter(None, prefixes))):
            yield "link", f"has {quoted(key)}, which the {lesson.page} page ignores; check page"


def _of_the_words(file: LessonFile) -> _Slips:
    lesson, task = file.lesson, file.lesson.challenge
    for field, text in lesson.texts():
        words = file.shielded(text)
        if field in ("explanation", "challenge.status"):
            words = QUOTE.sub("", words)
        if found := _PLACEHOLDER.search(words):
            advice = "only explanation and status quote facts, as {name} or {name%}"
            yield field, f"{quoted(found[0])} would be shown as it stands; {advice}"
    conditions = {
        "prediction.because": lesson.prediction.because,
        "challenge.met_when": task.met_when,
    }
    for field, each in conditions.items():
        for fact, _, bound in each:
            if _SHARE.fullmatch(fact) and isinstance(bound, float) and bound > 1:
                yield field, f"{fact} is a share from 0 to 1; write {bound:g}% for {bound:g}"


def _of_the_controls(file: LessonFile) -> _Slips:
    task = file.lesson.challenge
    setups = [file.attempt({}), file.attempt(links.read(task.solution))]
    for key in task.controls:
        owners = (owner_of(setup.sections, key) for setup in setups)
        if not any(name in settings.pairs() for settings, name in owners):
            yield "challenge.controls", f"{quoted(key)} has no effect with these settings"


def _of_the_demonstration(file: LessonFile) -> _Slips:
    setup = file.demonstration()
    Host().check_work(setup.work)
    file.explanation(setup.facts(finish(reporting(setup))))  # It raises what is wrong with it.
    yield from ()  # As a generator, like the others, it runs only when it is read.


def _of_the_challenge(file: LessonFile) -> _Slips:
    is_met, status = attempted(file, {})
    if is_met:
        yield "challenge.met_when", "holds at the start, before the student has done anything"
    if solution := links.read(file.lesson.challenge.solution):
        is_met, status = attempted(file, solution)
        if not is_met:
            yield "challenge.solution", f"does not meet the challenge. {status}"


def faults_of(file: LessonFile, pages: Collection[str]) -> list[str]:
    """A sentence for each, with the file and the field."""
    checks = [
        _of_the_link(file, pages),
        _of_the_words(file),
        _of_the_controls(file),
        _of_the_demonstration(file),
        _of_the_challenge(file),
    ]
    found = []
    for check in checks:
        try:
            for field, reason in check:
                found.append(str(fault(file.file, field, reason)))
        except InputError as error:
            is_named = str(error).startswith(file.file)
            found.append(str(error if is_named else fault(file.file, "link", str(error))))
    return list(dict.fromkeys(found))
