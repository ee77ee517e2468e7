"""Lessons of format 2 hold LaTeX, and those of format 1 do not."""

from pathlib import Path

import pytest

from sgdviz.lessons.checking import faults_of
from sgdviz.lessons.library import read_library
from sgdviz.topics.registry import LESSONS, PAGES
from tests.browsing import Browser

TYPESET = (Path(__file__).parents[1] / "browser" / "own_lessons" / "typeset.toml").read_text(
    "utf-8"
)


def library_with(folder, text):
    (folder / "own.toml").write_text(text, "utf-8")
    return read_library(LESSONS.pages, folder)


def test_formulas_are_kept_apart_from_text_and_facts(tmp_path):
    assert faults_of(library_with(tmp_path, TYPESET).lessons["own"], PAGES) == []
    browser = Browser("lessons?lesson.name=own", lessons_folder=tmp_path)
    assert browser.blocks("Words")[0].text == [
        "For $5, take steps of ",
        r"\varepsilon \frac{dC}{dx}",
        ".",
    ]
    said = browser.edit("guess", 2).blocks("Words")[0].text
    assert said == [f"It ends at {0.98**20:.3f}, which is ", r"(1 - 2\varepsilon)^{20}", "."]


def test_format_1_keeps_its_dollars(tmp_path):
    library_with(tmp_path, TYPESET.replace("format = 2", "format = 1"))
    browser = Browser("lessons?lesson.name=own", lessons_folder=tmp_path)
    assert browser.blocks("Words")[0].text == r"For \$5, take steps of $\varepsilon \frac{dC}{dx}$."


@pytest.mark.parametrize(
    ("goal", "advice"),
    [
        (r'"Raise $\beta$."', "challenge.goal: loses its backslashes"),
        (r'"Follow $\nabla C$."', "challenge.goal: loses its backslashes"),
        (r'"Lower $\alpha$."', "LaTeX needs single ones"),
        ('"It costs $5."', "challenge.goal: has a $ that is never closed"),
    ],
)
def test_latex_that_toml_would_spoil_is_refused(tmp_path, goal, advice):
    (fault,) = library_with(tmp_path, TYPESET.replace('"Get there."', goal)).faults
    assert advice in fault
