"""`sgdviz lessons`: check a folder of lessons, and grade the links that students hand in."""

import sys
from pathlib import Path

import click

from sgdviz.cli.options import check_lessons, lessons_option, own_lessons
from sgdviz.common.jobs import finish
from sgdviz.common.text_files import decode
from sgdviz.common.wording import count_of
from sgdviz.interface.exports import writing_csv
from sgdviz.lessons.checking import faults_of
from sgdviz.lessons.grading import graded
from sgdviz.lessons.library import read_every_lesson, read_library
from sgdviz.topics.registry import LESSONS, PAGES


@click.group()
def lessons() -> None:
    """Check your own lessons, or grade handed-in links."""


@lessons.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def check(folder: Path) -> None:
    """Run every lesson in FOLDER with its solution, and report each fault."""
    names, faults = own_lessons(folder), read_library(LESSONS.pages, folder).faults
    for name, file in read_every_lesson(LESSONS.pages, folder).lessons.items():
        if name in names:
            faults += faults_of(file, PAGES)
    for fault in faults:
        click.echo(fault)
    click.echo(f"{count_of(len(names), 'lesson')} checked: {count_of(len(faults), 'fault')}.")
    sys.exit(1 if faults else 0)


@lessons.command()
@click.argument("links", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@lessons_option
def grade(links: Path, lessons: Path | None) -> None:
    """Run the LINKS in a text or CSV file again, and print a CSV of who met what."""
    if lessons:
        check_lessons(lessons)
    known = read_every_lesson(LESSONS.pages, lessons).lessons
    table = finish(writing_csv(graded(decode(links.read_bytes()), known)))
    click.echo(table.encode("utf-8-sig"), nl=False)  # The mark is for Excel.
