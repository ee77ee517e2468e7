"""`sgdviz learn`: train a model on a table."""

import json
import math
from typing import Any

import click

from sgdviz.common.errors import InputError
from sgdviz.common.jobs import finish
from sgdviz.learning.catalogue import MODELS
from sgdviz.learning.settings import Training
from sgdviz.learning.sources import examples_of
from sgdviz.learning.train import Trained, learned
from sgdviz.settings import links
from sgdviz.tables.table import load_table
from sgdviz.topics.learning import words


def _as_json(trained: Trained, summary: str) -> str:
    examples = trained.examples
    rows, columns, values = trained.model.described(trained.final[trained.best])
    whole: dict[str, Any] = {
        "model": trained.training.model,
        "features": examples.features,
        "label": examples.label or None,
        "rows": examples.rows,
        "dropped": examples.dropped,
        "left_out": dict(examples.left_out),
        "notes": examples.notes,
        "cost": trained.cost,
        "summary": summary,
    }
    if trained.error_rate is not None:
        whole |= {"error_rate": trained.error_rate, "classes": examples.classes}
    weights = [[value for value in row if not math.isnan(value)] for row in values.tolist()]
    whole |= {"weights": weights, "weight_rows": rows, "weight_columns": columns}
    return json.dumps(whole | {"link": trained.training.link()}, indent=2)


@click.command()
@click.argument("file")
@click.option("--model", required=True, metavar=f"[{'|'.join(MODELS)}]")
@click.option("--features", help="Column names with commas between them. Default: all but IDs.")
@click.option("--label", help="The column to predict. Default: the likeliest.")
@click.option("--k", metavar="N", help="Centroids, prototypes per class, or hidden units.")
@click.option("--decimal", metavar="[point|comma]", help="For numbers that read both ways.")
@click.option("--seed", metavar="N")
@click.option("--settings", default="", help="Any other link keys, as in 'steps=500&rate=0.1'.")
@click.option("--format", "kind", type=click.Choice(["table", "json"]), default="table")
def learn(file: str, settings: str, kind: str, **options: str | None) -> None:
    """Train a model on FILE, a text or xlsx table, and print its best run."""
    given = {name: text for name, text in options.items() if text is not None}
    pairs = links.section(links.read(settings), "")
    training = Training(**pairs | given | {"data": "file"})
    examples = examples_of(training, load_table(file))
    if "sampling" not in pairs:
        training = training.sized_for(examples)
    trained = finish(learned(training, examples))
    summary = " ".join(words.what_happened(trained)).strip()
    if math.isnan(trained.cost):
        raise InputError("rate", summary)
    if kind == "json":
        click.echo(_as_json(trained, summary))
        return
    click.echo(words.weights_table(trained, trained.best))
    click.echo(f"\n{summary}\n{words.rows_used(examples)}")
