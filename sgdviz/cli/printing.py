"""Tables for the terminal."""

import click

from sgdviz.figures.scene import Table


def print_table(table: Table) -> None:
    rows = [table.header, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
