"""A lesson's three stages: commit to a prediction, see what happens, meet a challenge."""

import functools

import streamlit as st

from sgdviz.common.errors import InputError
from sgdviz.drawing.preview import previewing
from sgdviz.drawing.report import Report
from sgdviz.lessons.lesson import LessonFile
from sgdviz.lessons.progress import ATTEMPT, Progress
from sgdviz.lessons.setups import Setup, reporting
from sgdviz.settings import links
from sgdviz.simulation.experiment import Experiment
from sgdviz.ui import text
from sgdviz.ui.address import Address, DamagedLink, Form
from sgdviz.ui.controls import widget
from sgdviz.ui.navigation import carry
from sgdviz.ui.player import player
from sgdviz.ui.work import check_work, compute


def _report(setup: Setup) -> Report:
    check_work(setup.work)
    return compute(reporting, setup)


def predict(file: LessonFile, progress: Form[Progress]) -> None:
    lesson, subject = file.lesson, file.demonstration().sections[""]
    words, picture = st.columns([1, 1.15], gap="medium")
    with words:
        text.paragraphs(lesson.setup)
        text.verdict(lesson.prediction.question)
        for guess, choice in enumerate(lesson.prediction.choices, 1):
            commit = functools.partial(progress.edit, "guess", str(guess), stage="see")
            st.button(text.literal(choice), key=f"guess-{guess}", on_click=commit, width="stretch")
        st.caption("Choose one, and the experiment runs.")
    if isinstance(subject, Experiment):
        with picture:
            player(compute(previewing, subject), "lesson-preview")


def see(file: LessonFile, progress: Form[Progress]) -> None:
    prediction, guess, setup = file.lesson.prediction, progress.value.guess, file.demonstration()
    report = _report(setup)
    explanation = file.explanation(setup.facts(report))
    answer = prediction.choices[prediction.answer - 1]
    if guess == prediction.answer:
        text.verdict(f"You were right: {answer}", tone="good")
    else:
        chosen = dict(enumerate(prediction.choices, 1)).get(guess)
        text.verdict(f"The answer: {answer}", f"You chose: {chosen}" if chosen else "")
    text.paragraphs(explanation)
    with st.container(key="lesson-picture"):
        player(report.scene, "lesson-result")
    with st.container(horizontal=True, gap="xsmall"):
        onwards = functools.partial(progress.edit, "stage", "try")
        st.button("On to the challenge", on_click=onwards, type="primary")
        carry(setup.page, setup.link())
    text.lead(report)
    text.tables(report)


def _change(file: LessonFile, address: Address, key: str, typed: str) -> None:
    with address.editing(ATTEMPT + key, typed):
        changes = links.section(address.pairs, ATTEMPT) | {key: typed}
        check_work(file.attempt(changes).work)
        address.store(ATTEMPT, changes)


def challenge(file: LessonFile, address: Address) -> None:
    task = file.lesson.challenge
    try:
        setup = file.attempt(links.section(address.pairs, ATTEMPT))
    except InputError as error:
        raise DamagedLink(str(error)) from None
    text.paragraphs(task.goal)
    with st.container(horizontal=True, gap="medium"):
        for key in task.controls:
            settings, name = setup.owner(key)
            if name in settings.pairs():
                apply = functools.partial(_change, file, address, key)
                widget(address, ATTEMPT + key, settings.knob(name), settings.text(name), apply, 220)
    report = _report(setup)
    facts = file.facts(setup, report)
    sentence, tone = ("Challenge met.", "good") if file.is_met(facts) else ("Not yet.", "")
    text.verdict(sentence, file.status(facts, report), tone)
    with st.container(key="lesson-picture"):
        player(report.scene, "lesson-challenge")


def challenge_help(file: LessonFile, address: Address) -> None:
    """A hint and a solution, for a horizontal container."""
    task = file.lesson.challenge

    def solve() -> None:
        with address.editing("solution"):
            address.refused.clear()
            address.store(ATTEMPT, links.read(task.solution))

    if task.hint or task.solution:
        with st.popover("Hint"):
            text.paragraphs(task.hint)
            if task.solution:
                st.button("Show a solution", on_click=solve)
    setup = file.attempt(links.section(address.pairs, ATTEMPT))
    carry(setup.page, setup.link())
