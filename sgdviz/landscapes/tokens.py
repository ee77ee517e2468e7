"""Splits a typed formula into numbers, names and signs, as a mathematician would read them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sgdviz.errors import InputError, quoted
from sgdviz.landscapes.expression import FUNCTIONS

# Each character maps to one character, so positions still point into the user's text.
_PLAIN = str.maketrans("−–—·×⋅∙∗÷[]{}", "---*****/()()")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SYMBOLS = {"π": "pi", "√": "sqrt", "**": "^"}
_TOKEN = re.compile(
    r"""(?P<space>\s*)(?:
        (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)
      | (?:(?:np|numpy|math|torch)\.)?(?P<word>[A-Za-z]+[0-9]*|[α-ωΓΔΘΛΞΣΦΨΩ√])
      | (?P<sign>\*\*|[-+*/^(),;|])
      | (?P<stray>\S)
    )""",
    re.VERBOSE,
)
# Letters run together are a product only where no one could mean a name: ax, xy, pix, xsin.
_RUN_TOGETHER = re.compile(
    rf"(pi|[a-z])?([xyw]{{0,2}})({'|'.join(FUNCTIONS)})?", re.IGNORECASE | re.ASCII
)


class Token(NamedTuple):
    kind: str  # "number", "name", "function", "end", or the sign itself
    text: str
    space_at: int | None = None  # Where the space before it stands, if there is one.


def refusal(message: str) -> InputError:
    return InputError("cost", message)


def _known(word: str) -> Token | None:
    if word.lower() in FUNCTIONS:
        return Token("function", word.lower())
    if word.lower() in ("pi", "x", "y", "w"):
        return Token("name", word.lower())
    return Token("name", word) if len(word) == 1 else None


def _split_word(word: str) -> list[Token]:
    if token := _known(word):
        return [token]
    match = _RUN_TOGETHER.fullmatch(word)
    if match and (match[2] or (match[1] or "").lower() in ("x", "y", "w", "pi")):
        parts = [match[1] or "", *match[2], match[3] or ""]
        return [token for part in parts if (token := _known(part))]
    if re.fullmatch(r"[A-Za-z][0-9]+", word):
        raise refusal(
            f"The cost has {quoted(word)}; the variables are x and y, "
            f"and a power is written {word[0]}^{word[1:9]}."
        )
    raise refusal(
        f"The cost has the unknown name {quoted(word)}; use x, y, one-letter parameters with * "
        "between them, and functions such as sin(x), exp(x) or abs(x)."
    )


def tokenize(text: str, start: int = 0) -> Iterator[Token]:
    for match in _TOKEN.finditer(text.translate(_PLAIN).rstrip(), start):
        kind = match.lastgroup or ""
        piece = _SYMBOLS.get(match[kind], match[kind])
        if kind == "stray":
            raise refusal(f"The cost has {quoted(piece)}, which no formula can hold; remove it.")
        if kind == "word":
            tokens = _split_word(piece)
        elif kind == "raised":
            power = piece.translate(_RAISED)
            minus = [Token("-", "-")] * power.startswith("-")
            tokens = [Token("^", "^"), Token("(", "("), *minus]
            tokens += [Token("number", power.lstrip("-")), Token(")", ")")]
        else:
            tokens = [Token("number" if kind == "number" else piece, piece)]
        yield tokens[0]._replace(space_at=match.start() if match["space"] else None)
        yield from tokens[1:]
    yield Token("end", "")
