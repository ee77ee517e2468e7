"""Which letters of a formula are its variables: those in its heading, or else those by custom."""

import re
from collections.abc import Collection, Sequence
from collections.abc import Set as AbstractSet

from sgdviz.common.errors import quoted
from sgdviz.common.wording import listed
from sgdviz.formulas.functions import FUNCTIONS
from sgdviz.formulas.tokens import Token, plain_name, refusal, split_word

CONSTANTS = ("e", "pi")
# Headings, over a formula's tokens with one character for each: n is any name, and 0 a subscript.
_ARGUMENTS = r"(?P<arguments>n[0_]?(?:,n[0_]?)*)"
_HEADINGS = [
    re.compile(pattern)
    for pattern in (
        rf"n[n0_]*(?:\({_ARGUMENTS}(?:;[n0,]+)?\))?=",  # f(x) =    f[x_] :=    y =
        rf"l{_ARGUMENTS}:",  # lambda x:
        rf"@\({_ARGUMENTS}\)",  # @(x)
        rf"d[n0_]+\({_ARGUMENTS}\):",  # def f(x):
        "r",  # return
    )
]
_SKETCHED = {"name": "n", "word": "n", "function": "n", "subscript": "0", "number": "0", ":=": "="}


def _heading_at(sketch: str, start: int) -> re.Match[str] | None:
    for heading in _HEADINGS:
        if match := heading.match(sketch, start):
            return match
    return None


def _refuse_assignment(name: Token, body: list[Token]) -> None:
    """`a = …` is a heading only if one formula follows, and that formula does not use `a`."""
    is_used = any(token.text == name.text for token in body)
    if is_used or any(token.kind == ";" for token in body[:-2]):
        raise refusal(
            f"The cost gives {name.typed} a value; give one formula, with that value written into "
            f"it in brackets. If “{name.typed} =” only names the cost, remove that."
        )


def without_heading(tokens: list[Token]) -> tuple[list[str], list[Token]]:
    """The names that the first heading declares, and the tokens after the last."""
    sketch = "".join(_SKETCHED.get(token.kind, token.kind[0]) for token in tokens)
    declared: list[str] = []
    start = 0
    while match := _heading_at(sketch, start):
        if match.groupdict().get("arguments") and not declared:
            arguments = tokens[slice(*match.span("arguments"))]
            declared = "".join(token.text for token in arguments if token.kind != "_").split(",")
        start = match.end()
        if re.fullmatch("[n0_]+=", match[0]) and not _heading_at(sketch, start):
            _refuse_assignment(tokens[match.start()], tokens[start:])
    return declared, tokens[start:]


def stem(name: str) -> str:
    """x for x1."""
    return name.rstrip("0123456789")


def _index_length(tokens: Sequence[Token], at: int) -> int:
    """How many of the tokens after the name `at` could be an index: x1, x_1, x[1], x(1), x[[1]]."""
    after = tokens[at + 1 : at + 6]
    if not after or tokens[at].kind != "name" or tokens[at].text in CONSTANTS:
        return 0
    if after[0].kind == "subscript":
        return 1
    if after[0].space_at is not None:
        return 0
    typed = ["0" if token.text.isdigit() else token.typed for token in after]
    shapes = (["0"], ["[", "0", "]"], ["(", "0", ")"], ["[", "[", "0", "]", "]"])
    return next((len(shape) for shape in shapes if typed[: len(shape)] == shape), 0)


def with_powers(text: str) -> str:
    """The text with the superscripts that copying has flattened: x2 as x^2, or x12 as x1^2."""
    run_on = r"(?![eE](?<=[0-9.].)[0-9])([A-Za-zα-ω]+)( ?)([0-9]+)"  # But not the number 1e3.
    found = re.findall(run_on, text)

    def mended(match: re.Match[str]) -> str:
        name, _, digits = match.groups()
        if name.lower() + digits in FUNCTIONS or name in ("if", "else", "return"):
            return match[0]
        own = {number for other, _, number in found if other == name}
        # No one writes the power 0 or 1, and x12 beside x22 is no twelfth power.
        has_both = len(own) > 1 and any(re.fullmatch("[01][2-9]", number) for number in own)
        if own & {"0", "1"} or has_both:
            return f"{name}{digits[0]}^{digits[1:]}".rstrip("^")
        return f"{name}^{digits}"

    return re.sub(r"([)\]]|(?<=[\w)])\|) *(?=[0-9])", r"\1^", re.sub(run_on, mended, text))


def _check_indices(
    run_on: list[str], in_round: list[str], names: AbstractSet[str], text: str
) -> None:
    """x2 may be a power, and x(2) a product. The name's other indices must show that it is not."""
    for name in run_on:
        letter, digits = stem(name), name.removeprefix(stem(name))
        if len(digits) > 1 or not names & {f"{letter}0", f"{letter}1"}:
            raise refusal(
                f"The cost has {quoted(name)}, which may have lost a superscript; for a power "
                f"write {quoted(with_powers(text), 200)}, and for an index {letter}_{digits}."
            )
    for name in in_round:
        letter, digits = stem(name), name.removeprefix(stem(name))
        if digits not in ("1", "2") or f"{letter}1" not in names:
            raise refusal(
                f"The cost has {letter}({digits}), which can be read two ways; write each product "
                f"as {letter}*({digits}), or each index as {letter}_{digits}."
            )


def with_names(
    tokens: list[Token], declared: Collection[str], parameters: AbstractSet[str], text: str
) -> list[Token]:
    """The tokens with words split up, and with each name and its index as one."""
    words = {stem(name) for name in declared}
    split: list[Token] = []
    for token in tokens:
        if token.kind == "lambda":  # Past the heading it is the letter.
            token = token._replace(kind="name", text=plain_name("lambda"))
        split += split_word(token, words) if token.kind == "word" else [token]
    lengths = [_index_length(split, at) for at in range(len(split))]
    bare = {t.text for t, n in zip(split, lengths, strict=True) if t.kind == "name" and not n}
    joined, run_on, in_round, at = list[Token](), list[str](), list[str](), 0
    while at < len(split):
        token, index = split[at], split[at + 1 : at + 1 + lengths[at]]
        if index and index[0].kind == "(" and token.text in bare | parameters:
            if index[0].typed == "[":
                raise refusal(
                    f"The cost has both {token.text} and {token.text}[…]; give it an index "
                    "everywhere, or write * for a product."
                )
            index = []  # x(2) beside a plain x is a product.
        if index:
            token = token._replace(text=token.text + index[len(index) // 2].text)
            if index[0].kind == "number" and token.text not in {*declared, *parameters}:
                run_on.append(token.text)
            elif index[0].typed == "(":
                in_round.append(token.text)
        elif token.text == "E" and "E" not in {*parameters, *declared}:
            token = token._replace(text="e")
        joined.append(token)
        at += 1 + len(index)
    _check_indices(run_on, in_round, {token.text for token in joined}, text)
    return joined


def _members(family: str, names: AbstractSet[str]) -> list[str]:
    """x1 and x2 for x, in their order."""
    members = [name for name in names if name != family and stem(name) == family]
    return sorted(members, key=lambda name: int(name.removeprefix(family)))


def _by_custom(names: AbstractSet[str], parameters: AbstractSet[str]) -> list[str]:
    second = ["y"] if "y" in names else []
    for first in ("x", "w"):
        if first in names:
            return [first, *second]
    free = names - parameters
    families = sorted({stem(name) for name in free if stem(name) != name})
    for family in ("x", "w", "θ", *(families if len(families) == 1 else ())):
        if family in families:
            return _members(family, free)
    if second or not free:
        return ["x", *second]
    if len(free) > 1:
        letters = sorted(free)
        raise refusal(
            f"The cost has {listed(letters)} but no x; name its variables in a heading, such as "
            f"C({', '.join(letters[:2])}) = … or C({letters[-1]}) = …."
        )
    return list(free)


def variables_of(
    names: AbstractSet[str], declared: Sequence[str], parameters: AbstractSet[str]
) -> tuple[str, ...]:
    """A name among the `parameters`, which were given values, is not taken for a variable."""
    variables = []
    for name in dict.fromkeys(declared):
        if name not in parameters:
            members = [] if name in names else _members(name, names)
            variables += members or [name]
    # In f(x) = x^2 + y^2 the heading is only careless.
    is_usual = set(variables) <= {"x", "y"} or (set(variables) == {"w", "y"} and "x" not in names)
    if is_usual and variables != ["y"]:
        variables = _by_custom(names | set(variables), parameters)
    if len(variables) > 2:
        raise refusal(
            f"The cost has the variables {listed(variables)}, and a landscape has one or two; "
            f"a heading such as C({', '.join(variables[:2])}) = … makes the rest parameters."
        )
    return tuple(variables)
