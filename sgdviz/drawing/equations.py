"""The update rule in LaTeX, with its current numbers."""

import re
from collections.abc import Sequence

from sgdviz.engine.rule import Rule
from sgdviz.engine.schedules import COOLINGS, factor_formula
from sgdviz.formulas.latex import formula_latex, name_latex, number_latex
from sgdviz.simulation.experiment import Experiment

#: Powers, factors and divisors of 1, and a floor of 0, say nothing.
_LEFTOVERS = {
    r"(?<=\))\^\{1\}|(?<=[+-] )1\\,(?!/)|(?<=t)/1(?=\))": "",
    r"(?<![\d.])0 \+ \(([^()]*) - 0\)": r"\1",
}


def _number(value: float) -> str:
    return number_latex(f"{value:.0e}" if value == 1e-4 else f"{value:.6g}")


def labelled(label: str, pieces: Sequence[str]) -> list[str]:
    """With a word before the first piece that says what they are."""
    return [rf"\textsf{{\small {label}: }} {pieces[0]}", *pieces[1:]]


def _filled(template: str, rule: Rule, **parts: str) -> str:
    return re.sub(r"<(\w+)>", lambda m: parts.get(m[1]) or _number(getattr(rule, m[1])), template)


def rule_latex(rule: Rule, weights: str, gradient: str, label: str = "Step") -> list[str]:
    """The update, then the rate's schedule if it has one."""
    h = gradient
    if rule.beta:
        amplitude = _filled(COOLINGS[rule.noise].latex if rule.alpha else "<beta>", rule)
        h = rf"\left[{gradient} + {amplitude}\,N_t\right]"
    if rule.clip:
        h = rf"\operatorname{{clip}}_{{{_number(rule.clip)}}}{h}"
    typed = {}
    if rule.schedule == "formula":
        factor = formula_latex(factor_formula(rule.values()["factor"]))[0].partition("= ")[2]
        typed["factor"] = rf"\left({factor}\right)"
    rate = _filled(rule.timetable.latex, rule, **typed)
    if rule.warmup > 1:
        rate = rf"\min\!\left(\tfrac{{t + 1}}{{{rule.warmup}}}, 1\right) \left[{rate}\right]"
    steady = rule.schedule == "constant" and rule.warmup <= 1
    epsilon = rate if steady else r"\varepsilon_t"
    latex = _filled(rule.method.latex, rule, w=weights, h=h, rate=epsilon)
    if not steady:
        latex += r",\quad " + labelled("Learning rate", [rf"\varepsilon_t = {rate}"])[0]
    if rule.average:
        latex += rf",\quad \text{{shown: the mean of all }} {weights} \text{{ so far}}"
    if rule.method.source and rule.optimizer != "sgd":
        latex += rf",\quad \text{{({rule.method.source})}}"
    for idle, plain in _LEFTOVERS.items():
        latex = re.sub(idle, plain, latex)
    return labelled(label, latex.split(r",\quad "))


def cost_latex(experiment: Experiment) -> list[str]:
    """The cost as it was read, and its parameters."""
    parameters = [
        f"{name_latex(name)} = {_number(value)}" for name, value in experiment.parameters.items()
    ]
    return labelled("Cost", [*formula_latex(experiment.formula), *parameters])


def position_latex(experiment: Experiment) -> str:
    variables = [name_latex(name) for name in experiment.formula.variables]
    return variables[0] if len(variables) == 1 else f"({', '.join(variables)})"


def experiment_latex(experiment: Experiment, position: str = "") -> list[str]:
    """The cost, then the rule. `position` is a name for all the variables together."""
    weights = position or position_latex(experiment)
    naming = [f"{position} = {position_latex(experiment)}"] if position else []
    gradient = r"\nabla C"
    if experiment.is_sampled:
        batch = rf"\tfrac{{1}}{{{experiment.batch}}} \sum_{{k \in \text{{batch}}}} "
        gradient = (batch if experiment.batch > 1 else "") + r"\nabla J_k"
    return [*cost_latex(experiment), *naming, *rule_latex(experiment, weights, gradient)]
