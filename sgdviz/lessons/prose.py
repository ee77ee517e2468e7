"""A lesson's text, which from format 2 on may hold LaTeX between dollar signs."""

import re

_FORMULA = re.compile(r"(?<!\\)\$\$?(.+?)(?<!\\)\$\$?", re.DOTALL)
#: What TOML makes of \beta, \frac, \rho, \theta or \nabla between double quotes.
_MANGLED = re.compile(r"[\b\f\r\t][a-z]|\n(abla|eq?|u|ot)\b")
_SIGNS, _STAND_INS = "{}.!?", "\ue000\ue001\ue002\ue003\ue004"


def pieces_of(text: str) -> list[str]:
    r"""Text and LaTeX by turns.

    >>> pieces_of(r"For \$5, $x^2$.")
    ['For $5, ', 'x^2', '.']
    """
    pieces = _FORMULA.split(text)
    pieces[::2] = [piece.replace(r"\$", "$") for piece in pieces[::2]]
    return pieces


def shielded(text: str) -> str:
    """So that no brace in a formula is taken for a fact's, and no point for a sentence's end."""
    return _FORMULA.sub(
        lambda formula: formula[0].translate(str.maketrans(_SIGNS, _STAND_INS)), text
    )


def unshielded(text: str) -> str:
    return text.translate(str.maketrans(_STAND_INS, _SIGNS))


def check_formulas(text: str) -> None:
    if any(_MANGLED.search(formula) for formula in _FORMULA.findall(text)):
        raise ValueError("loses its backslashes between double quotes; use single quotes for LaTeX")
    if re.search(r"(?<!\\)\$", _FORMULA.sub("", text)):
        raise ValueError(r"has a $ that is never closed; write \$ for a dollar sign")
