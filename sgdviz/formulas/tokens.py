"""Splits a formula into numbers, names and signs, whether typed or pasted from code or LaTeX."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sgdviz.common.errors import InputError, quoted
from sgdviz.formulas.functions import FUNCTIONS

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon phi chi psi omega"
)
_GREEK = {name: chr(ord("α") + index) for index, name in enumerate(_GREEK_NAMES.split())}
_GREEK |= {name.title(): _GREEK[name].upper() for name in ("gamma", "delta", "theta", "lambda")}
_GREEK |= {"var" + name: _GREEK[name] for name in ("epsilon", "theta", "phi")}

# Each character maps to one character, so positions still point into the user's text.
_PLAIN = str.maketrans("−–—‐·×⋅∙∗÷∣ˆ", "----*****/|^")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_FRACTIONS = {"½": "12", "⅓": "13", "¼": "14", "¾": "34"}
_SIGNS = {
    **{"**": "^", ".^": "^", ".*": "*", "./": "/", "≤": "<=", "≥": ">="},
    **dict.fromkeys(("[", "{", r"\{", r"\lbrace"), "("),
    **dict.fromkeys(("]", "}", r"\}", r"\rbrace"), ")"),
    **dict.fromkeys((r"\rfloor", r"\rceil", "⌋", "⌉"), ")"),
    **dict.fromkeys((r"\|", r"\vert", r"\lvert", r"\rvert", r"\lVert", r"\rVert", "‖"), "|"),
    **{r"\cdot": "*", r"\times": "*", r"\div": "/", r"\le": "<=", r"\leq": "<="},
    **{r"\ge": ">=", r"\geq": ">=", r"\lt": "<", r"\gt": ">"},
    **dict.fromkeys((r"\frac", r"\dfrac", r"\tfrac"), "frac"),
    **{"if": "if", "else": "else", "lambda": "lambda", "def": "def", "return": "return"},
}
_ROUNDINGS = {r"\lfloor": "floor", "⌊": "floor", r"\lceil": "ceil", "⌈": "ceil"}
#: For what is no part of a formula, and would leave another function if it were only removed.
_ADVICE = {
    ".": "call functions by name alone, as in abs(x) or pow(x, 2), and not as x.abs()",
    "%": "remove a comment whole, and write a remainder as a - b*floor(a/b)",
    "°": "write an angle in radians, as in 30*pi/180",
    "∈": "leave out the domain, and set the view to it",
    **dict.fromkeys("ˣʸʷᵗⁿᵀ⁻⁺⁽", "write a power with ^ and brackets, as in e^(-x^2)"),
    **dict.fromkeys(("^+", "^{+}", "_+", "_{+}"), "write a positive part as max(0, 1-x)"),
    "//": "remove a comment whole, and write a rounded division as floor(a/b)",
    **dict.fromkeys((r"\quad", r"\qquad"), "remove it, with any equation number or domain"),
}
_LIBRARIES = "np|numpy|jnp|jax|math|torch|nn|functional|F|tf|sp|sym|sympy|scipy|special"
_WIKIPEDIA = re.compile(r"(?:^|(?<==))(\s*)\{(\\displaystyle.*)\}(?=[\s.,]*$)", re.DOTALL)
# Comments, LaTeX that only sets the type, Python's type hints, and a sentence's last mark.
_UNSEEN = r"""\#.* | [$\u200b\u2061\u2062] | \\[,;:!\ ()\[\]]
    | \\(?:left|right|[bB]igg?[lr]?|displaystyle)(?![A-Za-z])
    | :\s*(?:float|int|[\w.]*(?:[Aa]rray|Tensor))(?=\s*[,)]) | ->\s*[\w.]+(?=\s*:)
    | [.,](?=(?:[\s$\u200b]|\\[,\])])*$)"""
_TOKEN = re.compile(
    rf"""(?P<space>\s*)(?:
        \\\[(?P<mathematica>[A-Z][a-z]+)\]
      | (?P<unseen>{_UNSEEN})
      | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)
      | (?P<fraction>[{"".join(_FRACTIONS)}])
      | \\(?:operatorname|text|math[a-z]+|boldsymbol|bm|vec)\{{(?P<styled>\\?[A-Za-z]+)\}}
      | (?P<command>\\[A-Za-z]+)
      | (?:(?:{_LIBRARIES})\.)*
        (?P<word>[A-Za-z]*(?i:log)(?:10|1p|2)(?![0-9])|expm1
          |(?:a(?:rc)?tan2|exp2|relu6)(?=\()|[A-Za-z]+|[α-ωΓΔΘΛΞΣΦΨΩ√])
      | (?P<subscript>_[0-9]+|_\{{[0-9]+\}}|[₀-₉]+|\[(?:\.\.\.|:),\s*[0-9]+\])
      | (?P<positive_part>[\^_](?:\{{\+\}}|\+(?=\s*(?:[-+*/);]|$))))
      | (?P<sign>\*\*|//|\.[*/^]|[<>:]=|\\[{{}}|]|[-+*/^(),;|\[\]{{}}<>≤≥‖=:@_])
      | (?P<unknown>\S)
    )""",
    re.VERBOSE,
)
# Any other letter before a function's name may make another's, as in rsqrt or acot.
_FUNCTION = f"(?:^|(?<=[xyw])|(?<=pi))(?:{'|'.join(FUNCTIONS)})"
# Letters run together are a product only where no one could mean a name: ax, xy, xe, xsin, sinx.
_RUN_TOGETHER = re.compile(
    rf"(pi|[a-z])??([xyw]{{0,2}})(?:(e|pi)|({_FUNCTION})([xyw])?)?", re.IGNORECASE
)


class Token(NamedTuple):
    kind: str  # "number", "name", "function", "subscript", "word", "end", or the sign itself
    text: str
    #: As it was typed, and where.
    typed: str = ""
    at: int = 0
    #: Where the space before it stands, if there is one.
    space_at: int | None = None


def refusal(message: str) -> InputError:
    return InputError("cost", message)


def plain_name(word: str) -> str:
    """The one spelling of a name: θ for theta, x for X."""
    word = _GREEK.get(word, word)
    if word.lower() in ("pi", "π", "x", "y", "w"):
        return word.lower().replace("π", "pi")
    return word


def _word(text: str) -> tuple[str, str]:
    """A word's kind and text. A "word" is one that only its context can explain."""
    name = plain_name("sqrt" if text == "√" else text)
    if name.lower() in FUNCTIONS:
        return "function", name.lower()
    return ("name", name) if len(name) == 1 or name == "pi" else ("word", text)


def _pieces(kind: str, typed: str) -> list[tuple[str, str]]:
    """The kind and text of each token that one match stands for."""
    if typed in _SIGNS:
        return [(_SIGNS[typed], typed)]
    if typed in _ROUNDINGS:
        return [("function", _ROUNDINGS[typed]), ("(", "(")]
    if typed in _ADVICE:
        raise refusal(f"The cost has “{typed}”, which no formula can hold; {_ADVICE[typed]}.")
    match kind:
        case "mathematica":
            return [_word(typed.lower())]
        case "word" | "styled" | "command":
            return [("function", "where") if typed == "If" else _word(typed.lstrip("\\"))]
        case "subscript":
            return [("subscript", unicodedata.normalize("NFKC", typed).strip("_{}[].:, "))]
        case "raised":
            power = typed.translate(_RAISED)
            sign = "-" if power.startswith("-") else "+"
            return [("^", "^"), ("(", "("), (sign, sign), ("number", power.lstrip("-")), (")", ")")]
        case "fraction":
            return [("frac", typed), *(("number", digit) for digit in _FRACTIONS[typed])]
        case "unknown":
            raise refusal(f"The cost has {quoted(typed)}, which no formula can hold; remove it.")
    return [("number" if kind == "number" else typed, typed)]


def _upright(character: str) -> str:
    """Word and PDF files set variables in letters of their own, such as 𝑥 and ϕ."""
    plain = unicodedata.normalize("NFKC", character)
    is_letter = unicodedata.category(character) in ("Ll", "Lu")
    return plain if is_letter and len(plain) == 1 else character


def tokenize(text: str) -> Iterator[Token]:
    plain = "".join(map(_upright, text)).translate(_PLAIN).rstrip()
    plain = _WIKIPEDIA.sub(r"\1$\2$", plain)  # Its braces enclose the heading too.
    for match in _TOKEN.finditer(plain):
        kind = match.lastgroup or ""
        space_at = match.start() if match["space"] else None
        if kind != "unseen":
            for piece in _pieces(kind, match[kind]):
                yield Token(*piece, match[kind], match.start(kind), space_at)
                space_at = None
    yield Token("end", "", at=len(text))


def split_word(token: Token, declared: Collection[str]) -> list[Token]:
    """A word as a name that the heading `declared`, or else as letters run together."""
    if token.text in declared:
        return [token._replace(kind="name")]
    match = _RUN_TOGETHER.fullmatch(token.text)
    if match and not token.typed.startswith("\\") and any(match.groups()[1:]):
        parts = [match[1], *match[2], *match.groups()[2:]]
        tokens, at = [], token.at
        for part in filter(None, parts):
            tokens.append(Token(*_word(part), part, at))
            at += len(part)
        return [tokens[0]._replace(space_at=token.space_at), *tokens[1:]]
    raise refusal(
        f"The cost has the unknown name {quoted(token.typed)}; use x, y, one-letter parameters "
        "with * between them, and functions such as sin(x), exp(x) or abs(x)."
    )
