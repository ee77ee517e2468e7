"""A lecturer's course: its order, its check, and the grading of its links."""

import csv
import io
import re
from pathlib import Path

import pytest

from sgdviz.cli import main
from sgdviz.lessons.checking import faults_of
from sgdviz.lessons.library import read_library
from sgdviz.topics.registry import LESSONS, PAGES

MANUAL = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
LESSON = re.search(r"(?s)```toml\n(.*?)```", MANUAL)[1].replace("beta=5", "beta=5&runs=300")
LINK = "https://course.test/sgd/lessons/?v=1&lesson.name=ridge&lesson.stage=try"


def checked(folder, capsys, text):
    (folder / "1-ridge.toml").write_text(text, encoding="utf-8")
    with pytest.raises(SystemExit) as ending:
        main(["lessons", "check", str(folder)])
    return ending.value.code, capsys.readouterr().out


def test_a_sound_lesson_passes(tmp_path, capsys):
    assert checked(tmp_path, capsys, LESSON) == (0, "1 lesson checked: 0 faults.\n")
    shipped = read_library(LESSONS.pages).lessons
    assert [faults_of(shipped[name], PAGES) for name in ("ravines", "adam-and-the-axes")] == [
        [],
        [],
    ]


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ('["beta"]', '["beta", "momentum"]', "challenge.controls"),
        ("success >= 50%", "success >= 50", "challenge.met_when: success is a share"),
        ("success >= 50%", "success >= 0%", "challenge.met_when: holds at the start"),
        ('"cost=', '"http://localhost:8501/tune?cost=', "link: is an address of the tune page"),
        ("runs=300", "runs=300&vs2.beta=9", "link: has 'vs2.beta'"),
        ("{runs}", "{rnus}", "explanation"),
        ("Only {success%}", "Only {success %}", "explanation"),
        ("{success%} are", "{sucess%} are", "challenge.status"),
        ("half of the runs across", "{half} across", "challenge.goal"),
        ("beta=25", "beta=6", "challenge.solution"),
        ("success < 10%", "success > 10%", "prediction.because"),
        ("answer = 1", "anser = 1", "prediction.anser"),
    ],
)
def test_a_slip_is_reported_with_its_file_and_field(tmp_path, capsys, old, new, field):
    assert old in LESSON
    code, said = checked(tmp_path, capsys, LESSON.replace(old, new))
    assert code == 1
    assert f"1-ridge.toml, {field}" in said


def test_a_course_file_picks_and_orders_lessons(tmp_path):
    (tmp_path / "1-ridge.toml").write_text(LESSON, encoding="utf-8")
    (tmp_path / "course.txt").write_text("# Week 1\r\nridge\r\n\r\n ravines \r\nravins", "utf-16")
    library = read_library(LESSONS.pages, tmp_path)
    assert list(library.lessons) == ["ridge", "ravines"]
    assert library.faults == ["course.txt, line 5: there is no lesson called 'ravins'."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_grading_trusts_only_the_controls(tmp_path, capsysbinary, encoding):
    (tmp_path / "ridge.toml").write_text(LESSON, encoding="utf-8")
    lines = [
        "Week 3",
        "Name,Link",
        f"Zoë,{LINK}&try.beta=25,Group A",
        f'=1+1;"{LINK}&try.beta=5&try.start=-1&lesson.guess=1"',
        f"s3\t{LINK}&try.beta=loud",
        "s4 forgot",
        "http://localhost:8501/lessons?lesson.name=step-size&try.rate=0.1",
    ]
    (tmp_path / "links.csv").write_text("\n".join(lines), encoding=encoding)
    main(["lessons", "grade", str(tmp_path / "links.csv"), "--lessons", str(tmp_path)])
    rows = list(csv.DictReader(io.StringIO(capsysbinary.readouterr().out.decode("utf-8-sig"))))
    assert [(row["who"], row["lesson"], row["met"]) for row in rows] == [
        ("Zoë Group A", "ridge", "yes"),
        ("'=1+1", "ridge", "no"),
        ("s3", "ridge", "no"),
        ("s4 forgot", "", "no"),
        ("", "step-size", "yes"),
    ]
    assert "beta must be" in rows[2]["status"]
