"""What the page shows of a walk."""

import pytest

from sgdviz import Experiment
from sgdviz.common.jobs import finish
from sgdviz.landscapes.catalogue import CATALOGUE
from sgdviz.search.options import METHODS, Search
from sgdviz.topics.search.files import files
from sgdviz.topics.search.presets import PRESETS
from sgdviz.topics.search.report import searching
from sgdviz.web.packing import pack_scene


def report_of(link):
    return finish(searching(Experiment.from_link(link), Search.from_link(link)))


@pytest.mark.parametrize(
    ("title", "facts"),
    [
        ("A valley behind every hill", dict(minima_found=3, minima_missed=0, complete=1)),
        ("Nine wells in a row", dict(minima_found=9, minima_missed=0, complete=1)),
        ("Endless minima", dict(evaluations=2000, complete=0)),
        ("Caught in a cycle", dict(cycle_length=1, found_global=0)),
        ("The remedy: random nudges", dict(cycle_length=0, found_global=1)),
        ("Tunneling along a line", dict(found_global=1)),
        ("Tunneling under 121 dimples", dict(minima_in_view=121, found_global=1)),
        ("Just start again", dict(minima_missed=0)),
    ],
)
def test_each_preset_makes_its_point(title, facts):
    assert facts.items() <= report_of(PRESETS[title].link).facts.items()


@pytest.mark.parametrize(
    "cost", [*CATALOGUE, "3", "x", "log(-1-x^2)", "tan(x)", "sqrt(1-x^2-y^2)", "exp(40*x*y)"]
)
def test_any_cost_gives_a_picture_that_agrees_with_its_table(cost):
    for method in METHODS:
        report = report_of(f"cost={cost}&page.method={method}&page.budget=100")
        assert pack_scene(report.scene)
        assert report.scene.clock[-1] == report.facts["evaluations"] <= 100
        rows = report.tables["Minima in the order found"].rows
        assert sum(row[0].isdigit() for row in rows) == report.facts["minima_found"]


def test_the_analytic_route_gives_the_hessians_eigenvalues():
    # The Hessian is diag(1, 3y² − 1).
    rows = report_of("cost=saddle").tables["Critical points"].rows
    assert [row[:5] for row in rows] == [
        ["minimum A ★", "(0, 1)", "−0.25", "1, 2", "positive"],
        ["minimum B ★", "(0, −1)", "−0.25", "1, 2", "positive"],
        ["saddle", "(0, 0)", "0", "−1, 1", "mixed signs"],
    ]


@pytest.mark.parametrize(("cost", "words"), [("x^4", "a zero cannot tell"), ("abs(x)", "kink")])
def test_the_table_says_where_the_hessian_cannot_tell(cost, words):
    (row,) = report_of(f"cost={cost}").tables["Critical points"].rows
    assert words in row[4]


def test_a_walk_that_sees_more_than_the_analytic_route_says_so():
    assert "resolves only" in report_of(PRESETS["Endless minima"].link).reason


@pytest.mark.parametrize("title", ["Caught in a cycle", "Tunneling along a line"])
def test_the_exported_script_repeats_the_walk(title, capsys):
    link = PRESETS[title].link
    script = files(Experiment.from_link(link), Search.from_link(link))["Python script"]
    exec(finish(script.making()), {})
    assert report_of(link).sentence in capsys.readouterr().out
