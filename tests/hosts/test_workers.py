"""Real worker processes: with answers made for the test, and behind the real server."""

import concurrent.futures
import functools
import hashlib
import json
import math
import queue
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import psutil
import pytest

from sgdviz.hosts.streamlit.pool import Limits, Pool
from sgdviz.hosts.streamlit.process import Process
from tests.browser.driving import Server, free_port
from tests.hosts.processes import PATIENCE, has_ended, until

#: Each answer begins with its worker's id.
WORKER = """
import os, time
from sgdviz.hosts.streamlit.turns import Line

def answering(body):
    print("A library may print.")
    yield b"%d" % os.getpid()
    if body == b"die":
        os._exit(1)
    while body == b"stick":
        time.sleep(0.01)
    yield body
    return ""

Line().serve(answering, b"lost", None)
"""
PICTURE = b'"kind":"Picture"'


@pytest.fixture
def pool():
    launch = functools.partial(Process, [sys.executable, "-c", WORKER])
    pool = Pool(launch, Limits(1, math.inf, math.inf))
    with pool.tended():
        yield pool


def answer(pool, body):
    chunks = queue.SimpleQueue()
    with pool.asking(body, chunks.put):
        return list(iter(lambda: chunks.get(timeout=PATIENCE), None))[-1]


def test_a_worker_that_dies_costs_one_request(pool):
    large = bytes(2**22)
    assert [answer(pool, body) for body in (b"die", large)] == [b"lost", large]


def test_a_request_that_never_gives_way_is_passed_by_and_then_killed(pool):
    chunks = queue.SimpleQueue()
    with pool.asking(b"stick", chunks.put):
        stuck = psutil.Process(int(chunks.get(timeout=PATIENCE)))
        assert answer(pool, b"quick") == b"quick"
        assert not has_ended(stuck)
    until(lambda: has_ended(stuck))


def post(url, request, table=b""):
    body = json.dumps(request).encode() + (table and b"\n" + table)
    headers = {"Content-Type": "application/x-sgdviz"}
    asking = urllib.request.Request(f"{url}sgdviz-page", body, headers)
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(asking, None, PATIENCE)


def read(*request):
    with post(*request) as response:
        return response.read()


def test_a_server_outlives_its_workers_and_they_do_not_outlive_it():
    with Server() as server:
        table = b"x,y\n" + b"".join(b"%d,%d\n" % (n, n * n % 7) for n in range(40))
        held = {"name": "t.csv", "digest": hashlib.sha256(table).hexdigest()}
        upload = {"address": "learning?data=file&file=t.csv", "table": held}
        assert b'"needs_table":true' in read(server.url, upload)
        assert held["digest"].encode() in read(server.url, upload, table)

        with socket.create_connection(("127.0.0.1", server.port)) as broken_off:
            head = "POST /sgdviz-page HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n"
            broken_off.sendall(f"{head}Content-Type: application/x-sgdviz\r\n\r\n{{".encode())

        with post(server.url, {"address": "?cost=himmelblau&runs=2000&steps=900000"}) as long:
            assert long.read(4)
            killed = psutil.Process(server.process.pid).children()
            for worker in killed:
                worker.kill()
            assert b"could not finish this page" in long.read()
        until(lambda: server.log().count("A worker died") == len(killed))

        with concurrent.futures.ThreadPoolExecutor(4) as visitors:
            pages = visitors.map(lambda n: read(server.url, {"address": f"?seed={n}"}), range(8))
            assert all(PICTURE in page for page in pages)
        workers = psutil.Process(server.process.pid).children()
        assert "Traceback" not in server.log()
    assert workers
    until(lambda: all(map(has_ended, workers)))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="Only Linux has a disk that is full.")
def test_a_log_on_a_full_disk_is_one_sentence_and_the_app_goes_on():
    with open("/dev/full", "w") as full, Server(stdout=full) as server:
        assert "with no output" in server.log()
        assert "Traceback" not in server.log()


def test_the_server_itself_imports_no_engine():
    script = "import sys, sgdviz.cli.serve, sgdviz.hosts.streamlit.shell; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "sgdviz.hosts.streamlit.pool" in modules
    assert not {"sgdviz.engine", "sgdviz.formulas", "sgdviz.tables"} & set(modules)


def test_an_ipv6_address_is_served_and_announced_in_brackets():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("This machine has no IPv6.")
    port = free_port()
    server = Server("--share", "--address=::1", port=port)
    server.url = f"http://[::1]:{port}/"
    with server:
        assert PICTURE in read(server.url, {"address": ""})
        assert server.log().count(f"at {server.url}") == 2
