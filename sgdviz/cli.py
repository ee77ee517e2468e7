"""The `sgdviz` command."""

import json
import os
import socket
import sys
from typing import Any

import click

from sgdviz import exports
from sgdviz.analysis import explain
from sgdviz.analysis.simulation import simulate
from sgdviz.errors import InputError
from sgdviz.experiment import Experiment
from sgdviz.figures.histogram import outcome_table
from sgdviz.figures.key import Key
from sgdviz.figures.scene import Table
from sgdviz.jobs import finish

_FIRST_PORT = 8501


def _free_port(address: str, wanted: int | None) -> int:
    for port in [wanted] if wanted else range(_FIRST_PORT, _FIRST_PORT + 100):
        try:
            socket.create_server((address, port)).close()
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        else:
            return port
    raise InputError("port", f"Cannot listen on {address}:{port} ({reason}); try another --port.")


def _announce_sharing(address: str, port: int) -> str:
    import segno
    from streamlit.net_util import get_internal_ip

    url = f"http://{get_internal_ip() if address == '0.0.0.0' else address}:{port}/"
    click.echo(f"Sharing: anyone on this network can use the app, with no password, at {url}")
    segno.make(url, micro=False).terminal(compact=True, border=2)
    return url


@click.group(invoke_without_command=True)
@click.version_option(package_name="sgdviz")
@click.option("--port", type=click.IntRange(1, 65535), help="Default: the first free from 8501.")
@click.option("--no-browser", is_flag=True, help="Do not open the app in a browser.")
@click.option("--share", is_flag=True, help="Serve the local network, not this machine alone.")
@click.option("--address", help="With --share, the one address to listen on.")
@click.option("--base-path", default="", help="Serve under this sub-path, behind a proxy.")
@click.pass_context
def command(
    context: click.Context,
    port: int | None,
    no_browser: bool,
    share: bool,
    address: str | None,
    base_path: str,
) -> None:
    """See how stochastic gradient descent behaves. With no command, serves the app."""
    if context.invoked_subcommand:
        return
    if address and not share:
        raise InputError("address", "--address needs --share; without it the app is private.")
    import streamlit as st

    from sgdviz.ui import hosting, server

    address = address or ("0.0.0.0" if share else "127.0.0.1")
    port = _free_port(address, port)
    if share:
        os.environ[hosting.SHARED] = _announce_sharing(address, port)
    config = server.packaged_config() | {
        "server.address": address,
        "server.port": port,
        "server.baseUrlPath": base_path.strip("/"),
        **({"server.headless": True} if no_browser else {}),
    }
    st.App(server.run_shell, **server.APP_OPTIONS).run(config=config)


def print_table(table: Table) -> None:
    rows = [table.header, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


@command.command()
@click.argument("link")
@click.option("--format", "kind", type=click.Choice(["table", "json", "csv"]), default="table")
def run(link: str, kind: str) -> None:
    """Print the outcomes of LINK, a URL or a query string. As csv: one row a run."""
    result = simulate(Experiment.from_link(link))
    summary = f"{explain.what_happened(result)} {explain.why(result)}".strip()
    if kind == "csv":
        click.echo(finish(exports.writing_csv(exports.final_positions(result))), nl=False)
    elif kind == "json":
        table: Any = result.outcomes.astype(object)
        outcomes = table.where(table.notna(), None).to_dict("records")
        whole = {"link": result.experiment.link(), "summary": summary, "success": result.success}
        click.echo(json.dumps(whole | {"outcomes": outcomes}, indent=2))
    else:
        print_table(outcome_table(Key(result.landscape, result.counts), result))
        click.echo(f"\n{summary}")


def main(arguments: list[str] | None = None) -> None:
    """Errors go to standard error as one sentence, with exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        command.main(arguments, prog_name="sgdviz", standalone_mode=False)
    except (InputError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error
        click.echo(message, err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
