"""Runs handed-in links again. Of a link, only the lesson's name and its controls' values count."""

import functools
import re
from collections.abc import Mapping

from sgdviz.common.arrays import Columns
from sgdviz.common.errors import InputError, quoted
from sgdviz.lessons.checking import attempted
from sgdviz.lessons.lesson import LessonFile
from sgdviz.lessons.progress import ATTEMPT
from sgdviz.settings import links

# A comma ends a link, as in a CSV file, unless it stands inside a point such as 1,-2.
_LINK = re.compile(r'(?<![^\s",;<])[^\s",;<>]*[?&]lesson\.name=(?:[^\s",;<>]|,(?=-?\.?\d))*')
_SEPARATORS = ' \t,;:"'


def graded(text: str, lessons: Mapping[str, LessonFile]) -> Columns:
    """A row for each link. The rest of its line says whose it is."""

    @functools.cache
    def grade(name: str, tried: tuple[tuple[str, str], ...]) -> tuple[str, str]:
        if name not in lessons:
            raise InputError("lesson", f"There is no lesson called {quoted(name)}; add --lessons.")
        is_met, status = attempted(lessons[name], dict(tried))
        return "yes" if is_met else "no", status

    rows: list[tuple[int, str, str, str, str]] = []
    for count, line in enumerate(text.splitlines(), 1):
        found = _LINK.findall(line)
        pieces = (piece.strip(_SEPARATORS) for piece in _LINK.split(line.replace("<http", "http")))
        who = " ".join(piece for piece in pieces if piece not in ("", ">"))
        if not found and who and rows:  # Lines above the first link are titles.
            rows.append((count, who, "", "no", "This line holds no link to a lesson."))
        for link in found:
            name = ""
            try:
                pairs = links.read(link)
                name = pairs.get("lesson.name", "")
                verdict = grade(name, tuple(sorted(links.section(pairs, ATTEMPT).items())))
            except InputError as error:
                verdict = "no", str(error)
            rows.append((count, who, name, *verdict))
    if not any(name for _, _, name, *_ in rows):
        raise InputError("links", "The file holds no link to a lesson; give one to a line.")
    names = ("line", "who", "lesson", "met", "status")
    return dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
