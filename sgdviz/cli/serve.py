"""Starts the app's server."""

import os
import socket
from pathlib import Path

import click
import segno
import streamlit as st
from streamlit.net_util import get_internal_ip

from sgdviz.cli.options import check_lessons
from sgdviz.common.errors import InputError
from sgdviz.hosts.streamlit import hosting, server
from sgdviz.interface.host import LOOPBACK

_FIRST_PORT = 8501


def _free_port(address: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    is_both = address == "::" and socket.has_dualstack_ipv6()  # As Streamlit will listen.
    for port in [wanted] if wanted else range(_FIRST_PORT, _FIRST_PORT + 100):
        try:
            socket.create_server((address, port), family=family, dualstack_ipv6=is_both).close()
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        else:
            return port
    message = (
        f"Cannot listen on {address}, port {port} ({reason}); try another --port or --address."
    )
    raise InputError("port", message)


def _announce_sharing(address: str, port: int, path: str) -> str:
    is_everywhere = address in server.EVERY_ADDRESS
    host = (get_internal_ip() or "localhost") if is_everywhere else address
    url = server.url_at(host, port, path)
    if is_everywhere and host in LOOPBACK:
        click.echo(
            "Sharing, but this machine's address on the network cannot be told. Look it up in "
            "the network settings, and start again with --address and that."
        )
        return url
    click.echo(f"Sharing: anyone on this network can use the app, with no password, at {url}")
    segno.make(url, micro=False).terminal(compact=True, border=2)
    return url


def serve(
    port: int | None,
    no_browser: bool,
    share: bool,
    address: str | None,
    base_path: str,
    lessons: Path | None,
) -> None:
    if address and not share:
        raise InputError("address", "--address needs --share; without it the app is private.")
    if lessons:
        check_lessons(lessons)
        os.environ[hosting.LESSONS] = str(lessons.resolve())
    address = (address or ("0.0.0.0" if share else "127.0.0.1")).strip("[]")
    port = _free_port(address, port)
    if share:
        os.environ[hosting.SHARED] = _announce_sharing(address, port, base_path.strip("/"))
    config = server.packaged_config() | {
        "server.address": address,
        "server.port": port,
        "server.baseUrlPath": base_path.strip("/"),
        **({"server.headless": True} if no_browser else {}),
    }
    st.App(server.run_shell, **server.APP_OPTIONS).run(config=config)
