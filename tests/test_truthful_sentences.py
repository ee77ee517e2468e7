"""Every page, view and lesson, with runs that diverge, runs that never move, and a single run."""

import re

import pytest

from sgdviz import InputError
from sgdviz.common.intervals import wilson
from sgdviz.common.jobs import finish
from sgdviz.common.wording import interval
from sgdviz.interface.page import reporting
from sgdviz.lessons.library import read_library
from sgdviz.settings import links
from sgdviz.topics.annealing.report import TOPICS
from sgdviz.topics.learning.options import VIEWS
from sgdviz.topics.registry import LESSONS, PAGES
from sgdviz.topics.search.race import race_report

WELL = "cost=double-well&steps=200&runs=200"
DATA = {"family": "data=apart"}
EVERY_VIEW = [
    ("explore", WELL),
    ("explore", "cost=himmelblau&runs=20&steps=50&show.follow=0&optimizer=momentum"),
    ("compare", f"{WELL}&vs2.beta=3"),
    ("convergence", WELL),
    ("convergence", "cost=bowl&steps=200&runs=50"),
    ("tune", f"{WELL}&page.size=3&page.runs=10"),
    *(("annealing", f"{WELL}&page.topic={topic}") for topic in TOPICS),
    *(
        ("learning", f"model=adaline&runs=5&steps=300&{DATA.get(view, '')}&page.view={view}")
        for view in VIEWS
    ),
    ("networks", "model=mlp&data=wave&runs=5&steps=100&beta=0.1"),
    ("networks", "model=mlp&runs=5&steps=100&twist=0.5&page.view=saturation"),
]
each_view = pytest.mark.parametrize(("page", "link"), EVERY_VIEW)
NO_NUMBER = re.compile(r"(?<![\w%])–(?!\w)|\b(nan|inf)\b|(?<!or )(?<!is )\bundefined")


def words_of(page, link, **changes):
    """The sentence and reason, once every other text on the page has been checked."""
    report = finish(reporting(PAGES[page].read(links.read(link) | changes)))
    cells = [cell for table in report.tables.values() for row in table.rows for cell in row]
    panels = [f"{p.title} {p.summary}" for column in report.scene.columns for p in column]
    texts = [report.sentence, report.reason, *cells, *panels, *report.scene.captions]
    assert [text for text in texts if NO_NUMBER.search(text)] == []
    return report.sentence, report.reason


@each_view
def test_divergence_comes_first(page, link):
    sentence, reason = words_of(page, link, rate="50", schedule="constant")
    assert "diverge" in sentence.split(". ")[0]
    assert not re.search("Too close|was noise|steps enough", f"{sentence} {reason}")


@each_view
def test_a_zero_rate_is_named(page, link):
    assert re.search(r"rate (is|of) 0\b", " ".join(words_of(page, link, rate="0")))


@each_view
def test_one_run_is_not_spoken_of_as_many(page, link):
    assert not re.search(r"\b1 runs", " ".join(words_of(page, link, runs="1")))


@pytest.mark.parametrize(("rate", "named"), [("50", "diverged"), ("0", "rate is 0")])
def test_the_race_says_why_the_rule_lost(rate, named):
    setup = PAGES["search"].read(links.read(f"{WELL}&page.seeds=4&rate={rate}"))
    race = finish(race_report(setup.subject, setup.options))
    assert named in race.reason
    assert not NO_NUMBER.search(str(race.tables))


def test_fast_cooling_at_a_high_rate_is_no_close_call():
    link = "page.topic=depth&cost=double-well&beta=18&alpha=0.02&steps=600&rate=0.2"
    assert words_of("annealing", link)[0] == "All 2,000 runs diverged."


@pytest.mark.parametrize("name", read_library(LESSONS.pages).lessons)
def test_a_challenge_never_quotes_a_missing_number(name):
    file = read_library(LESSONS.pages).lessons[name]
    for key in file.lesson.challenge.controls:
        for value in ("0", "3", "1000"):
            try:
                setup = file.attempt({key: value})
                if setup.work > 2e7:
                    continue
                report = finish(reporting(setup))
            except InputError:
                continue
            status = file.status(file.facts(setup, report), report)
            assert status
            assert not NO_NUMBER.search(status), status
            assert not report.cause or report.cause.sentence in status


def test_the_noise_floor_lesson_says_that_its_runs_diverged():
    file = read_library(LESSONS.pages).lessons["noise-floor"]
    setup = file.attempt({"rate": "3"})
    report = finish(reporting(setup))
    assert file.status(setup.facts(report), report).startswith("All 2,000 runs diverged.")


@pytest.mark.parametrize(
    ("count", "text"), [(1, "0.001–0.028%"), (0, "0.000–0.019%"), (19_999, "99.972–99.999%")]
)
def test_an_interval_keeps_the_digits_that_it_needs(count, text):
    assert interval(*map(float, wilson(count, 20_000))) == text
