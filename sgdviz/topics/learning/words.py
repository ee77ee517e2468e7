"""A training's result as sentences, tables, equations and facts."""

import re

import numpy as np

from sgdviz.common.causes import cause_of, told
from sgdviz.common.errors import quoted
from sgdviz.common.wording import count_of, listed, number, percent
from sgdviz.drawing.equations import labelled, rule_latex
from sgdviz.drawing.scene import Table
from sgdviz.learning.catalogue import NETWORKS
from sgdviz.learning.examples import Examples
from sgdviz.learning.optimum import DIGITS, Ending, ending_of, printed_weights
from sgdviz.learning.settings import Training
from sgdviz.learning.train import Trained

#: A run "ends at the lowest cost" if it is within this part of it.
NEAR = 0.05
_MOST_NAMES = 8


def facts(trained: Trained) -> dict[str, float]:
    found = {
        "rows": float(trained.examples.rows),
        "dropped": float(trained.examples.dropped),
        "cost": trained.cost,
        "median_cost": float(np.sort(trained.costs)[len(trained.costs) // 2]),
        "near_best": float(np.mean(trained.costs <= (1 + NEAR) * trained.cost + 1e-9)),
        "diverged": float(np.isnan(trained.costs).mean()),
    }
    if trained.error_rate is not None:
        found["error_rate"] = trained.error_rate
        found["faultless"] = float(np.mean(trained.error_rates == 0))
    return found


def _on_the_other_runs(trained: Trained) -> str:
    known, training = facts(trained), trained.training
    if training.kind.ranked_by_errors:
        sentences = []
        if training.runs > 1:
            sentences.append(f"{percent(known['faultless'])} of the runs end with no mistake left.")
        if training.model == "perceptron" and not known["faultless"]:
            sentences.append("Mistakes move the weights, so no run has come to rest.")
        return " ".join(sentences)
    if training.runs == 1:
        return ""
    return f"{percent(known['near_best'])} of the runs end within {NEAR:.0%} of that cost."


def _on_the_optimum(trained: Trained) -> str:
    """Whoever brings a table will take the weights for the answer, so say whether they are."""
    training = trained.training
    if training.data != "file" or not np.isfinite(trained.cost):
        return ""
    if training.kind.ranked_by_errors:
        return "Other weights may make fewer mistakes." if trained.error_rate else ""
    match ending_of(trained.model, trained.final[trained.best]):
        case Ending.AT_OPTIMUM if training.model == "kmeans":
            return (
                "Each centroid is the mean of its examples, to the digits shown: a local optimum."
            )
        case Ending.AT_OPTIMUM:
            return "The weights are the optimum, to the digits shown."
        case Ending.NO_OPTIMUM:
            return (
                "There is no optimum to reach: a plane separates some or all of the examples by "
                "class, so longer weights always cost less."
            )
        case Ending.SHORT:
            mend = "try more steps"
            if training.sampling != "total":
                mend = "for that, take the gradient from the full batch"
            elif training.gain == "macqueen":
                mend = "for that, choose the scalar gain"
            if training.beta:
                mend = "try it without noise"
            return f"It has not reached the optimum to the digits shown; {mend}."
    return "It may not have reached the optimum."


def ending(trained: Trained, run: int) -> str:
    cost = f"ends at a cost of {number(trained.costs[run])}"
    if trained.error_rates is None:
        return cost
    return f"{cost}, with {percent(trained.error_rates[run], True)} of the examples wrong"


def what_happened(trained: Trained) -> tuple[str, str]:
    """A sentence, and the reason for it."""
    cause, runs = cause_of(trained.fates), trained.training.runs
    if cause and cause.is_decisive:
        return told(cause, "")
    who = f"The best of {runs:,} runs" if runs > 1 else "The one run"
    sentence = f"{who} {ending(trained, trained.best)}."
    sentence, reason = told(cause, sentence, _on_the_other_runs(trained))
    return sentence, f"{_on_the_optimum(trained)} {reason}".strip()


def rows_used(examples: Examples) -> str:
    """What was taken from a table, and what was left out."""
    rows = f"{count_of(examples.rows, 'row')} used"
    if examples.dropped:
        rows += f"; {examples.dropped:,} left out for a missing value"
    features = listed(map(quoted, examples.features), _MOST_NAMES)
    sentences = [f"The label is {quoted(examples.label)}."] if examples.label else []
    subject = "features are" if len(examples.features) > 1 else "feature is"
    sentences += [f"The {subject} {features}.", f"{rows}."]
    if examples.left_out:
        reasons = [f"{quoted(name)} {reason}" for name, reason in examples.left_out]
        sentences.append(f"Columns left out: {listed(reasons, _MOST_NAMES)}.")
    return " ".join([*sentences, *examples.notes])


def weights_table(trained: Trained, run: int) -> Table:
    rows, columns, values = printed_weights(trained.model, trained.final[run])
    # In a run that held, a cell with no number is a weight that the network does not have.
    otherwise = "" if np.isfinite(trained.costs[run]) else "diverged"
    body = [
        [name, *(number(value, DIGITS, otherwise) for value in row)]
        for name, row in zip(rows, values, strict=True)
    ]
    return Table([f"Run {run}", *columns], body)


def equations(training: Training, examples: Examples) -> list[str]:
    """The loss and the model's own step, then the rule with its numbers."""
    own = list(training.kind.latex)
    if training.model == "logistic" and len(examples.classes) > 2:
        own[1] = r"w_c \leftarrow w_c + \varepsilon\,([y = c] - P(c \mid x))\,x"
    if training.model in NETWORKS:
        if not examples.classes:
            own[1] = re.sub(r"o = f(?:\\big)?\((.*?)(?:\\big)?\)$", r"o = \1", own[1])
        linear_term = f" + {training.twist:g}\\,a" if training.twist else ""
        own.append(rf"f(a) = \tanh a{linear_term}")
    second = "Output" if training.model in NETWORKS else "For one example"
    return [*labelled("Loss", own[:1]), *labelled(second, own[1:]), *rule(training)]


def rule(training: Training) -> list[str]:
    if training.gain == "macqueen":
        rate = r"\varepsilon = 1 / \text{(examples that } w_k \text{ has won)}"
        return labelled("Learning rate", [rate])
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
        parts += rule_latex(output, "v", gradient, "Output layer's step")[:1]
    return parts
