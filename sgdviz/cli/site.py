"""`sgdviz site`: the whole app as plain files."""

from pathlib import Path

import click

from sgdviz.cli.options import check_lessons, lessons_option
from sgdviz.hosts.site.building import build


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@lessons_option
def site(folder: Path, lessons: Path | None) -> None:
    """Write the app to FOLDER, as a static site that computes in the visitor's browser."""
    if lessons:
        check_lessons(lessons)
    build(folder, lessons)
    click.echo(f"The site is in {folder}. Copy that folder to any web host.")
