"""What the release at ba3c3dd stored still opens, whole, and gives the numbers that it gave.

The links, facts and draws here were written by that commit. Never regenerate them.
"""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest

from sgdviz.common.jobs import finish
from sgdviz.engine.noise import normals
from sgdviz.engine.randomness import Purpose, Stream
from sgdviz.interface.page import reporting
from sgdviz.learning.datasets import made
from sgdviz.lessons.library import read_library
from sgdviz.settings import links
from sgdviz.topics.registry import LESSONS, PAGES
from tests.lessons.test_course import facts_of

HERE = Path(__file__).parent
STORED = [json.loads(line) for line in (HERE / "links-v1.jsonl").read_text("utf-8").splitlines()]
#: Formulas that are read in another way today open with their products spelled out.
RESPELLED = {
    "typed (x[0]-1)**2+(x[1]-2)**2": "(x*[0]-1)**2+(x*[1]-2)**2",
    "typed (x(1)-1)^2+(x(2)-2)^2": "(x*(1)-1)^2+(x*(2)-2)^2",
    "typed (x-1)2+x^2": "(x-1)*2+x^2",
    "typed f(y)=(y-1)^2": "(y-1)^2",
}


@pytest.mark.parametrize(
    "stored", STORED, ids=lambda stored: f"{stored['page']}: {stored['title']}"
)
def test_a_stored_link_keeps_its_settings_and_its_numbers(stored):
    pairs = links.read(stored["link"])
    setup = PAGES[stored["page"]].read(pairs)
    if stored["title"] in RESPELLED:
        pairs["cost"] = RESPELLED[stored["title"]]
    assert links.read(setup.link()).items() >= pairs.items()
    facts = finish(reporting(setup)).facts
    # Single-precision sines differ between processors, and x·sin(1/x) magnifies the last bit.
    is_chaotic = pairs.get("precision") == "single"
    for name, value in stored["facts"].items():
        if stored["page"] == "tune" and name in ("own_success", "own_steps"):
            continue  # Now measured on the best cell's fresh seed, so that the two compare.
        slack = dict(rel=0.35, abs=0.03) if is_chaotic else dict(rel=1e-5, abs=1e-9)
        assert facts[name] == pytest.approx(value, **slack), name


def test_a_seed_draws_the_same_numbers():
    runs = np.array([0, 1, 1500])
    starts = Stream(7, Purpose.START, runs).uniform(1)
    assert starts.tolist() == [[0.06889358686748892, 0.2218619076302275, 0.5714278834639117]]
    examples = Stream(7, Purpose.EXAMPLES, runs).integers(2, 1000)
    assert examples.tolist() == [[753, 280, 430], [325, 52, 30]]
    noise = [row[0].copy() for row in itertools.islice(normals(7, runs, 1), 2)]
    drawn = [[0.307211, 1.148702, -2.257575], [-0.775199, 1.694041, 0.437524]]
    np.testing.assert_allclose(noise, drawn, atol=1e-6)
    moons = [[-0.224127464, 0.985092137, -0.484449508], [-0.623579978, -0.866592517, 0.121923857]]
    np.testing.assert_allclose(made("moons", 3, 2, 7).inputs, moons, atol=1e-9)


@pytest.mark.parametrize("name", ["kept-ridge", "kept-step-size"])
def test_a_format_1_lesson_still_runs(name):
    file = read_library(LESSONS.pages, HERE / "lessons").lessons[name]
    assert "{" not in file.explanation(facts_of(file.demonstration()))
    tries = ({}, links.read(file.lesson.challenge.solution))
    assert [file.is_met(facts_of(file.attempt(tried))) for tried in tries] == [False, True]
