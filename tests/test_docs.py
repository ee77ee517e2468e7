"""The manual's examples run, its links lead somewhere, and its lists are whole."""

import re
import shlex
from pathlib import Path

import pytest

from sgdviz import Experiment
from sgdviz.cli import main
from sgdviz.drawing.display import Show
from sgdviz.engine.optimizers import OPTIMIZERS
from sgdviz.formulas.functions import FUNCTIONS
from sgdviz.landscapes.catalogue import CATALOGUE
from sgdviz.lessons.library import read_library
from sgdviz.settings import links
from sgdviz.topics.registry import LESSONS, PAGES
from tests.lessons.test_course import facts_of

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)


def read(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", read(page))


@pytest.mark.parametrize("page", [p for p in MANUAL if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    exec("\n".join(blocks(page, "python")), names)
    assert "sgdviz" in names


@pytest.mark.parametrize(
    "command",
    [
        line
        for page in MANUAL
        for block in blocks(page, "sh")
        for line in block.splitlines()
        if line.startswith("sgdviz ")
    ],
)
def test_commands_run(command, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    main(shlex.split(command, comments=True)[1:])
    assert capsys.readouterr().out


@each_page
def test_links_between_pages_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", read(target))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@each_page
def test_links_into_the_app_can_be_read(page):
    for name, query in re.findall(r"localhost:8501/(\w*)\?([^\s)`]+)", read(page)):
        pairs = links.read(query)
        Show.from_link(query)
        if name == "lessons":
            assert pairs["lesson.name"] in read_library(LESSONS.pages).lessons
        else:
            assert PAGES[name or "explore"].read(pairs).link()


def test_every_key_landscape_and_function_is_listed():
    keys = [*Experiment.knobs(), *(Show.prefix + key for key in Show.knobs()), *CATALOGUE]
    lists = read("links.md") + read("speed.md") + read("formulas.md")
    assert [key for key in [*keys, *OPTIMIZERS] if f"`{key}`" not in lists] == []
    assert set(FUNCTIONS) <= set(re.findall(r"\w+", read("formulas.md")))


def test_the_example_lesson_works(tmp_path):
    (tmp_path / "mine.toml").write_text(*blocks("teaching.md", "toml"), encoding="utf-8")
    file = read_library(LESSONS.pages, tmp_path).lessons["mine"]
    assert "{" not in file.explanation(facts_of(file.demonstration()))
    tries = ({}, links.read(file.lesson.challenge.solution))
    assert [file.is_met(facts_of(file.attempt(tried))) for tried in tries] == [False, True]
