"""Placeholder."""

import click


@click.command()
def learn() -> None:
    """Placeholder."""
