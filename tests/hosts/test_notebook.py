"""Notebooks run in a real kernel, with no browser."""

import base64
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted((ROOT / "examples").glob("*.ipynb"))


@pytest.fixture
def outputs_of(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path))

    def run(notebook):
        NotebookClient(notebook, kernel_name="python3").execute(cwd=tmp_path)
        return [output for cell in notebook.cells for output in cell.get("outputs", ())]

    return run


def notebook_of(*cells):
    return nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))


def players_among(outputs):
    shown = [output["data"] for output in outputs if "data" in output]
    return [data for data in shown if "<sgdviz-output-" in data.get("text/html", "")]


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.stem)
def test_an_example_runs_and_shows_its_results(file, outputs_of):
    notebook = nbformat.read(file, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    outputs = outputs_of(notebook)
    # A fault in drawing does not fail the cell: it is printed above a plain result.
    assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
    assert len(players_among(outputs)) >= 4


def test_ten_results_share_one_copy_of_the_scripts(outputs_of):
    cells = [f"sgdviz.simulate(sgdviz.Experiment(runs=9, steps=20, seed={n}))" for n in range(10)]
    alone = "sgdviz.player(_, standalone=True)"
    players = players_among(outputs_of(notebook_of("import sgdviz", *cells, alone)))
    pages = [player["text/html"] for player in players]
    assert ["<script" in page for page in pages] == [True, *[False] * 9, True]
    assert sum(map(len, pages[1:10])) < len(pages[0])
    for player in players:
        assert base64.b64decode(player["image/png"]).startswith(b"\x89PNG")
        assert "9 runs" in player["text/html"]


def test_a_long_call_shows_progress_and_takes_it_away(outputs_of):
    watching = """
import IPython.display, sgdviz, sgdviz.common.notebook
shown, display = [], IPython.display.display
IPython.display.display = lambda bundle, **more: shown.append(bundle) or display(bundle, **more)
experiment = sgdviz.Experiment(runs=9)
sgdviz.common.notebook.PATIENCE_SECONDS = 1e9
sgdviz.simulate(experiment)
assert not shown
sgdviz.common.notebook.PATIENCE_SECONDS = 0
sgdviz.sweep(experiment, beta=[1, 2])
assert "<progress" in shown[0]["text/html"]
"""
    outputs = outputs_of(notebook_of(watching))
    assert {output["data"]["text/html"] for output in outputs} == {""}
