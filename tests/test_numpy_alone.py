"""A browser has no SciPy, pandas, Plotly or Streamlit, so no page may need them."""

import io
import json
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from tests.test_truthful_sentences import EVERY_VIEW, WELL

#: With None in its place, a module cannot be imported and `find_spec` does not find it.
PRELUDE = """
import json, sys
sys.modules.update(dict.fromkeys(["scipy", "pandas", "plotly", "streamlit"]))
from sgdviz.topics.registry import LESSONS, PAGES
from tests.browsing import Browser
given = json.load(sys.stdin)

def checked(browser):
    assert not browser.view.refusal, (browser.address, browser.view.refusal)
    problems = [words for words in browser.blocks("Words") if words.style == "problem"]
    assert not problems, (browser.address, problems)
    return browser

def exported(browser):
    assert checked(browser).blocks("Picture"), browser.address
    for block in browser.blocks("Download"):
        if not block.file.name.endswith(".html"):  # The offline player reads Plotly's script.
            assert browser.download(block.label), (browser.address, block.label)
    return browser
"""
ROWS = [["dose", "treated", "kind"], *([k, k % 3 == 0, "ab"[k % 4 == 0]] for k in range(20))]


def printed_by(code, given=None):
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + code],
        input=json.dumps(given),
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_page_opens():
    printed_by("for name in PAGES: checked(Browser(name))")


def test_every_view_and_its_exports():
    addresses = [
        *(f"{page}?{link}" for page, link in EVERY_VIEW),
        f"?{WELL}&show.predict=1",
        "?cost=himmelblau&runs=20&steps=50&beta=20&alpha=0&show.predict=1&show.critical=1",
        "?cost=(x^2%2By^2-4)^2&runs=20&steps=50",
        "?cost=erf(x)^2&runs=20&steps=50",
        "learning?model=logistic&data=penguins&runs=2&steps=50",
    ]
    printed_by("for address in given: exported(Browser(address))", addresses)


def test_every_stage_of_every_lesson():
    printed_by("""
from sgdviz.lessons.library import read_library
for name in read_library(LESSONS.pages).lessons:
    browser = checked(Browser(f"lessons?lesson.name={name}"))
    assert checked(browser.edit("guess", 0)).blocks("Picture")
    assert checked(browser.press("On to the challenge")).blocks("Picture")
""")


def test_the_race_says_who_is_missing():
    address = f"search?{WELL}&page.seeds=3&page.budget=200"
    code = "print(ascii([each.reason for each in exported(Browser(given)).blocks('Verdict')]))"
    assert "its dual_annealing and basinhopping did not race" in printed_by(code, address)


@pytest.fixture(params=["csv", "xlsx"])
def file(request, tmp_path):
    content, book = io.BytesIO(), openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(content)
    text = "\n".join(",".join(map(str, row)) for row in ROWS)
    path = tmp_path / f"own.{request.param}"
    path.write_bytes(content.getvalue() if request.param == "xlsx" else text.encode())
    return str(path)


def test_an_upload(file):
    code = """
from pathlib import Path
browser = Browser("learning?model=logistic&data=file&runs=2&steps=50")
browser.table, browser.content = dict(name="own"), Path(given).read_bytes()
print(*exported(browser.edit("upload", "own")).blocks("Picks")[0].chosen)
"""
    assert printed_by(code, file).split() == ["dose", "treated"]


def test_the_commands(file):
    runs = [["run", WELL, "--format", kind] for kind in ("table", "json", "csv")]
    learns = [["learn", file, "--model", "logistic", "--format", k] for k in ("table", "json")]
    code = "from sgdviz.cli import command\nfor line in given: command(line, standalone_mode=False)"
    assert printed_by(code, runs + learns)
