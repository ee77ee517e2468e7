"""A lecturer's own lesson files."""

import pytest

from sgdviz import InputError
from sgdviz.cli import main
from sgdviz.lessons.library import read_lesson, read_library
from sgdviz.topics.registry import LESSONS

OWN = """
title = "Café lesson"
link = "cost=x^2&start=1&rate=0.01&steps=10"
setup = "Où s'arrête-t-il ?"
explanation = "It ends at {median_cost}."

[prediction]
question = "Does it get there?"
choices = ["Yes", "No"]
answer = 2
because = ["median_cost > 0.1"]

[challenge]
goal = "Get there."
controls = ["rate"]
met_when = ["median_cost < 0.001"]
solution = "rate=0.5"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "2 mine.toml").write_text(OWN, encoding, newline="\r\n")
    library = read_library(LESSONS.pages, tmp_path)
    assert (library.faults, list(library.lessons)[-1]) == ([], "mine")
    assert library.lessons["mine"].lesson.setup == "Où s'arrête-t-il ?"


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('goal = "Get there."', "", "challenge.goal: is missing"),
        ("question", "qestion", "prediction.qestion: is not a field"),
        ("answer = 2", "answer = 3", "prediction.answer"),
        ('["Yes", "No"]', '"Yes"', "prediction.choices: must be a list"),
        ("rate=0.01", "rate=fast", "link: rate must be"),
        ('["rate"]', '["speed"]', "challenge.controls: 'speed'"),
        ("median_cost < 0.001", "low enough", "challenge.met_when"),
        ("rate=0.5", "steps=900", "challenge.solution"),
        ("title =", 'page = "home"\ntitle =', "page: must be one of"),
        ("title =", "format = 3\ntitle =", "format"),
        ('"Get there."', "“Get there.”", "line 14"),
    ],
)
def test_a_fault_names_file_and_field(tmp_path, capsys, old, new, named):
    (tmp_path / "mine.toml").write_text(OWN.replace(old, new), "utf-8")
    library = read_library(LESSONS.pages, tmp_path)
    (fault,) = library.faults
    assert fault.startswith("mine.toml")
    assert named in fault
    assert "mine" not in library.lessons
    with pytest.raises(SystemExit, match="2"):
        main(["--lessons", str(tmp_path)])
    assert capsys.readouterr().err == fault + "\n"


def test_an_answer_that_the_engine_contradicts_is_never_taught(tmp_path):
    (tmp_path / "mine.toml").write_text(OWN, "utf-8")
    file = read_lesson(tmp_path / "mine.toml", LESSONS.pages)
    with pytest.raises(InputError, match=r"prediction\.because: .* median_cost = 0\.01"):
        file.explanation({"median_cost": 0.01})
    with pytest.raises(InputError, match=r"challenge\.met_when: 'median_cost' is not among"):
        file.is_met({"success": 1})


def test_only_the_challenges_controls_count(tmp_path):
    (tmp_path / "mine.toml").write_text(OWN, "utf-8")
    tried = read_lesson(tmp_path / "mine.toml", LESSONS.pages).attempt(
        {"rate": "0.2", "steps": "9999"}
    )
    assert (tried.subject.rate, tried.subject.steps) == (0.2, 10)
