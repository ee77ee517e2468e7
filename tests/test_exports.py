"""An export is what is on screen, on every page and view."""

import io

import pandas as pd
import pytest

from sgdviz import read_table
from sgdviz.common.jobs import finish
from sgdviz.learning.sources import examples_of
from sgdviz.lessons.setups import Setup, reporting
from sgdviz.settings import links
from sgdviz.topics.annealing import report as annealing
from sgdviz.topics.compare import report as compare
from sgdviz.topics.convergence import report as convergence
from sgdviz.topics.explore import report as explore
from sgdviz.topics.learning import files as exports
from sgdviz.topics.learning.report import learning
from sgdviz.topics.search import files as search_files
from sgdviz.topics.tune import report as tune
from tests.test_truthful_sentences import EVERY_VIEW, WELL

MODULES = dict(annealing=annealing, compare=compare, convergence=convergence, tune=tune)
MODULES["search"] = search_files


def opened(page, link):
    setup = Setup.from_pairs(page, links.read(link))
    report = finish(reporting(setup))
    if page == "explore":
        return report, explore.files(report)
    if page in MODULES:
        return report, MODULES[page].files(setup.subject, setup.options)
    return report, exports.files(page, setup.subject, setup.options, report)


def table_in(file):
    content = finish(file.making())
    assert content.startswith("\ufeff".encode())
    return pd.read_csv(io.BytesIO(content), keep_default_na=False)


@pytest.mark.parametrize(
    ("page", "link"),
    [
        *EVERY_VIEW,
        ("search", f"{WELL}&page.seeds=3&page.budget=200"),
        ("networks", "model=mlp&runs=5&steps=100&beta=0.1&page.method=batch"),
    ],
)
def test_the_script_prints_the_pages_numbers(page, link, capsys):
    report, files = opened(page, link)
    exec(finish(files.pop("Python script").making()), {})
    printed = capsys.readouterr().out
    if page == "explore":
        assert all(f" {count} " in printed for count in report.result.counts)
    else:
        assert report.sentence in printed
        assert all(str(table) in printed for table in report.tables.values())
    assert all(f"{name}: run" in printed for name in getattr(report, "trainings", ()))
    assert all(len(table_in(file)) for file in files.values())


def test_a_pasted_tables_script_holds_the_table(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pasted = "dose\t'''größe\\\n1\t3\n2\t5\n4\t9"
    link = "model=adaline&data=file&file=pasted table&runs=2"
    setup = Setup.from_pairs("learning", links.read(link))
    examples = examples_of(setup.subject, read_table(pasted.encode()))
    report = finish(learning(setup.subject, setup.options, examples))
    script = exports.files("learning", setup.subject, setup.options, report, pasted)
    exec(finish(script["Python script"].making()), {})
    assert str(report.tables["Weights"]) in capsys.readouterr().out


@pytest.mark.parametrize("label", ["Outcomes (CSV)", "Final positions (CSV)", "Paths (CSV)"])
def test_tables_name_the_minima_and_the_variants(label):
    table = table_in(opened("compare", f"{WELL}&beta=40&vs2.beta=3")[1][label])
    assert table.name.unique().tolist() == ["β = 40", "β = 3"]
    assert {"A", "B"} <= set(table.minimum)
