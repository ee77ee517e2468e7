"""Many texts in one block of bytes. As Python strings, short ones take up to 20 times the room."""

import io
import itertools
import sys
from array import array
from collections.abc import Iterable, Iterator
from typing import TypeVar

from sgdviz.tables.limits import check_size

T = TypeVar("T")
#: What a string takes beside its characters, at most.
_OVERHEAD = 80
#: So many empty cells at the end of a row are only formatting.
_BLANK_TAIL = "\t" * 32


def in_batches(things: Iterable[T], size: int = 4096) -> Iterator[list[T]]:
    rest = iter(things)
    while batch := list(itertools.islice(rest, size)):
        yield batch


class Texts:
    def __init__(self, texts: Iterable[str]) -> None:
        block, self._ends = io.BytesIO(), array("I", [0])
        #: The bytes that the characters would take as strings.
        self.size = 0
        for text in texts:
            size = block.write(text.encode())
            self._ends.append(self._ends[-1] + size)
            # One emoji makes every character of a string take four bytes.
            self.size += size if size == len(text) else max(size, sys.getsizeof(text) - _OVERHEAD)
            check_size(text=self.size)
        self._block = block.getvalue()

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> str:
        index = range(len(self))[index]
        return self._block[self._ends[index] : self._ends[index + 1]].decode()

    def __iter__(self) -> Iterator[str]:
        return (self._block[start:end].decode() for start, end in itertools.pairwise(self._ends))


class Rows:
    """Rows of cells that hold no tab. A blank row comes back with one empty cell."""

    def __init__(self, rows: Iterable[list[str]]) -> None:
        #: Up to each row's last that is filled.
        self.cells = 0
        self._lines = Texts(self._joined(rows))
        self.size = self._lines.size

    def _joined(self, rows: Iterable[list[str]]) -> Iterator[str]:
        for number, row in enumerate(rows, 1):
            line = "\t".join(row)
            trimmed = line.rstrip("\t")
            width = len(row) - (len(line) - len(trimmed))
            self.cells += width
            check_size(number, width - 1, self.cells)  # NumPy puts a # before the names.
            yield trimmed if line.endswith(_BLANK_TAIL) else line

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, index: int) -> list[str]:
        return self._lines[index].split("\t")

    def __iter__(self) -> Iterator[list[str]]:
        return (line.split("\t") for line in self._lines)
