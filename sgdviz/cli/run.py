"""`sgdviz run`: an experiment's outcomes."""

import json
from typing import Any

import click
import numpy as np

from sgdviz.common.arrays import Columns
from sgdviz.common.jobs import finish
from sgdviz.drawing.histogram import outcome_table
from sgdviz.drawing.key import ColourKey
from sgdviz.interface import exports
from sgdviz.simulation import explain
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.results import simulate
from sgdviz.topics.run_files import final_positions


def _records(table: Columns) -> list[dict[str, Any]]:
    """A dictionary for each row, with None for NaN, which JSON lacks."""
    columns = [np.asarray(column).tolist() for column in table.values()]
    return [
        {name: cell if cell == cell else None for name, cell in zip(table, row, strict=True)}
        for row in zip(*columns, strict=True)
    ]


@click.command()
@click.argument("link")
@click.option("--format", "kind", type=click.Choice(["table", "json", "csv"]), default="table")
def run(link: str, kind: str) -> None:
    """Print the outcomes of LINK, a URL or a query string. As csv: one row a run."""
    result = simulate(Experiment.from_link(link))
    summary = " ".join(filter(None, [*explain.summary(result), result.experiment.reading]))
    if kind == "csv":
        click.echo(finish(exports.writing_csv(finish(final_positions(result)))), nl=False)
    elif kind == "json":
        outcomes = _records(result.outcome_columns)
        whole = {"link": result.experiment.link(), "summary": summary, "success": result.success}
        click.echo(json.dumps(whole | {"outcomes": outcomes}, indent=2))
    else:
        click.echo(outcome_table(ColourKey(result.landscape, result.counts), result))
        click.echo(f"\n{summary}")
