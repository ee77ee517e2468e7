"""An export is what is on screen, on every page and view."""

import io

import pandas as pd
import pytest

from sgdviz.common.jobs import finish
from sgdviz.interface.page import reporting
from sgdviz.settings import links
from sgdviz.topics.registry import PAGES
from tests.browsing import Browser
from tests.test_truthful_sentences import EVERY_VIEW, WELL


def table_in(content):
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
    report, browser = (
        finish(reporting(PAGES[page].read(links.read(link)))),
        Browser(f"{page}?{link}"),
    )
    exec(browser.download("Python script"), {})
    printed = capsys.readouterr().out
    if page == "explore":
        assert all(f" {count} " in printed for count in report.result.counts)
    else:
        assert report.sentence in printed
        assert all(str(table) in printed for table in report.tables.values())
    assert all(f"{name}: run" in printed for name in getattr(report, "trainings", ()))
    for label in (block.label for block in browser.blocks("Download") if "CSV" in block.label):
        assert len(table_in(browser.download(label)))


def test_a_pasted_tables_script_holds_the_table(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pasted = "dose\t'''größe\\\n1\t3\n2\t5\n4\t9"
    browser = Browser("learning?model=adaline&data=file").upload("pasted table", pasted, "paste")
    exec(browser.download("Python script"), {})
    assert browser.sentence in capsys.readouterr().out


@pytest.mark.parametrize("label", ["Outcomes (CSV)", "Final positions (CSV)", "Paths (CSV)"])
def test_tables_name_the_minima_and_the_variants(label):
    table = table_in(Browser(f"compare?{WELL}&beta=40&vs2.beta=3").download(label))
    assert table.name.unique().tolist() == ["β = 40", "β = 3"]
    assert {"A", "B"} <= set(table.minimum)
