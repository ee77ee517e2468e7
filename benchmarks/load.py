"""A class on one laptop: many visitors, greedy ones, and a long day."""

import asyncio
import io
import itertools
import random
import statistics
import time
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np
import openpyxl

from benchmarks.timing import Row
from benchmarks.visitors import Visitor, answer
from tests.browser.driving import Server
from tests.hosts.processes import cpu_seconds, is_computing, of_each, until

_TYPED = "?cost=x*sin(1/x)&view=-0.5,0.5&start=0.07&rate=1e-4&alpha=0.02&precision=double"
_SEEDS = itertools.count(1)
#: How long a greedy visitor stays, unless the answer comes sooner.
_GREEDY_SECONDS = 6


class Greedy(NamedTuple):
    name: str
    address: str
    table: bytes = b""


def _workbook_with_far_cells() -> bytes:
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["x", "y"])
    for row in range(2, 8000):
        book.active.cell(row, 1, row % 17), book.active.cell(row, 2, row % 5)
        book.active[f"XFD{row}"].number_format = "0.00"
    book.save(file)
    return file.getvalue()


def _greedy_requests() -> Iterator[Greedy]:
    def sines(term: str, count: int, **settings: int) -> str:
        cost = "+".join(term.format(n + 1) for n in range(count))
        return f"?{urlencode({'cost': cost, **settings})}"

    yield Greedy("20,000 runs of 10,000 steps", "?cost=mueller-brown&runs=20000&steps=10000")
    yield Greedy("15 creased sines", sines("abs(sin({}*x*y))", 15))
    yield Greedy("59 creased sines", sines("abs(sin({}*x*y))", 59))
    yield Greedy("1,000 characters of sines", sines("sin({}*x)", 100, runs=1, steps=10**6))
    fresh = "model=adaline&data=plane&dimensions=100&rows=1000&sampling=fresh"
    yield Greedy("Fresh batches", f"learning?{fresh}&batch=1000&runs=1&steps=1000")
    yield Greedy("One run of large batches", "?cost=bowl-examples&batch=1000&runs=1&steps=200000")
    own, chance = "learning?data=file&file=table&runs=1", np.random.default_rng(0)
    points = enumerate(chance.normal(size=(3000, 2)))
    classes = "x,y,kind\n" + "".join(f"{x:.4f},{y:.4f},c{n % 30}\n" for n, (x, y) in points)
    lvq = f"{own}&model=lvq2&k=100&label=kind&steps=500"
    yield Greedy("LVQ2 on 30 classes", lvq, classes.encode())
    digits = np.full((2_500_000, 20), ord(","), np.uint8)
    digits[:, ::2], digits[:, -1] = chance.integers(48, 58, (len(digits), 10)), ord("\n")
    yield Greedy("50 MB of single digits", own, b"a,b,c,d,e,f,g,h,i,j\n" + digits.tobytes())
    rows = (",".join(f"{x:.2f}" for x in row) + "\n" for row in chance.random((1000, 10)))
    million = "a,b,c,d,e,f,g,h,i,j\n" + "".join(rows) * 999
    yield Greedy("A million rows", f"{own}&steps=15", million.encode())
    yield Greedy("A workbook with far cells", own, _workbook_with_far_cells())


def _megabytes(server: Server) -> dict[int, float]:
    return of_each(server.process.pid, lambda process: process.memory_info().rss / 2**20)


def _rest(server: Server) -> None:
    until(lambda: not is_computing(server.process.pid))


async def _student(port: int, changes: int, pause: float = 3) -> list[float]:
    """Opens a typed cost on a seed of their own, then changes β every few seconds."""
    seed, clock = next(_SEEDS), asyncio.get_running_loop().time
    chance, visitor = random.Random(seed), Visitor(port, f"{_TYPED}&seed={seed}")
    await asyncio.sleep(chance.uniform(0, pause))
    waits, due = [], clock() + pause
    await visitor.show()
    for beta in chance.sample(range(20, 500), changes):
        await asyncio.sleep(due - clock())
        due = clock() + pause
        waits.append(await visitor.show("beta", str(beta)))
    return waits


async def _classroom(port: int, size: int, changes: int) -> float:
    waits = await asyncio.gather(*(_student(port, changes) for _ in range(size)))
    print(f"{size} visitors: median {1e3 * np.median(waits):.0f} ms")
    return float(np.quantile(waits, 0.95))


async def _one_link(server: Server, visitors: int) -> float:
    """The server's processor time for so many visitors who open one new link at once."""
    address, before = f"?seed={next(_SEEDS)}&runs=200000", cpu_seconds(server.process.pid)
    await asyncio.gather(*(Visitor(server.port, address).show() for _ in range(visitors)))
    return cpu_seconds(server.process.pid) - before


async def _beside(server: Server, greedy: Greedy) -> tuple[float, float]:
    """Another visitor's longest wait, until a second after the greedy one has gone; and the most
    megabytes that the processes grew by."""
    visitor, betas = Visitor(server.port, f"{_TYPED}&seed={next(_SEEDS)}"), itertools.count(20)
    await visitor.show()
    before, growth, waits = _megabytes(server), [0.0], []

    async def change() -> None:
        while True:
            waits.append(await visitor.show("beta", str(next(betas))))
            await asyncio.sleep(0.1)

    async def watch() -> None:
        while True:
            sizes = _megabytes(server)
            growth.append(sum(max(size - before.get(pid, 0), 0) for pid, size in sizes.items()))
            await asyncio.sleep(0.05)

    request = {"address": greedy.address, "table": {"name": "table"} if greedy.table else None}
    async with asyncio.TaskGroup() as group:
        others = [group.create_task(change()), group.create_task(watch())]
        try:
            page = await asyncio.wait_for(
                answer(server.port, request, greedy.table), _GREEDY_SECONDS
            )
            outcome = "drawn" if b'"kind":"Picture"' in page else "refused"
        except TimeoutError:
            outcome = "left"
        await asyncio.sleep(1)
        for task in others:
            task.cancel()
    print(f"{greedy.name} ({outcome}): wait {1e3 * max(waits):.0f} ms, {max(growth):.0f} MB")
    return max(waits), max(growth)


async def _long_day(server: Server, requests: int) -> list[float]:
    """Megabytes after each fifth of the requests, which four visitors send without a pause."""

    async def send(numbers: range) -> None:
        for n in numbers:
            cost = f"x^4-{2 + n / 1e4}*x^2" + ("" if n % 5 else "-cos(y)")
            await Visitor(server.port, f"?cost={cost}&beta=5&steps=200&seed={n}").show()

    megabytes = []
    for fifth in range(5):
        numbers = range(fifth * requests // 5, (fifth + 1) * requests // 5)
        await asyncio.gather(*(send(numbers[visitor::4]) for visitor in range(4)))
        megabytes.append(sum(_megabytes(server).values()))
    return megabytes


def _at_most(work: str, seconds: float, lone: float, times: float) -> Row:
    against = f"a lone visitor's median, {1e3 * lone:.0f} ms"
    measured = f"{seconds / lone:.1f}× ({seconds:.2f} s)"
    return Row(work, against, f"≤ {times}×", measured, seconds <= times * lone)


def _greedy_rows(server: Server, lone: float) -> Iterator[Row]:
    waits, sizes, loads = {}, {}, []
    for greedy in _greedy_requests():
        waits[greedy.name], sizes[greedy.name] = asyncio.run(_beside(server, greedy))
        before = cpu_seconds(server.process.pid)
        time.sleep(0.5)
        loads.append(200 * (cpu_seconds(server.process.pid) - before))
    slowest, largest = max(waits, key=waits.get), max(sizes, key=sizes.get)
    yield _at_most(
        f"The longest wait beside a greedy request ({slowest})", waits[slowest], lone, 15
    )
    size, load = sizes[largest], statistics.median(loads)
    yield Row(f"Memory for one ({largest})", "", "≤ 600 MB", f"{size:.0f} MB", size <= 600)
    yield Row(
        "Load a second after it is left: median", "one core", "< 10%", f"{load:.0f}%", load < 10
    )


def measure() -> Iterator[Row]:
    with Server("--share", "--address=127.0.0.1") as server:
        asyncio.run(_student(server.port, 5, pause=0.5))  # Meanwhile the workers start.
        _rest(server)
        lone = statistics.median(asyncio.run(_student(server.port, 15, pause=0.3)))
        yield from _greedy_rows(server, lone)
        _rest(server)
        for size, changes in ((30, 4), (100, 8)):
            wait = asyncio.run(_classroom(server.port, size, changes))
            yield _at_most(f"{size} visitors, a change every 3 s: 95th percentile", wait, lone, 4)
        total = sum(_megabytes(server).values())
        yield Row(
            "All processes after the class", "", "≤ 1,500 MB", f"{total:.0f} MB", total <= 1500
        )
        ratio = asyncio.run(_one_link(server, 100)) / asyncio.run(_one_link(server, 1))
        work = "100 visitors open one link: processor time"
        yield Row(work, "one visitor's", "< 1.5×", f"{ratio:.1f}×", ratio < 1.5)
        megabytes = asyncio.run(_long_day(server, 5000))
        yield Row(
            "All processes after each 1,000 of 5,000 requests, with new formulas and seeds",
            "",
            "level, ≤ 1,500 MB",
            ", ".join(f"{size:.0f}" for size in megabytes) + " MB",
            max(megabytes) <= 1500 and megabytes[-1] < 1.1 * megabytes[2],
        )
        assert "Traceback" not in server.log(), server.log()
