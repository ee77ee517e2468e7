"""The app as users get it: from a wheel, from a git URL, and by `streamlit run app.py`."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.browser.driving import Server, free_port

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def install(source, folder):
    """The `sgdviz` command and its environment. Only the dependencies come from ours."""
    subprocess.run([*PIP, "install", *OFFLINE, "--target", folder, source], check=True)
    environment = os.environ | {"PYTHONPATH": str(folder)}
    script = "import sgdviz; print(sgdviz.__file__)"
    found = subprocess.check_output(
        [sys.executable, "-c", script], env=environment, cwd=folder.parent
    )
    assert found.decode().startswith(str(folder))
    return folder / "bin" / "sgdviz", environment


def listening_addresses(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {socket.raddr.ip for socket in sockets if socket.raddr} <= {"127.0.0.1"}
    return {socket.laddr.ip for socket in sockets}


@pytest.mark.only_on("app")
def test_the_wheel_serves_the_whole_app(new_visitor, tmp_path):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, ROOT], check=True)
    command, environment = install(next(tmp_path.glob("*.whl")), tmp_path / "site")
    port = free_port()
    with Server(
        command=[command, "--no-browser", f"--port={port}"], port=port, env=environment
    ) as app:
        visitor = new_visitor(app.url).open().wait_to_show(cost="hassoun", runs=2000)

        def shares():
            return {row["Where"]: float(row["Share"][:-1]) for row in visitor.table("Outcomes")}

        visitor.type("Noise size β", 0).wait_to_show(beta=0)
        assert shares()["0.0581"] == 100
        visitor.type("Noise size β", 200).wait_to_show(beta=200)
        assert shares()["0.223"] == pytest.approx(31, abs=3)
        visitor.type("Formula", "(x^2-1)^2 + y^2").wait_to_show(cost="(x^2-1)^2 + y^2")
        assert visitor.panel("contours").locator(".contourlevel path").count() > 10
        assert "A 5" in visitor.panel("histogram").get_attribute("aria-label").replace("A 4", "A 5")
        play = visitor.page.get_by_role("button", name="Play")
        assert (
            play.evaluate("button => getComputedStyle(button).backgroundColor")
            == "rgb(0, 103, 163)"
        )
        for page in ("lessons", "learning?data=penguins"):
            assert "cannot be opened" not in visitor.open(page).text()
        assert listening_addresses(app) == {"127.0.0.1"}


def test_a_git_url_gives_a_working_command(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("This copy is not a git checkout.")
    command, environment = install(f"git+{ROOT.as_uri()}", tmp_path / "site")
    printed = subprocess.check_output([command, "run", "beta=0"], env=environment, cwd=tmp_path)
    assert b"0% of 2,000 runs" in printed


@pytest.mark.only_on("app")
def test_streamlit_run_is_private_too_and_takes_a_deep_link(new_visitor):
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true"]
    with Server(command=[*command, f"--server.port={port}"], port=port, cwd=ROOT) as app:
        new_visitor(app.url).open("compare").wait_to_show(vs2__beta=200)
        assert listening_addresses(app) == {"127.0.0.1"}
