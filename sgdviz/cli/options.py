"""The option that the app and the site share."""

from pathlib import Path

import click

from sgdviz.common.errors import InputError

lessons_option = click.option(
    "--lessons",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of your own lessons.",
)


def own_lessons(folder: Path) -> list[str]:
    """Their names. A folder may instead hold only a choice of the built-in ones."""
    from sgdviz.lessons.library import COURSE_FILE, lesson_paths  # Late, as it loads much.

    names = [name for name, _ in lesson_paths(folder)]
    if not (names or (folder / COURSE_FILE).is_file()):
        message = f"{folder} holds no file that ends in .toml, and no {COURSE_FILE}."
        raise InputError("lessons", message)
    return names


def check_lessons(folder: Path) -> None:
    # Imported late, as they load every page.
    from sgdviz.lessons.library import read_library
    from sgdviz.topics.registry import LESSONS

    own_lessons(folder)
    if faults := read_library(LESSONS.pages, folder).faults:
        raise InputError("lessons", faults[0])
