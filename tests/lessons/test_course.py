"""Every shipped lesson, run by the engine."""

import pytest

from sgdviz.common.jobs import finish
from sgdviz.interface.page import reporting
from sgdviz.lessons.library import read_library
from sgdviz.settings import links
from sgdviz.topics.registry import LESSONS

COURSE = read_library(LESSONS.pages)


def facts_of(setup):
    return setup.facts(finish(reporting(setup)))


def test_the_course_is_whole():
    assert COURSE.faults == []
    assert len(COURSE.lessons) >= 12


@pytest.mark.parametrize("name", COURSE.lessons)
def test_the_stated_answer_is_what_the_engine_gives(name):
    file = COURSE.lessons[name]
    file.check_links()
    facts = facts_of(file.demonstration())
    assert file.lesson.source
    assert max(file.demonstration().work, file.attempt({}).work) <= 2e9  # It runs for a class.
    assert file.lesson.prediction.because
    assert all(condition.holds(facts) for condition in file.lesson.prediction.because)
    assert "{" in file.lesson.explanation
    assert "{" not in file.explanation(facts)


@pytest.mark.parametrize("name", COURSE.lessons)
def test_the_challenge_can_be_met_but_is_not_met_at_the_start(name):
    file = COURSE.lessons[name]
    solution = links.read(file.lesson.challenge.solution)
    at_start, solved = (file.is_met(facts_of(file.attempt(tried))) for tried in ({}, solution))
    assert not at_start
    assert solved
