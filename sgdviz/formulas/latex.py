"""A formula in LaTeX, as it was read: in the user's own order, with nothing simplified."""

from sgdviz.formulas.functions import FUNCTIONS
from sgdviz.formulas.names import stem
from sgdviz.formulas.parser import Formula, Syntax


def number_latex(text: str) -> str:
    """1e-4 as 10⁻⁴."""
    digits, _, exponent = text.lower().partition("e")
    if not exponent:
        return digits
    power = f"10^{{{int(exponent)}}}"
    return power if digits == "1" else rf"{digits}{{\times}}{power}"


def name_latex(name: str) -> str:
    """x1 as x₁, and a whole word upright."""
    if name == "pi":
        return r"\pi "
    letters = stem(name)
    latex = rf"\mathrm{{{letters}}}" if len(letters) > 1 else letters
    return latex if letters == name else f"{latex}_{{{name.removeprefix(letters)}}}"


def _bracketed(latex: str) -> str:
    return rf"\left({latex}\right)"


def _bare(tree: Syntax) -> str:
    """Without outer brackets, for places that group by themselves."""
    return _latex(tree.parts[0] if tree.kind == "brackets" else tree)


def _term(tree: Syntax) -> str:
    """For places after a sign, where a second sign needs brackets."""
    latex = _latex(tree)
    return _bracketed(latex) if latex.startswith("-") else latex


def _product(tree: Syntax) -> str:
    factors = [tree.parts[0]]
    latex = _latex(tree.parts[0])
    for sign, part in zip(tree.text[1:], tree.parts[1:], strict=True):
        if sign == "/":
            above = _bare(factors[0]) if len(factors) == 1 else latex
            latex = rf"\frac{{{above}}}{{{_bare(part)}}}"
        else:
            factor = _term(part)
            latex += (r" \cdot " if factor[0] in "0123456789." else r"\,") + factor
        factors.append(part)
    return latex


def _latex(tree: Syntax) -> str:
    match tree.kind:
        case "number":
            return number_latex(tree.text)
        case "name":
            return name_latex(tree.text)
        case "brackets":
            return _bracketed(_latex(tree.parts[0]))
        case "negative":
            return "-" + _term(tree.parts[0])
        case "power":
            base, exponent = tree.parts
            below = _latex(base)
            if base.kind in ("call", "fraction") or (base.kind == "number" and "^" in below):
                below = _bracketed(below)
            return f"{{{below}}}^{{{_bare(exponent)}}}"
        case "call":
            name = FUNCTIONS[tree.text].latex
            values = tuple(_bare(part) for part in tree.parts)
            return name % values if "%s" in name else name + r"\!" + _bracketed(", ".join(values))
        case "comparison":
            sign = {"<=": r"\le", ">=": r"\ge"}.get(tree.text, tree.text)
            return f"{_latex(tree.parts[0])} {sign} {_latex(tree.parts[1])}"
        case "product" | "fraction":
            return _product(tree)
    rest = zip(tree.text[1:], tree.parts[1:], strict=True)
    return _latex(tree.parts[0]) + "".join(f" {sign} {_term(part)}" for sign, part in rest)


def formula_latex(formula: Formula) -> list[str]:
    """The definition, as in "C(x) = …", and then each example's loss if there are several."""
    name = f"C({', '.join(map(name_latex, formula.variables))})"
    losses = [_latex(example) for example in formula.examples]
    if len(losses) == 1:
        return [f"{name} = {losses[0]}"]
    mean = rf"{name} = \tfrac{{1}}{{{len(losses)}}} \sum_k J_k"
    return [mean, *(f"J_{{{k}}} = {loss}" for k, loss in enumerate(losses, 1))]
