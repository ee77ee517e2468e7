"""The part of the build that runs on Pyodide, as only the browser's own Python can compile for it.

packing.js mounts the build's scratch folder at /build, with the packages in /build/packages.
"""

import importlib.util
import json
import marshal
import re
import struct
import sys
import zipfile
from pathlib import Path

from sgdviz.common.jobs import MEMORY_BYTES, Memory, remembering
from sgdviz.hosts.site.visitor import HOST, LATER
from sgdviz.interface.answering import View, answering
from sgdviz.interface.host import Request
from sgdviz.interface.wire import message
from sgdviz.topics.registry import PAGES

BUILD = Path("/build")
_PACKAGES = BUILD / "packages"
#: Parts of the standard library that no page uses.
_UNUSED = re.compile(
    r"pydoc|_pyrepl|unittest|multiprocessing|sqlite3|xmlrpc|wsgiref|pdb|bdb|doctest|mailbox|dbm"
    r"|imaplib|smtplib|ftplib|poplib|optparse|pickletools|_pyio|_pydatetime|_pydecimal|trace\.py"
    r"|http/(server|cookie)|profile|cProfile|pstats|logging/(handlers|config)|xml/(dom|sax/expat)"
)


def _compiled(name: str, content: bytes) -> tuple[str, bytes]:
    """A module as bytecode, which spares each visitor its compiling. Other files stay as is."""
    if not name.endswith(".py"):
        return name, content
    code = compile(content, name, "exec", dont_inherit=True, optimize=2)
    return f"{name}c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def pack_standard_library() -> None:
    source = next(path for path in sys.path if path.endswith(".zip"))
    with zipfile.ZipFile(source) as whole, zipfile.ZipFile(BUILD / "stdlib", "w") as packed:
        for name in whole.namelist():
            if not _UNUSED.match(name):
                new_name, content = _compiled(name, whole.read(name))
                packed.writestr(zipfile.ZipInfo(new_name), content)


def _archive(name: str, paths: list[Path]) -> None:
    """The length of a JSON list of names and sizes, that list, and then the files."""
    files = dict(_compiled(str(path.relative_to(_PACKAGES)), path.read_bytes()) for path in paths)
    index = json.dumps([(name, len(content)) for name, content in files.items()]).encode()
    (BUILD / name).write_bytes(b"".join([struct.pack("<I", len(index)), index, *files.values()]))


def pack_packages() -> None:
    paths = sorted(path for path in _PACKAGES.rglob("*") if path.is_file())
    later = {path for path in paths if path.relative_to(_PACKAGES).parts[0] in LATER}
    _archive("python", [path for path in paths if path not in later])
    _archive("later", sorted(later))


def pack_openings() -> None:
    """Each page as it opens with no link, and the whole address that this stands for."""
    addresses = {}
    for name, page in PAGES.items():
        with remembering(Memory(MEMORY_BYTES)):
            *_, view = answering(PAGES, Request(address=page.path, root=""), HOST)
        assert isinstance(view, View)
        (BUILD / f"{name}-opening").write_bytes(message(view=view) + message(done=True))
        addresses[name] = view.address
    (BUILD / "addresses.json").write_text(json.dumps(addresses))
