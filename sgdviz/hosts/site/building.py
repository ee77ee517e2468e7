"""Writes the static site: a page for each address, and one folder with all else of its version."""

import gzip
import hashlib
import html
import json
import re
import shutil
import string
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from collections.abc import Mapping
from importlib import metadata, resources
from pathlib import Path, PurePosixPath

from sgdviz.common.errors import InputError
from sgdviz.hosts.site import fetching
from sgdviz.lessons.library import COURSE_FILE, lesson_paths
from sgdviz.topics.registry import PAGES
from sgdviz.web import assets

#: Lists the files that the build wrote, which are the only ones that it ever replaces.
MANIFEST = ".sgdviz-site"
#: By path: the content.
Files = dict[str, bytes]

_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
#: What a wheel holds for compilers, type checkers and its own tests.
_UNUSED = re.compile(
    r"/tests/|_tests\.|\.(pyi|pxd|pyx|a|h|c|ini|pc)$|^pydantic/(v1/|mypy)|\.dist-info/"
    r"|^numpy/(f2py|testing|_pyinstaller|polynomial|fft|random/_examples)/"
)
_PYTHON_PACKS = ("runtime.pack", "wasm.pack", "stdlib.pack", "python.pack")


def _own(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


def _compressed(content: bytes) -> bytes:
    # Not named .gz, which some hosts would unpack on the way.
    return gzip.compress(content, compresslevel=9, mtime=0)


def _npm_files(archive: Path) -> Files:
    with tarfile.open(archive) as package:
        members = ((each.name, package.extractfile(each)) for each in package)
        return {name.removeprefix("package/"): file.read() for name, file in members if file}


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _gather_packages(folder: Path, lessons: Path | None) -> Files:
    """Writes all that the browser's Python imports, and returns the licences that came with it."""
    licences = {}
    for package, wheel in fetching.wheels().items():
        with zipfile.ZipFile(wheel) as archive:
            for name in (name for name in archive.namelist() if not name.endswith("/")):
                if ".dist-info/" in name and _LICENCE.search(name):
                    licences[f"{package}/{name.partition('.dist-info/')[2]}"] = archive.read(name)
                elif not _UNUSED.search(name):
                    archive.extract(name, folder)
    unused = shutil.ignore_patterns("__pycache__", "_app", "streamlit", "cli")
    shutil.copytree(Path(__file__).parents[2], folder / "sgdviz", ignore=unused)
    own = []
    if lessons:
        own = [*(path for _, path in lesson_paths(lessons)), *lessons.glob(COURSE_FILE)]
    _write(folder, {f"lessons/{path.name}": path.read_bytes() for path in own})
    return licences


def _installed_licences() -> Files:
    licences = {"NOTICE.txt": _own("NOTICE.txt").encode()}
    for package in ("sgdviz", "plotly"):
        for file in metadata.files(package) or ():
            if ".dist-info" in file.parts[0] and _LICENCE.search(file.name):
                licences[f"{package}/{file.name}"] = file.read_binary()
    python = Path(sysconfig.get_path("stdlib")) / "LICENSE.txt"
    return licences | ({"python/LICENSE.txt": python.read_bytes()} if python.is_file() else {})


def _python(scratch: Path, pyodide: Files) -> Files:
    """The runtime, the packages and each page's opening."""
    _write(scratch / "pyodide", pyodide)
    (scratch / "packing.mjs").write_text(_own("packing.js"), encoding="utf-8")
    packing = subprocess.run(
        [fetching.program("node"), "packing.mjs"], cwd=scratch, capture_output=True
    )
    if packing.returncode:
        why = packing.stderr.decode(errors="replace").strip()[-300:]
        raise InputError(
            "site", f"Node.js could not run Pyodide, which needs version 20 or later: {why}"
        )
    names = ("stdlib", "python", "later", *(f"{name}-opening" for name in PAGES))
    # Pyodide wants a list of packages, though none is loaded by it.
    lock = {"info": json.loads(pyodide["pyodide-lock.json"])["info"], "packages": {}}
    return {f"{name}.pack": _compressed((scratch / name).read_bytes()) for name in names} | {
        "wasm.pack": _compressed(pyodide["pyodide.asm.wasm"]),
        # As .js, since many hosts do not know .mjs for a script.
        "pyodide.js": pyodide["pyodide.mjs"],
        "runtime.pack": _compressed(pyodide["pyodide.asm.mjs"]),
        "pyodide-lock.json": json.dumps(lock).encode(),
    }


def _scripts_and_styles(katex: Files) -> Files:
    download = _own("download.js")
    styles = [katex["dist/katex.min.css"].decode(), assets.read("app/app.css"), _own("site.css")]
    texts = {
        "site.js": assets.joined([assets.app_script(), download, _own("site.js")]),
        "worker.js": assets.joined([download, _own("worker.js")]),
        "site.css": "\n".join(styles),
        "icon.svg": assets.read("icon.svg"),
    }
    fonts = {name.removeprefix("dist/"): katex[name] for name in katex if name.endswith(".woff2")}
    libraries = {
        "plotly.pack": _compressed(assets.plotly_script().encode()),
        "katex.pack": _compressed(katex["dist/katex.min.js"]),
    }
    return {name: text.encode() for name, text in texts.items()} | fonts | libraries


def _pages(version: str, addresses: Mapping[str, str], python_bytes: int) -> Files:
    pages = {}
    for name, page in PAGES.items():
        root = "../" if page.path else "./"
        links = (
            f'<a href="{root}{PurePosixPath(each.path)}/" data-page="{each.path}">{each.title}</a>'
            for each in PAGES.values()
        )
        text = string.Template(_own("page.html")).substitute(
            title=page.title,
            root=root,
            assets=root + version,
            logo=assets.read("logo.svg"),
            links="".join(links),
            opening=f"{name}-opening.pack",
            address=html.escape(addresses[name]),
            bytes=python_bytes,
        )
        pages[str(PurePosixPath(page.path) / "index.html")] = text.encode()
    return pages


def _site(lessons: Path | None) -> Files:
    fetching.program("node")
    npm = {name: _npm_files(archive) for name, archive in fetching.npm_packages().items()}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        licences = _gather_packages(scratch / "packages", lessons) | _installed_licences()
        bundled = _python(scratch, npm["pyodide"]) | _scripts_and_styles(npm["katex"])
        addresses = json.loads((scratch / "addresses.json").read_text(encoding="utf-8"))
    version = "v-" + hashlib.sha256(b"".join(bundled.values())).hexdigest()[:12]
    files = {f"{version}/{name}": content for name, content in bundled.items()}
    files |= _pages(version, addresses, sum(len(bundled[name]) for name in _PYTHON_PACKS))
    kept = json.dumps(json.dumps({"version": version, "files": list(files)}))
    files["offline.js"] = _own("offline.js").replace('"__SITE__"', kept).encode()
    licences["katex/LICENSE"] = npm["katex"]["LICENSE"]
    return files | {f"licences/{name}": content for name, content in licences.items()}


def _written_before(folder: Path) -> set[str]:
    """Refuses a folder that holds anything, unless a build wrote it."""
    if (folder / MANIFEST).is_file():
        listed = (folder / MANIFEST).read_text(encoding="utf-8").splitlines()
        return {name for name in listed if folder.resolve() in (folder / name).resolve().parents}
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        message = (
            f"{folder} is there already, and sgdviz did not write it; name a new or empty folder."
        )
        raise InputError("folder", message)
    return set()


def build(folder: Path, lessons: Path | None = None) -> None:
    """A rebuild replaces what the last one wrote, and leaves any file that was added since."""
    old, files = _written_before(folder), _site(lessons)
    if taken := sorted(name for name in files.keys() - old if (folder / name).exists()):
        raise InputError("folder", f"{folder / taken[0]} was not written by sgdviz; move it away.")
    # Listed first, so that a build that is cut short can be run again.
    _write(folder, {MANIFEST: "\n".join(sorted(old | files.keys())).encode()})
    _write(folder, files)
    for name in old - files.keys():
        (folder / name).unlink(missing_ok=True)
        for parent in PurePosixPath(name).parents[:-1]:
            if (folder / parent).is_dir() and not any((folder / parent).iterdir()):
                (folder / parent).rmdir()
    _write(folder, {MANIFEST: "\n".join(files).encode()})
