"""The XML files inside a workbook, read in little memory however well they were compressed."""

import zipfile
from collections.abc import Iterator
from typing import IO, Any
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser

from sgdviz.common.errors import InputError

_CHUNK = 2**16
#: Of what must be held as one tree, such as a row or the styles.
_MOST_BYTES, _MOST_TAGS = 16 * 2**20, 200_000


def too_intricate() -> InputError:
    message = "The workbook has too many parts or too much formatting to read; save it as CSV."
    return InputError("file", message)


def _tags_in(xml: bytes) -> int:
    """Four attributes take about the room of one."""
    return xml.count(b"<") + xml.count(b"=") // 4


def _check_tree(size: int, tags: int) -> None:
    if size > _MOST_BYTES or tags > _MOST_TAGS:
        raise too_intricate()


class Archive(zipfile.ZipFile):
    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        """openpyxl makes a tree of whatever it gets in this way."""
        with self.open(name) as source:
            xml = source.read(_MOST_BYTES + 1)
        _check_tree(len(xml), _tags_in(xml))
        return xml


class _Builder(TreeBuilder):
    def doctype(self, *declared: object) -> None:
        raise ValueError("A workbook declares no entities, which could unfold without end.")


def _taken(parent: Element, depth: int, is_open: bool) -> Iterator[Element]:
    """Removes what is complete. While an element is open, its last child may be too."""
    if not depth:
        if not is_open:
            yield parent
        return
    children = list(parent)
    del parent[: -1 if is_open else None]
    for child in children:
        yield from _taken(child, depth - 1, is_open and child is children[-1])


def elements(source: IO[bytes], depth: int) -> Iterator[Element]:
    """Those so many levels under the root, each forgotten once it has been seen."""
    builder = _Builder()
    file, parser = builder.start("file", {}), XMLParser(target=builder)
    size = tags = 0
    while chunk := source.read(_CHUNK):
        parser.feed(chunk)
        size, tags = size + len(chunk), tags + _tags_in(chunk)
        _check_tree(size, tags)
        for element in _taken(file, depth + 1, is_open=True):
            size = tags = 0
            yield element
    parser.close()
    yield from _taken(file, depth + 1, is_open=False)
