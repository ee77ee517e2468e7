"""Many texts in one block of bytes. As Python strings, short ones take up to 20 times the room."""

import io
import itertools
import sys
from array import array
from collections.abc import Iterable, Iterator
from typing import TypeVar

from sgdviz.tables.limits import MOST_COLUMNS, check_size

T = TypeVar("T")
#: What a string takes beside its characters, at most.
_OVERHEAD = 80
#: Few, as each may take megabytes.
_TEXTS_AT_ONCE = 16


def in_batches(things: Iterable[T], size: int = 4096) -> Iterator[list[T]]:
    rest = iter(things)
    while batch := list(itertools.islice(rest, size)):
        yield batch


class Texts:
    """Like a tuple of strings."""

    def __init__(self, texts: Iterable[str]) -> None:
        block, self._ends = io.BytesIO(), array("I", [0])
        #: The bytes that the characters would take as strings.
        self.size = 0
        for batch in in_batches(texts, _TEXTS_AT_ONCE):
            encoded = list(map(str.encode, batch))
            size = block.write(b"".join(encoded))
            self._ends.extend(itertools.accumulate(map(len, encoded), initial=self._ends.pop()))
            if not all(map(str.isascii, batch)):  # One emoji makes each character take four bytes.
                size = max(size, sum(map(sys.getsizeof, batch)) - _OVERHEAD * len(batch))
            self.size += size
            check_size(text=self.size)
        self._block = block.getvalue()

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> str:
        index = range(len(self))[index]
        return self._block[self._ends[index] : self._ends[index + 1]].decode()

    def __iter__(self) -> Iterator[str]:
        block = self._block
        return (block[start:end].decode() for start, end in itertools.pairwise(self._ends))


class Rows:
    """Rows of cells that hold no tab. A blank row comes back with one empty cell."""

    def __init__(self, rows: Iterable[list[str]]) -> None:
        #: All the cells, and the most in a row, up to each row's last that is filled.
        self.cells = self.widest = 0
        self._lines = Texts(self._joined(rows))
        self.size = self._lines.size

    def _joined(self, rows: Iterable[list[str]]) -> Iterator[str]:
        for number, row in enumerate(rows, 1):
            line = "\t".join(row)
            trimmed = line.rstrip("\t")
            width = len(row) - (len(line) - len(trimmed))
            self.cells += width
            if width > self.widest:
                self.widest = width
            check_size(number, width - 1, self.cells)  # NumPy puts a # before the names.
            yield trimmed if len(row) > MOST_COLUMNS else line

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, index: int) -> list[str]:
        return self._lines[index].split("\t")

    def __iter__(self) -> Iterator[list[str]]:
        return map(str.split, self._lines, itertools.repeat("\t"))
