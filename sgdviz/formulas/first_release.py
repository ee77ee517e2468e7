"""Keeps the function of the first release's links, where x[2], x(2) and (x)2 were products."""

import functools
import re

from sgdviz.common.errors import InputError
from sgdviz.formulas import names
from sgdviz.formulas.parser import MAX_CHARACTERS, Parser, Syntax, parse
from sgdviz.formulas.tokens import refusal, split_word, tokenize

_HEADING = re.compile(r"\s*[A-Za-z]+\s*(?:\((?P<arguments>[xywXYW,;\s]*)\))?\s*=")


class _FirstParser(Parser):
    """Notes what must be put in, and where, for today's parser to have no doubts."""

    insertions: dict[int, str]

    def _allow_unwritten_product(self, last_sign: str, last: Syntax) -> None:
        is_stray_number = self._next.kind == "number" and self._last.kind not in (")", "|")
        if is_stray_number or last_sign == "/" or self._next.space_at is not None:
            raise refusal("The first release wrote no such link.")
        self.insertions[self._last.at + len(self._last.typed)] = "*"

    def _refuse_lost_exponent(self) -> None:
        if self._next.kind == "-":
            self.insertions[self._next.at] = " "


def _spelled_out(text: str, parameters: frozenset[str]) -> str:
    heading = _HEADING.match(text)
    body = text[heading.end() :].strip() if heading else text
    body = re.sub(r"(?<=[0-9])\.\^", ". ^", body)  # The point was the number's, and not MATLAB's.
    body = re.sub(r"\^\+(?=\s*[-+])", "^", body)  # The plus was a sign, and no positive part.
    tokens = []
    for token in tokenize(body):
        tokens += split_word(token, ()) if token.kind == "word" else [token]
    parser = _FirstParser(tokens, body)
    parser.insertions = {}
    parser.examples()
    body = "".join(parser.insertions.get(at, "") + c for at, c in enumerate(body))

    letters = parser.names | set((heading["arguments"] or "").lower() if heading else "")
    first = "w" if "w" in letters and "x" not in letters else "x"
    variables = (first, "y") if "y" in letters else (first,)
    if parser.names - {*variables, *names.CONSTANTS} != parameters:
        raise refusal("The first release would have given every other letter a value.")
    if names.variables_of(parser.names - set(names.CONSTANTS), (), parameters) == variables:
        return body
    return f"C({', '.join(variables)}) = {body}"


@functools.lru_cache(maxsize=256)
def respelled(text: str, parameters: frozenset[str], dimensions: int) -> str:
    """The formula in today's spelling, if that release could have written it in a whole link.

    A text that means the same today, or does not fit the link's view and parameters, is kept.
    """
    if len(text) > MAX_CHARACTERS:
        return text
    try:
        then = parse(_spelled_out(text, parameters), parameters)
    except InputError:
        return text
    if len(then.variables) != dimensions or set(then.parameters) != parameters:
        return text
    try:
        now = parse(text, parameters)
    except InputError:
        return then.text
    return text if (now.examples, now.variables) == (then.examples, then.variables) else then.text


def unmistakable(text: str, parameters: frozenset[str], dimensions: int) -> str:
    """With x_0 for x[0], where a new link would otherwise pass for one of that release."""
    if respelled(text, parameters, dimensions) == text:
        return text
    index = r"(?i)(?<=[xyw])(?:\[\[(\d+)\]\]|\[(\d+)\]|\((\d+)\))"
    return re.sub(index, r"_\1\2\3", text)
