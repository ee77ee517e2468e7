"""The `sgdviz` command."""

import gc
import importlib
import os
import sys
from types import ModuleType
from typing import Any

import click

from sgdviz.cli.options import lessons_option
from sgdviz.cli.printing import SPELL_OUT
from sgdviz.common.errors import InputError


def _imported(name: str) -> ModuleType:
    """What an import makes is never garbage, so the collector is kept from searching it."""
    gc.disable()
    try:
        return importlib.import_module(name)
    finally:
        gc.freeze()
        gc.enable()


class _Commands(click.Group):
    """Imports a subcommand only when it is asked for, which keeps each one's start quick."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return ["run", "learn", "site", "lessons"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        found: click.Command = getattr(_imported(f"{__name__}.{cmd_name}"), cmd_name)
        return found


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(package_name="sgdviz")
@click.option("--port", type=click.IntRange(1, 65535), help="Default: the first free from 8501.")
@click.option("--no-browser", is_flag=True, help="Do not open the app in a browser.")
@click.option("--share", is_flag=True, help="Serve the local network, not this machine alone.")
@click.option("--address", help="With --share, the one address to listen on.")
@click.option("--base-path", default="", help="Serve under this sub-path, behind a proxy.")
@lessons_option
@click.pass_context
def command(context: click.Context, /, **options: Any) -> None:
    """See how stochastic gradient descent behaves. With no command, serves the app."""
    if not context.invoked_subcommand:
        from sgdviz.cli.serve import serve

        serve(**options)


def main(arguments: list[str] | None = None) -> None:
    """Errors go to standard error as one sentence, with exit status 2."""
    # Our matrix products are too small to share out, and NumPy's idle threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors=SPELL_OUT)  # type: ignore[union-attr]
    try:
        command.main(arguments, prog_name="sgdviz", standalone_mode=False)
    except (InputError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error
        click.echo(message, err=True)
        sys.exit(2)
    except OSError as error:  # A full disk, say, or a folder that may not be written to.
        click.echo(f"{error.filename or 'sgdviz'}: {error.strerror}.", err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
