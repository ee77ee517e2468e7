"""A short course. In each lesson: commit to a prediction, see what happens, meet a challenge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sgdviz.common.errors import InputError, quoted
from sgdviz.common.jobs import Job
from sgdviz.drawing.report import Report
from sgdviz.interface import parts
from sgdviz.interface.blocks import Block, Button, Edit, Group, Heading, Menu, Verdict, Words
from sgdviz.interface.page import Change, Page, ReportPage, Setup, Showing, reporting
from sgdviz.interface.visit import Pairs, Place, Surroundings, Visit, control_for, owner_of
from sgdviz.lessons.lesson import LessonFile
from sgdviz.lessons.library import Library, read_library
from sgdviz.lessons.progress import ATTEMPT, Progress
from sgdviz.settings import links
from sgdviz.settings.base import Settings


@dataclass(frozen=True)
class _Sitting:
    library: Library
    progress: Progress
    #: What the student has set in the challenge, by the lesson's own link keys.
    tried: Pairs

    @property
    def file(self) -> LessonFile:
        return self.library.lessons[self.progress.name]

    @property
    def setup(self) -> Setup[Any, Any]:
        """What the stage runs."""
        is_trying = self.progress.stage == "try"
        return self.file.attempt(self.tried) if is_trying else self.file.demonstration()

    @property
    def titles(self) -> dict[str, str]:
        lessons = enumerate(self.library.lessons.items(), 1)
        return {name: f"{number}. {file.lesson.title}" for number, (name, file) in lessons}


class _Stage(NamedTuple):
    on_screen: list[Block]
    below: Sequence[Block] = ()


def _report(visit: Visit[_Sitting], setup: Setup[Any, Any]) -> Job[Report]:
    visit.around.host.check_work(setup.work)
    return visit.around.compute(reporting, setup)


def _carry(visit: Visit[_Sitting], setup: Setup[Any, Any]) -> Block:
    place = Place(setup.page.name, links.read(setup.link()))
    return parts.link_to(visit, f"Open in {setup.page.title}", place, Edit("carry"))


def _share(visit: Visit[_Sitting]) -> list[Block]:
    return [parts.GAP, parts.share_menu(visit, switches=["projector"])]


def _predicting(visit: Visit[_Sitting]) -> Job[_Stage]:
    file, setup = visit.state.file, visit.state.setup
    choices = enumerate(file.lesson.prediction.choices, 1)
    words = [
        Words(file.shown(file.lesson.setup)),
        Verdict(file.shown(file.lesson.prediction.question)),
        *(Button(file.shown(choice), Edit("guess", str(guess))) for guess, choice in choices),
    ]
    preview = yield from setup.page.previewing(setup, visit.around)
    columns = [Group("stack", words), parts.picture(visit, preview.scene, "lesson-preview")]
    how = Words("Choose an answer, and the experiment runs.", "caption")
    return _Stage([Group("columns", columns), Group("tools", [how, *_share(visit)])])


def _seeing(visit: Visit[_Sitting]) -> Job[_Stage]:
    file, progress, setup = visit.state.file, visit.state.progress, visit.state.setup
    report, prediction = (yield from _report(visit, setup)), file.lesson.prediction
    choices = dict(enumerate(prediction.choices, 1))
    answer, chosen = choices[prediction.answer], choices.get(progress.guess)
    yours = file.shown(f"You chose: {chosen}") if chosen else ""
    verdict = Verdict(file.shown(f"The answer: {answer}"), yours)
    if progress.guess == prediction.answer:
        verdict = Verdict(file.shown(f"You were right: {answer}"), is_good=True)
    onwards = Button("On to the challenge", Edit("lesson.stage", "try"), is_primary=True)
    again = Button("Start again", Edit("lesson.name", progress.name))
    on_screen = [
        verdict,
        Words(file.shown(file.explanation(setup.facts(report)))),
        replace(parts.picture(visit, report.scene, "lesson-result"), autoplay=True),
        Group("tools", [onwards, _carry(visit, setup), again, *_share(visit)]),
    ]
    return _Stage(on_screen, [*parts.lead(report), *parts.tables(report)])


def _trying(visit: Visit[_Sitting]) -> Job[_Stage]:
    file, name, setup = visit.state.file, visit.state.progress.name, visit.state.setup
    task, controls = file.lesson.challenge, list[Block]()
    for key in task.controls:
        settings, own = owner_of(setup.sections, key)
        if own in settings.pairs():
            controls.append(control_for(ATTEMPT + key, settings, own, visit.around.host))
    report = yield from _report(visit, setup)
    facts = file.facts(setup, report)
    is_met = file.is_met(facts)

    names, tools = list(visit.state.library.lessons), list[Block]()
    if name != names[-1]:
        following = Edit("lesson.name", names[names.index(name) + 1])
        tools.append(Button("Next lesson", following, is_primary=True))
    hint: list[Block] = [Words(file.shown(task.hint))] if task.hint else []
    if task.solution:
        hint.append(Button("Show a solution", Edit("solution")))
    tools += [*parts.folder("Hint", hint, floats=True), _carry(visit, setup)]
    tools.append(Button("Start again", Edit("lesson.name", name)))
    verdict = "Challenge met. To hand it in, copy the link under Share." if is_met else "Not yet."
    return _Stage(
        [
            Words(file.shown(task.goal)),
            Group("tools", controls),
            Verdict(verdict, file.shown(file.status(facts, report)), is_met),
            parts.picture(visit, report.scene, "lesson-challenge"),
            Group("tools", [*tools, *_share(visit)]),
        ]
    )


class LessonsPage(Page[_Sitting]):
    name, title = "lessons", "Lessons"
    room_keys = ("show.projector",)  # A choice of another page's controls would hide the list.

    def __init__(self, pages: Sequence[ReportPage[Any, Any]]) -> None:
        #: Those that a lesson can run.
        self.pages = tuple(pages)

    def opened(self, pairs: Pairs, around: Surroundings) -> tuple[_Sitting, Pairs]:
        for key in pairs:
            if not key.startswith((Progress.prefix, ATTEMPT, "show.", "embed")):
                message = f"{quoted(key)} is not a key of a lesson's link; use lesson.name."
                raise InputError(key, message)
        library = read_library(self.pages, around.host.lessons_folder)
        progress = Progress.from_pairs(links.section(pairs, Progress.prefix))
        progress = progress.replace(name=progress.name or next(iter(library.lessons)))
        if progress.name not in library.lessons:
            message = f"lesson.name is {quoted(progress.name)}, and there is no such lesson here."
            raise InputError("name", message)
        sitting = _Sitting(library, progress, links.section(pairs, ATTEMPT))
        if sitting.tried:
            around.host.check_work(sitting.setup.work)
        return sitting, links.read(progress.link()) | links.prefixed(sitting.tried, ATTEMPT)

    def sections(self, state: _Sitting) -> Mapping[str, Settings]:
        return {Progress.prefix: state.progress}

    def edited(self, visit: Visit[_Sitting], edit: Edit) -> Change:
        sitting = visit.state
        match edit.key:
            case "lesson.name":
                return Change({edit.key: edit.text} | visit.room)
            case "carry":
                setup = sitting.setup
                return Change(links.read(setup.link()) | visit.room, page=setup.page.name)
            case "guess":
                texts = {"lesson.guess": edit.text, "lesson.stage": "see"}
            case "solution":
                kept = {k: text for k, text in visit.pairs.items() if not k.startswith(ATTEMPT)}
                solution = links.read(sitting.file.lesson.challenge.solution)
                return Change(kept | links.prefixed(solution, ATTEMPT))
            case "click" | "bar":
                texts = {}
            case _:
                texts = {edit.key: edit.text}
        return Change({**visit.pairs, **texts})

    def controls(self, visit: Visit[_Sitting]) -> list[Block]:
        sitting, found = visit.state, list[Block]()
        if visit.offers("lesson.name"):
            options, name = list(sitting.titles.items()), sitting.progress.name
            found.append(
                Menu(key="lesson.name", label="Lessons", text=name, options=options, is_open=True)
            )
        return [*found, *(Words(fault, "problem") for fault in sitting.library.faults)]

    def showing(self, visit: Visit[_Sitting]) -> Showing:
        sitting = visit.state
        stages = {"predict": _predicting, "see": _seeing, "try": _trying}
        stage = yield from stages[sitting.progress.stage](visit)
        heading = Heading(sitting.titles[sitting.progress.name], sitting.file.lesson.source)
        yield [Group("screen", [heading, *stage.on_screen]), *stage.below]
