"""Finds and reads lesson files: the shipped course, then a lecturer's own."""

import functools
import math
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from sgdviz.common.errors import InputError, quoted
from sgdviz.common.text_files import decode
from sgdviz.interface.page import ReportPage
from sgdviz.lessons.lesson import Lesson, LessonFile, fault

COURSE = Path(__file__).with_name("course")
#: In a lecturer's folder: the names of the lessons to offer, one to a line.
COURSE_FILE = "course.txt"
MOST_BYTES = 100_000
#: Those that a lesson can run.
_Pages = tuple[ReportPage[Any, Any], ...]
_ORDER = re.compile(r"(\d+)[-_ ]+(.+)")
_REASONS = {
    "missing": "is missing; add it",
    "extra_forbidden": "is not a field here; check its spelling and which [table] it is under",
    "tuple_type": 'must be a list, such as ["a", "b"]',
    "model_type": "must be a [table]",
}


@functools.lru_cache(maxsize=256)
def _parse(file: str, content: bytes, pages: _Pages) -> LessonFile:
    try:
        return LessonFile(file, Lesson.model_validate(tomllib.loads(decode(content))), pages)
    except tomllib.TOMLDecodeError as error:
        hint = 'Each line is name = "text", with straight quotes; LaTeX needs single ones.'
        raise InputError("file", f"{file} is not valid TOML: {error}. {hint}") from None
    except ValidationError as invalid:
        # A misspelt field is also a missing one, and the misspelling is the better clue.
        first = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        field = ".".join(part for part in first["loc"] if isinstance(part, str))
        reason = _REASONS.get(first["type"], first["msg"].removeprefix("Value error, "))
        raise fault(file, field, reason) from None


def read_lesson(path: Path, pages: _Pages) -> LessonFile:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError("file", f"{path.name} is over the limit of {MOST_BYTES:,} bytes.")
        return _parse(path.name, path.read_bytes(), pages)
    except OSError as error:
        raise InputError("file", f"{path.name} cannot be read ({error.strerror}).") from None


class Library(NamedTuple):
    #: By the name that links use: the file's, less its leading number and its ending.
    lessons: dict[str, LessonFile]
    #: A sentence for each file that could not be read.
    faults: list[str]


def lesson_paths(folder: Path) -> list[tuple[str, Path]]:
    """Each lesson's name and file, in the order of their leading numbers."""
    found = []
    for path in folder.glob("[!.~]*.[tT][oO][mM][lL]"):
        order = _ORDER.fullmatch(path.stem)
        found.append((int(order[1]), order[2], path) if order else (math.inf, path.stem, path))
    return [(name, path) for _, name, path in sorted(found)]


def read_every_lesson(pages: _Pages, own_folder: Path | None = None) -> Library:
    library = Library({}, [])
    for name, path in lesson_paths(COURSE) + (lesson_paths(own_folder) if own_folder else []):
        try:
            if other := library.lessons.get(name):
                raise InputError("file", f"{path.name} has the name of {other.file}; rename it.")
            lesson = read_lesson(path, pages)
            if path.parent != COURSE:  # The course is tested.
                lesson.check_links()
            library.lessons[name] = lesson
        except InputError as error:
            library.faults.append(str(error))
    return library


def read_library(pages: _Pages, own_folder: Path | None = None) -> Library:
    """Read afresh on each call, so that a lecturer sees an edit on reloading the page."""
    known, faults = read_every_lesson(pages, own_folder)
    picked = {}
    if own_folder and (course := own_folder / COURSE_FILE).is_file():
        for count, line in enumerate(decode(course.read_bytes()).splitlines(), 1):
            if (name := line.partition("#")[0].strip()) in known:
                picked[name] = known[name]
            elif name:
                reason = f"there is no lesson called {quoted(name)}"
                faults.append(str(fault(COURSE_FILE, f"line {count}", reason)))
    return Library(picked or known, faults)
