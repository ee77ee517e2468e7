import io
import json
import os
import socket
import subprocess
import sys

import pandas as pd
import pytest

from sgdviz import Experiment, simulate
from sgdviz.cli import main

LINK = "cost=double-well&runs=200"


def test_run_prints_a_table_and_the_sentence(capsys):
    main(["run", f"http://localhost:8501/?{LINK}"])
    printed = capsys.readouterr().out
    assert printed.split()[:3] == ["Outcome", "Where", "Cost"]
    assert "of 200 runs ended in a global minimum" in printed


def test_json_and_csv_hold_the_librarys_numbers(capsys):
    result = simulate(Experiment.from_link(LINK))
    main(["run", LINK, "--format", "json"])
    printed = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert [row["count"] for row in printed["outcomes"]] == result.counts.tolist()
    main(["run", LINK, "--format", "csv"])
    rows = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert rows.x.tolist() == pytest.approx(result.final[:, 0], rel=1e-14)


def refusal(capsys, *arguments):
    with pytest.raises(SystemExit, match="2"):
        main(list(arguments))
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    return printed.err


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["run", "rate=abc"], "rate"),
        (["run"], "LINK"),
        (["run", LINK, "--format", "xml"], "--format"),
        (["--address", "127.0.0.1"], "--share"),
        (["--lessons", "no such folder"], "--lessons"),
    ],
)
def test_an_error_is_one_line_on_standard_error(capsys, arguments, named):
    assert named in refusal(capsys, *arguments)


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in refusal(capsys, "--port", str(taken.getsockname()[1]))


def test_signs_survive_an_encoding_that_lacks_them():
    command = [sys.executable, "-c", "from sgdviz.cli import main; main()", "run", LINK]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert b"?" not in printed
    assert b"A *" in printed
    assert b"-1.04" in printed
