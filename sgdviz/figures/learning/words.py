"""A training's result as sentences, tables, equations and facts."""

import numpy as np

from sgdviz.figures.equations import rule_latex
from sgdviz.figures.scene import Table
from sgdviz.learning.catalogue import NETWORKS
from sgdviz.learning.examples import Examples
from sgdviz.learning.train import Trained
from sgdviz.learning.training import Training
from sgdviz.wording import count_of, number, percent

#: A run "ends at the lowest cost" if it is within this part of it.
NEAR = 0.05


def near_best(trained: Trained) -> float:
    return float(np.mean(trained.costs <= (1 + NEAR) * trained.cost + 1e-9))


def facts(trained: Trained) -> dict[str, float]:
    found = {
        "rows": float(trained.examples.rows),
        "dropped": float(trained.examples.dropped),
        "cost": trained.cost,
        "median_cost": float(np.sort(trained.costs)[len(trained.costs) // 2]),
        "near_best": near_best(trained),
        "diverged": float(np.isnan(trained.costs).mean()),
    }
    if trained.error_rates is not None:
        found["error_rate"] = float(trained.error_rates[trained.best])
        found["faultless"] = float(np.mean(trained.error_rates == 0))
    return found


def what_happened(trained: Trained) -> tuple[str, str]:
    """A sentence, and the reason for it."""
    known, runs = facts(trained), trained.training.runs
    mend = "Lower the rate" + ", or standardise the data" * (not trained.training.standardise)
    if known["diverged"] == 1:
        return "Every run diverged.", f"Each step overshoots by more than the last. {mend}."
    sentence = f"The best of {count_of(runs, 'run')} ends at a cost of {number(trained.cost)}"
    if "error_rate" in known:
        sentence += f", with {percent(known['error_rate'], True)} of the examples wrong"
    if known["diverged"]:
        return f"{sentence}.", f"{percent(known['diverged'])} of the runs diverged. {mend}."
    if trained.training.kind.ranked_by_errors:
        reason = f"{percent(known['faultless'])} of the runs end with no mistake left."
        never = " Mistakes move the weights, so these runs never come to rest."
        never *= trained.training.model == "perceptron"
        return f"{sentence}.", reason + never * (not known["faultless"])
    reason = f"{percent(known['near_best'])} of the runs end within {NEAR:.0%} of that cost."
    return f"{sentence}.", reason * (runs > 1)


def rows_used(examples: Examples) -> str:
    left_out = f"; {examples.dropped:,} left out for a missing value" * bool(examples.dropped)
    return f"{count_of(examples.rows, 'row')} used{left_out}."


def weights_table(trained: Trained, run: int) -> Table:
    rows, columns, values = trained.model.described(trained.final[run])
    body = [[name, *(number(v, 5) for v in row)] for name, row in zip(rows, values, strict=True)]
    return Table([f"Run {run}", *columns], body)


def equations(training: Training, examples: Examples) -> list[str]:
    """The loss and the model's own step, then the rule with its numbers."""
    own = list(training.kind.latex)
    if training.model == "logistic" and len(examples.classes) > 2:
        own[1] = r"w_c \leftarrow w_c + \varepsilon\,([y = c] - P(c \mid x))\,x"
    if training.model in NETWORKS:
        own[1] = own[1] if examples.classes else own[1].replace("o = f", "o = ")
        own.append(r"f(a) = \tanh a" + f" + {training.twist:g}\\,a" * bool(training.twist))
    return [*own, *rule(training)]


def rule(training: Training) -> list[str]:
    if training.gain == "macqueen":
        return [r"\varepsilon = 1 / \text{(examples that } w_k \text{ has won)}"]
    gradient = r"\nabla C" if training.sampling == "total" else r"\nabla J"
    if training.batch > 1:
        gradient = rf"\tfrac1{{{training.batch}}} \sum \nabla J"
    if training.decay:
        gradient = rf"({gradient} + {training.decay:g}\,w)"
    if training.gain == "matrix":
        gradient = rf"(\mathbb{{E}}\,xx^\top)^{{-1}}\,{gradient}"
    parts = rule_latex(training, "w", gradient)
    if training.layered:
        output = training.replace(beta=training.output_beta, alpha=training.output_alpha)
        parts += [r"\text{output layer:}", rule_latex(output, "v", gradient)[0]]
    return parts
