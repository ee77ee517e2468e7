"""Reads a typed formula into a syntax tree. What could mean two things is refused."""

import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from sgdviz.common.errors import InputError, quoted
from sgdviz.common.wording import count_of
from sgdviz.formulas import names
from sgdviz.formulas.functions import FUNCTIONS
from sgdviz.formulas.tokens import Token, refusal, tokenize

MAX_CHARACTERS = 1000
MAX_LEVELS = 30
_STRAY_COMMA = (
    "The cost has a comma where none belongs; leave out any domain after it, write decimals with "
    "a point, as in 1.5, and a logarithm to another base as log(x)/log(2)."
)
_REMARK = (
    "The cost has what looks like a domain or an equation number; remove it. If it is part of "
    "the formula, write it in brackets after a *, as in 1*(x < 2)."
)
_COMPARISONS = ("<", "<=", ">", ">=")
_FACTORS = ("number", "name", "function", "frac", "(")
#: Before a bracket, these are more likely meant as functions than as factors.
_LIKE_FUNCTIONS = ("f", "g", "h", "σ", "Γ", "sigma", "gamma", "beta", "Gamma", r"\sigma", r"\Gamma")


class Syntax(NamedTuple):
    """In a "sum" or "product", `text` holds the sign that joins each of the `parts` to the last."""

    #: "number", "name", "call", "brackets", "fraction", "negative", "power", "product", "sum" or
    #: "comparison".
    kind: str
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


class Parser:
    def __init__(self, tokens: list[Token], text: str) -> None:
        self._tokens, self._text = tokens[::-1], text
        self._last = tokens[0]
        self._level = 0
        self._inside_bars = False
        self._last_comparison: Syntax | None = None
        self.names: set[str] = set()
        self.spaced_products: list[int] = []

    @property
    def _next(self) -> Token:
        return self._tokens[-1]

    def _take(self, *kinds: str) -> Token | None:
        if self._next.kind not in kinds:
            return None
        self._last = self._tokens.pop()
        return self._last

    def _unexpected(self, wanted: str) -> InputError:
        if self._next.kind == ",":
            return refusal(_STRAY_COMMA)
        if self._next.kind in ("=", ":="):
            return refusal(
                "The cost has an = past its heading; give one formula, with any values that it "
                "needs written into it."
            )
        found = "ends" if self._next.kind == "end" else f"has {quoted(self._next.typed)}"
        return refusal(f"The cost {found} where {wanted} should follow.")

    def examples(self) -> tuple[Syntax, ...]:
        found = [self._example()]
        while self._take(";") and self._next.kind != "end":
            found.append(self._example())
        if self._next.kind == ")":
            raise refusal("The cost closes a bracket that it never opened; remove it.")
        if self._next.kind != "end":
            raise self._unexpected("+, -, * or /")
        return tuple(found)

    def _example(self) -> Syntax:
        tree = self._choice()
        if tree is self._last_comparison:
            raise refusal(_REMARK)
        return tree

    def _choice(self) -> Syntax:
        """Python's `a if condition else b`."""
        chosen = self._comparison()
        if not self._take("if"):
            return chosen
        condition = self._comparison()
        if not self._take("else"):
            raise self._unexpected("else")
        return Syntax("call", "where", (condition, chosen, self._deeper(self._choice)))

    def _comparison(self) -> Syntax:
        """1 where it holds and 0 elsewhere. As in Python, 0 < x < 1 is both of its halves."""
        left, halves = self._sum(), []
        while sign := self._take(*_COMPARISONS):
            right = self._sum()
            halves.append(Syntax("comparison", sign.kind, (left, right)))
            left = right
        if not halves:
            return left
        factors = tuple(Syntax("brackets", parts=(half,)) for half in halves)
        both = Syntax("product", "*" * len(factors), factors)
        self._last_comparison = both if len(halves) > 1 else halves[0]
        return self._last_comparison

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
                parts.append(self._signed())
            elif self._factor_follows():
                self._allow_unwritten_product(signs[-1], parts[-1])
                is_apart = bool(self._gap()) and self._next.typed in ("(", "[")
                signs += "*"
                parts.append(self._signed())
                if is_apart and self._is_remark(parts[-1]):
                    raise refusal(_REMARK)
            else:
                return Syntax("product", signs, tuple(parts)) if len(parts) > 1 else parts[0]

    def _gap(self) -> str:
        """The spaces, comments and LaTeX spacing before the next token."""
        return self._text[self._last.at + len(self._last.typed) : self._next.at]

    def _is_remark(self, factor: Syntax) -> bool:
        """Whether the formula ends with the likes of (2.1) or (x > 0)."""
        if factor.kind != "brackets" or self._next.kind not in ("end", ";"):
            return False
        return factor.parts[0].kind == "number" or factor.parts[0] is self._last_comparison

    def _factor_follows(self) -> bool:
        return self._next.kind in _FACTORS or (self._next.kind == "|" and not self._inside_bars)

    def _allow_unwritten_product(self, last_sign: str, last: Syntax) -> None:
        while last.kind == "negative":
            last = last.parts[0]
        if "\n" in self._gap():
            raise refusal("The cost has a new line with no sign before it; give one formula.")
        if self._next.kind == "number" and last.kind != "fraction":
            mend = "add +, * or ^"
            if last.kind in ("brackets", "call"):
                powers = quoted(names.with_powers(self._text), 200)
                mend = f"if a superscript was lost, write {powers}, or else add + or *"
            raise refusal(
                f"The cost has no sign before {quoted(self._next.text)}; {mend} "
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
            is_exponential = last.parts[0].kind == "number" or last.parts[0].text == "e"
            if is_exponential and not self._next.typed.startswith("\\"):
                raise refusal(
                    "The cost has a power whose end is unclear; write e^(2x) or e^2*x, "
                    "whichever you mean."
                )
        elif last.kind == "name" and self._next.kind == "(":
            self._refuse_call_or_index(self._last.typed)

    def _refuse_call_or_index(self, name: str) -> None:
        if name in _LIKE_FUNCTIONS:
            raise refusal(
                f"The cost calls {name}(…), which is no known function; write that function out, "
                f"or {name}*(…) for a product."
            )
        inside = [token.kind for token in self._tokens[-2:-5:-1]]
        is_no_number = inside[:2] == ["name", ")"] or inside == ["-", "number", ")"]
        if self._next.typed == "[" and is_no_number:
            raise refusal(f"The cost has an index that is no plain number; write {name}[0], say.")

    def _refuse_lost_exponent(self) -> None:
        """After an e: copying from a page turns its exponents into ex and e-x."""
        if self._next.kind in ("name", "-") and not self._gap():
            raise refusal(
                "The cost has an e that may have lost a superscript; write e^(x) or e^(-x) for a "
                "power, e*x for a product, and e - x, with spaces, for a difference."
            )

    def _deeper(self, read: Callable[[], Syntax]) -> Syntax:
        """Every kind of nesting passes through here."""
        if self._level > MAX_LEVELS:
            raise refusal(f"The cost is nested more than {MAX_LEVELS} levels deep; simplify it.")
        self._level += 1
        tree = read()
        self._level -= 1
        return tree

    def _signed(self) -> Syntax:
        return self._deeper(self._signed_power)

    def _signed_power(self) -> Syntax:
        if sign := self._take("+", "-"):
            inner = self._signed()
            tree = Syntax("negative", parts=(inner,)) if sign.kind == "-" else inner
        else:
            tree = self._atom()
            if self._take("^"):
                exponent = self._signed()
                if exponent.kind == "power" and ".^" in self._text:
                    raise refusal(
                        "The cost has a power of a power, which MATLAB reads in its own order; "
                        "write (a^b)^c as it does, or a^(b^c)."
                    )
                tree = Syntax("power", parts=(tree, exponent))
        return tree

    def _atom(self) -> Syntax:
        if token := self._take("number", "name"):
            if token.kind == "name":
                self.names.add(token.text)
            if token.text == "e":
                self._refuse_lost_exponent()
            return Syntax(token.kind, token.text)
        if token := self._take("function"):
            return self._call(token.text)
        if self._take("frac"):
            return Syntax("fraction", "*/", (self._argument(), self._argument()))
        if self._take("("):
            return Syntax("brackets", parts=self._enclosed(")"))
        if self._take("|"):
            return Syntax("call", "abs", self._enclosed("|"))
        raise self._unexpected("a number, a name or a bracket")

    def _argument(self) -> Syntax:
        """Of a LaTeX command, which takes a group or else one character: \\frac12."""
        digits = self._next.text
        if self._next.kind == "number" and len(digits) > 1 and digits.isdigit():
            self._tokens[-1] = self._next._replace(text=digits[1:], space_at=None)
            return Syntax("number", digits[0])
        return self._deeper(self._atom)

    def _call(self, name: str) -> Syntax:
        if name == "log" and (base := self._take("subscript")):
            name += base.text
            if name not in FUNCTIONS:
                raise refusal(
                    f"For a logarithm to base {base.text}, write log(x)/log({base.text})."
                )
        if self._last.typed == r"\sqrt" and self._next.typed == "[":
            degree = Syntax("product", "*/", (Syntax("number", "1"), self._argument()))
            if degree.parts[1].parts == (Syntax("number", "3"),):
                return Syntax("call", "cbrt", (self._argument(),))
            return Syntax("call", "power", (self._argument(), degree))
        power = self._exponent_of_function() if self._take("^") else None
        if power and power.kind == "brackets":
            power = power.parts[0]
        if power and power.kind != "number":
            raise refusal(
                f"The cost raises {name} itself to a power; write {name}(x)^2 for a square, "
                "and an inverse by its name, such as arctan(x)."
            )
        call = Syntax("call", name, self._values_of(name))
        return Syntax("power", parts=(call, power)) if power else call

    def _exponent_of_function(self) -> Syntax:
        is_negative = self._take("-")
        atom = self._deeper(self._atom)
        return Syntax("negative", parts=(atom,)) if is_negative else atom

    def _values_of(self, name: str) -> tuple[Syntax, ...]:
        function = FUNCTIONS[name]
        if self._take("("):
            is_list = function.takes_more and self._list_follows() and self._take("(")
            values = self._enclosed(")", several=function.arguments > 1)
            if is_list and not self._take(")"):
                raise self._unexpected("a closing )")
        else:
            # "sin x + 1" has one meaning, but "sin x^2" and "sin 2x" have two.
            is_given = self._next.kind in ("name", "number", "|")
            values = (self._deeper(self._atom),) if is_given else ()
            ends_there = self._next.kind == "function" or not self._factor_follows()
            if not values or not ends_there or self._next.kind in ("^", "/"):
                raise refusal(
                    f"The cost needs brackets after {name}, around all that it applies to, as in "
                    f"{name}(2x), {name}(x^2) or {name}(x)^2."
                )
        is_spare = len(values) > function.arguments and not function.takes_more
        if len(values) < function.arguments or is_spare:
            wanted = count_of(function.arguments, "value")
            raise refusal(f"The cost must give {name} {wanted}, with commas between them.")
        return values

    def _list_follows(self) -> bool:
        """Whether square brackets hold all of a call's values, as in max([x, y])."""
        rest, depth = self._tokens[::-1], 0
        for token, following in itertools.pairwise(rest):
            depth += (token.kind == "(") - (token.kind == ")")
            if depth == 0:
                return rest[0].typed == "[" and following.kind == ")"
        return False

    def _enclosed(self, closing: str, several: bool = False) -> tuple[Syntax, ...]:
        outer, self._inside_bars = self._inside_bars, closing == "|"
        parts = [self._choice()]
        while several and self._take(","):
            parts.append(self._choice())
        if not self._take(closing):
            raise self._unexpected(f"a closing {closing}")
        self._inside_bars = outer
        return tuple(parts)


@functools.lru_cache(maxsize=256)
def parse(text: str, parameters: frozenset[str] = frozenset()) -> Formula:
    """`parameters` are the names that were given values, and so are no variables or constants."""
    if len(text) > MAX_CHARACTERS:
        raise refusal(f"The cost is longer than {MAX_CHARACTERS:,} characters; shorten it.")
    if not text.strip():
        raise refusal("The cost is empty; type a formula such as x^2, or choose a landscape.")
    declared, body = names.without_heading(list(tokenize(text)))
    parser = Parser(names.with_names(body, declared, parameters, text), text)
    examples = parser.examples()
    letters = parser.names - set(names.CONSTANTS)
    variables = names.variables_of(letters, declared, parameters)
    starred = "".join("*" if at in parser.spaced_products else c for at, c in enumerate(text))
    return Formula(text, examples, variables, tuple(sorted(letters - set(variables))), starred)
