"""Reads a typed formula into a syntax tree. What could mean two things is refused."""

import functools
import re
from dataclasses import dataclass
from typing import NamedTuple

from sgdviz.errors import InputError, quoted
from sgdviz.landscapes.expression import FUNCTIONS
from sgdviz.landscapes.tokens import Token, refusal, tokenize

MAX_CHARACTERS = 1000
MAX_LEVELS = 30
_HEADING = re.compile(r"\s*[A-Za-z]+\s*(?:\((?P<arguments>[^()]*)\))?\s*=")
_DECIMAL_COMMA = "The cost has a comma outside max or min; write decimals with a point, as in 1.5."


class Syntax(NamedTuple):
    """In a "sum" or "product", `text` holds the sign that joins each of the `parts` to the last."""

    kind: str  # "number", "name", "call", "brackets", "negative", "power", "product" or "sum"
    text: str = ""
    parts: tuple["Syntax", ...] = ()


@dataclass(frozen=True)
class Formula:
    """The loss of each example (most formulas have one), and the names that they use."""

    text: str
    examples: tuple[Syntax, ...]
    variables: tuple[str, ...]
    parameters: tuple[str, ...]
    #: The same text with * wherever a space alone stood for a product.
    starred: str


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens[::-1]
        self._level = 0
        self._inside_bars = False
        self.names: set[str] = set()
        self.spaced_products: list[int] = []

    @property
    def _next(self) -> Token:
        return self._tokens[-1]

    def _take(self, *kinds: str) -> Token | None:
        return self._tokens.pop() if self._next.kind in kinds else None

    def _unexpected(self, wanted: str) -> InputError:
        if self._next.kind == ",":
            return refusal(_DECIMAL_COMMA)
        found = "ends" if self._next.kind == "end" else f"has {quoted(self._next.text)}"
        return refusal(f"The cost {found} where {wanted} should follow.")

    def examples(self) -> tuple[Syntax, ...]:
        found = [self._sum()]
        while self._take(";") and self._next.kind != "end":
            found.append(self._sum())
        if self._next.kind == ")":
            raise refusal("The cost closes a bracket that it never opened; remove it.")
        if self._next.kind != "end":
            raise self._unexpected("+, -, * or /")
        return tuple(found)

    def _sum(self) -> Syntax:
        signs, parts = "+", [self._product()]
        while sign := self._take("+", "-"):
            signs += sign.kind
            parts.append(self._product())
        return Syntax("sum", signs, tuple(parts)) if len(parts) > 1 else parts[0]

    def _product(self) -> Syntax:
        signs, parts = "*", [self._signed()]
        while True:
            if sign := self._take("*", "/"):
                signs += sign.kind
            elif self._next.kind in ("number", "name", "function", "(") or (
                self._next.kind == "|" and not self._inside_bars
            ):
                self._allow_unwritten_product(signs[-1], parts[-1])
                signs += "*"
            else:
                return Syntax("product", signs, tuple(parts)) if len(parts) > 1 else parts[0]
            parts.append(self._signed())

    def _allow_unwritten_product(self, last_sign: str, last: Syntax) -> None:
        while last.kind == "negative":
            last = last.parts[0]
        if self._next.kind == "number" and last.kind not in ("brackets", "call"):
            raise refusal(
                f"The cost has no sign before {quoted(self._next.text)}; add + or * "
                "(in a link, + must be written %2B)."
            )
        if last_sign == "/":
            raise refusal(
                "The cost divides and then multiplies with no sign, which can be read two ways; "
                "write 1/(2x) or (1/2)*x."
            )
        if self._next.space_at is not None:
            self.spaced_products.append(self._next.space_at)
        elif last.kind == "power" and last.parts[1].kind != "brackets":
            if last.parts[0].kind == "number" or last.parts[0].text == "e":
                raise refusal(
                    "The cost has a power whose end is unclear; write e^(2x) or e^2*x, "
                    "whichever you mean."
                )
        elif last.kind == "name" and last.text in "fgh" and self._next.kind == "(":
            raise refusal(
                f"The cost calls {last.text}(…), which is no known function; "
                f"for a product write {last.text}*(…)."
            )

    def _signed(self) -> Syntax:
        # Every kind of nesting passes through here.
        if self._level > MAX_LEVELS:
            raise refusal(f"The cost is nested more than {MAX_LEVELS} levels deep; simplify it.")
        self._level += 1
        if sign := self._take("+", "-"):
            inner = self._signed()
            tree = Syntax("negative", parts=(inner,)) if sign.kind == "-" else inner
        else:
            tree = self._atom()
            if self._take("^"):
                tree = Syntax("power", parts=(tree, self._signed()))
        self._level -= 1
        return tree

    def _atom(self) -> Syntax:
        if token := self._take("number", "name"):
            if token.kind == "name":
                self.names.add(token.text)
            return Syntax(token.kind, token.text)
        if token := self._take("function"):
            return self._call(token.text)
        if self._take("("):
            return Syntax("brackets", parts=self._enclosed(")"))
        if self._take("|"):
            return Syntax("call", "abs", self._enclosed("|"))
        raise self._unexpected("a number, a name or a bracket")

    def _call(self, name: str) -> Syntax:
        power = self._atom() if self._take("^") else None
        if power and power.kind == "brackets":
            power = power.parts[0]
        if power and power.kind != "number":
            raise refusal(f"The cost raises {name} itself to a power; write {name}(x)^2 instead.")
        if not self._take("("):
            raise refusal(
                f"The cost needs brackets after {name}, as in {name}(x^2) or {name}(x)^2."
            )
        call = Syntax("call", name, self._enclosed(")", FUNCTIONS[name].arguments))
        return Syntax("power", parts=(call, power)) if power else call

    def _enclosed(self, closing: str, count: int = 1) -> tuple[Syntax, ...]:
        outer, self._inside_bars = self._inside_bars, closing == "|"
        parts = [self._sum()]
        while count > 1 and self._take(","):
            parts.append(self._sum())
        if len(parts) != count:
            raise refusal("The cost needs exactly two values in max or min, as in max(x, 0).")
        if not self._take(closing):
            raise self._unexpected(f"a closing {closing}")
        self._inside_bars = outer
        return tuple(parts)


@functools.lru_cache(maxsize=256)
def parse(text: str) -> Formula:
    if len(text) > MAX_CHARACTERS:
        raise refusal(f"The cost is longer than {MAX_CHARACTERS:,} characters; shorten it.")
    if not text.strip():
        raise refusal("The cost is empty; type a formula such as x^2, or choose a landscape.")
    heading = _HEADING.match(text)
    declared = set(re.findall(r"\w+", ((heading and heading["arguments"]) or "").lower()))
    if not declared <= {"x", "y", "w"}:
        raise refusal("The cost must be a function of x, or of x and y; rename its variables.")
    parser = _Parser(list(tokenize(text, heading.end() if heading else 0)))
    examples = parser.examples()
    names = parser.names | declared
    first = "w" if "w" in names and "x" not in names else "x"
    variables = (first, "y") if "y" in names else (first,)
    parameters = tuple(sorted(parser.names - {*variables, "e", "pi"}))
    starred = "".join("*" if at in parser.spaced_products else c for at, c in enumerate(text))
    return Formula(text, examples, variables, parameters, starred)
