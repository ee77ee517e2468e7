"""The build's refusals and its care for other files. tests/browser opens what it builds."""

import subprocess
from pathlib import Path

import pytest

from sgdviz import InputError
from sgdviz.hosts.site import building, fetching


def test_a_folder_that_it_did_not_write_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="did not write it"):
        building.build(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_rebuild_replaces_only_its_own_files(tmp_path, monkeypatch):
    def build(files):
        monkeypatch.setattr(building, "_site", lambda lessons: files)
        building.build(tmp_path)

    build({"index.html": b"old", "v-1/fonts/a": b""})
    (tmp_path / "CNAME").write_text("mine")
    build({"index.html": b"new", "v-2/a": b""})
    assert {path.name for path in tmp_path.iterdir()} == {
        ".sgdviz-site",
        "CNAME",
        "index.html",
        "v-2",
    }
    assert (tmp_path / "index.html").read_text() == "new"
    with pytest.raises(InputError, match="CNAME was not written by sgdviz"):
        build({"CNAME": b"theirs"})


def test_a_missing_tool_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match=r"install Node\.js"):
        building.build(tmp_path / "site")


@pytest.mark.parametrize(("status", "says"), [(1, "could not fetch"), (0, "not the one pinned")])
def test_a_failed_or_a_changed_download_is_refused(status, says, tmp_path, monkeypatch):
    def fake_pip(arguments, cwd, **options):
        (Path(cwd) / "other.whl").write_bytes(b"something else")
        return subprocess.CompletedProcess(arguments, status)

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(subprocess, "run", fake_pip)
    with pytest.raises(InputError, match=says):
        fetching.wheels()
