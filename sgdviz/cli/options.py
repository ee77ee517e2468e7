"""The option that the app and the site share."""

from pathlib import Path

import click

from sgdviz.common.errors import InputError

lessons_option = click.option(
    "--lessons",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of your own lessons.",
)


def check_lessons(folder: Path) -> None:
    # Imported late, as they load every page.
    from sgdviz.lessons.library import lesson_paths, read_library
    from sgdviz.topics.registry import LESSONS

    if not lesson_paths(folder):
        raise InputError("lessons", f"--lessons: {folder} holds no file that ends in .toml.")
    if faults := read_library(LESSONS.pages, folder).faults:
        raise InputError("lessons", faults[0])
