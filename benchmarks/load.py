"""A class on one laptop: many visitors, one greedy visitor, and a long day."""

import asyncio
import itertools
import random
import statistics
import sys
from collections.abc import Iterator

import numpy as np
import psutil

from benchmarks.timing import Row
from benchmarks.visitors import asking, show
from tests.browser.driving import Server, free_port

_COST = "cost=x*sin(1/x)&view=-0.5,0.5&start=0.07&rate=1e-4&alpha=0.02"
_SEEDS = itertools.count(1)
#: The `sgdviz` command, with a line in the log for each simulation that starts.
_COUNTING = """
import sgdviz.simulation.history as history, sgdviz.cli
simulating = history.simulating
history.simulating = lambda *given: print("simulating", flush=True) or simulating(*given)
sgdviz.cli.main()
"""


def _server(*options: str) -> Server:
    port = free_port()
    command = [sys.executable, "-c", _COUNTING, "--no-browser", f"--port={port}", *options]
    return Server(command=command, port=port)


async def _student(port: int, changes: int, pause: float = 3) -> list[float]:
    """Opens the default page, then changes β on a typed cost every few seconds."""
    seed, clock = next(_SEEDS), asyncio.get_running_loop().time
    chance = random.Random(seed)
    await asyncio.sleep(chance.uniform(0, pause))
    await show(port, "")
    waits, due = [], clock() + 2 * pause
    for _ in range(changes):
        await asyncio.sleep(due - clock())
        due = clock() + pause
        waits.append(await show(port, f"?{_COST}&seed={seed}&beta={chance.randint(20, 500)}"))
    return waits


async def _classroom(port: int, size: int, changes: int) -> float:
    waits = await asyncio.gather(*(_student(port, changes) for _ in range(size)))
    print(f"{size} visitors: median {1e3 * np.median(waits):.0f} ms")
    return float(np.quantile(waits, 0.95))


async def _same_link(server: Server) -> int:
    before = server.log().count("simulating")
    await asyncio.gather(*(show(server.port, "?seed=987654&runs=20000") for _ in range(100)))
    return server.log().count("simulating") - before


async def _busy(server: Server) -> float:
    """The server's use of a core, in percent, a moment from now."""
    await asyncio.sleep(0.2)
    return await asyncio.to_thread(psutil.Process(server.process.pid).cpu_percent, 0.4)


async def _beside_the_largest_job(server: Server) -> tuple[float, float]:
    """Another visitor's median wait; then the load once the job is left."""
    async with asking(server.port, "?cost=mueller-brown&runs=20000&steps=10000"):
        await asyncio.sleep(0.5)
        wait = statistics.median(await _student(server.port, 4, pause=0.05))
        assert await _busy(server) > 50, "The largest job ended before it could be stopped."
    return wait, await _busy(server)


async def _long_day(server: Server, reruns: int) -> list[float]:
    """Megabytes after each fifth of the reruns."""
    megabytes = []
    for fifth in range(5):
        for n in range(fifth * reruns // 5, (fifth + 1) * reruns // 5):
            cost = f"x^4-{2 + n / 1e4}*x^2" + ("" if n % 5 else "-cos(y)")
            await show(server.port, f"?cost={cost}&beta=5&steps=200&seed={n}")
        megabytes.append(psutil.Process(server.process.pid).memory_info().rss / 2**20)
    return megabytes


def measure() -> Iterator[Row]:
    with _server("--share", "--address=127.0.0.1") as server:
        lone = statistics.median(asyncio.run(_student(server.port, 15, pause=0.5)))
        against = f"a lone visitor's median, {1e3 * lone:.0f} ms"
        for size, changes, target in ((30, 10, 4), (100, 4, None)):
            wait = asyncio.run(_classroom(server.port, size, changes))
            yield Row(
                f"{size} visitors, a change every 3 s: 95th percentile",
                against,
                f"≤ {target}×" if target else "none",
                f"{wait / lone:.1f}× ({wait:.2f} s), no errors",
                not target or wait <= target * lone,
            )
        count = asyncio.run(_same_link(server))
        yield Row("100 visitors open one link", "", "1 computation", str(count), count == 1)
        wait, left = asyncio.run(_beside_the_largest_job(server))
        work = "A visitor beside the largest allowed job: median"
        yield Row(work, against, "≤ 4×", f"{wait / lone:.1f}×", wait <= 4 * lone)
        yield Row("Load after that job is left", "one core", "< 10%", f"{left:.0f}%", left < 10)
        megabytes = asyncio.run(_long_day(server, 5000))
        yield Row(
            "Memory after each 1,000 of 5,000 requests, with new formulas and seeds",
            "",
            "level, < 1 GB",
            ", ".join(f"{size:.0f}" for size in megabytes) + " MB",
            max(megabytes) < 1000 and megabytes[-1] < 1.1 * megabytes[2],
        )
        assert "Traceback" not in server.log(), server.log()
