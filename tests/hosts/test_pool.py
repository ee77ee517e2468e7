"""The pool's decisions, with make-believe workers and a clock that the test moves."""

import contextlib
import json

import pytest

from sgdviz.hosts.streamlit import pool
from sgdviz.hosts.streamlit.turns import Drop, Finished, Paused, Ready, Turn

LOST, TURN = b"lost", 0.02
LIMITS = pool.Limits(workers=2, idle_bytes=100, busy_bytes=200)


def body(address, edit=None):
    return json.dumps({"address": address, "edit": edit}).encode()


class Worker:
    def __init__(self, hear):
        self.say, self.size, self.is_killed = hear, 0, False
        #: The requests that it holds, and the one whose turn it is.
        self.held, self.turn = {}, None

    def send(self, order):
        if isinstance(order, Drop):
            del self.held[order.number]
        else:
            assert isinstance(order, Turn)
            assert self.turn is None
            self.turn = self.held.setdefault(order.number, order.body)

    def kill(self):
        self.is_killed = True

    def resident_bytes(self):
        return self.size

    def pause(self):
        self.turn = None
        self.say(Paused(TURN))

    def finish(self, address=""):
        self.held = {number: each for number, each in self.held.items() if each != self.turn}
        self.turn = None
        self.say(Finished(address))


class Room:
    def __init__(self, limits=LIMITS):
        self.now, self.workers, self._stays = 0.0, [], {}
        self.pool = pool.Pool(self._launch, limits, lambda: self.now)
        for _ in range(limits.workers):
            self.wait(pool.STARTS_APART)

    def _launch(self, hear):
        self.workers.append(Worker(hear))
        return self.workers[-1]

    def wait(self, seconds):
        """A worker that starts meanwhile is ready at once."""
        self.now += seconds
        before = len(self.workers)
        self.pool.tend()
        for worker in self.workers[before:]:
            worker.say(Ready(0, LOST, None))

    def ask(self, *request):
        """What the visitor hears."""
        heard, stay = [], contextlib.ExitStack()
        stay.enter_context(self.pool.asking(body(*request), heard.append))
        self._stays[id(heard)] = stay
        return heard

    def leave(self, heard):
        self._stays.pop(id(heard)).close()

    def work(self, worker, seconds):
        """Turns of ordinary length."""
        for _ in range(round(seconds / TURN)):
            self.wait(TURN)
            worker.pause()


@pytest.fixture
def room():
    return Room()


@pytest.fixture
def lone_room():
    return Room(LIMITS._replace(workers=1))


def test_equal_requests_share_one_answer_and_a_late_one_gets_all_of_it(room):
    first, (worker, other) = room.ask("a"), room.workers
    worker.say(b"controls")
    late = room.ask("a")
    worker.say(b"picture")
    worker.finish()
    assert first == late == [b"controls", b"picture", None]
    assert worker.turn is other.turn is None


def test_different_requests_use_every_worker(room):
    room.ask("a")
    room.ask("b")
    assert [worker.turn for worker in room.workers] == [body("a"), body("b")]


def test_a_visitor_goes_back_to_the_worker_that_has_their_page_unless_it_is_crowded(room):
    first, second = room.workers
    room.ask("a")
    room.ask("b")
    first.finish()
    second.finish("b, edited")
    for edit in range(3):
        room.ask("b, edited", edit)
    assert (second.turn, first.turn) == (body("b, edited", 0), body("b, edited", 2))


def test_quick_requests_go_first_in_order_and_a_long_one_is_not_starved(lone_room):
    (worker,) = lone_room.workers
    lone_room.ask("long")
    lone_room.work(worker, 1)
    quick = [body(str(n)) for n in range(3 * pool.LONG_TURN)]
    for n in range(len(quick)):
        lone_room.ask(str(n))
    worker.pause()
    turns = []
    while quick[-1] not in turns:
        turns.append(worker.turn)
        worker.finish() if worker.turn in quick else worker.pause()
    assert [turn for turn in turns if turn != body("long")] == quick
    assert turns.count(body("long")) == 3


def test_a_request_stops_when_its_last_visitor_leaves(room):
    first, second, worker = room.ask("a"), room.ask("a"), room.workers[0]
    room.leave(first)
    worker.pause()
    assert worker.turn == body("a")
    room.leave(second)
    worker.pause()
    room.wait(10)
    assert (worker.turn, worker.held, worker.is_killed) == (None, {}, False)


def test_a_stuck_request_holds_nobody_up_and_is_killed_once_its_visitor_has_left(room):
    stuck, free = room.workers
    greedy, behind = room.ask("a", "greedy"), room.ask("a", "modest")
    assert free.turn is None
    room.wait(1.1 * pool.STUCK)
    assert free.turn == body("a", "modest")
    free.finish()
    room.wait(100)
    assert (behind, stuck.is_killed) == ([None], False)
    room.leave(greedy)
    room.wait(0)
    assert [worker.is_killed for worker in room.workers] == [True, False, False]


def test_a_long_request_begins_again_only_after_waiting_as_long_as_it_has_run(room):
    stuck, free = room.workers
    room.ask("a", "long")
    room.work(stuck, 5)
    room.ask("a", "greedy")
    stuck.pause()
    room.wait(4)
    assert (stuck.turn, free.turn) == (body("a", "greedy"), None)
    room.wait(2)
    assert free.turn == body("a", "long")


def test_while_all_are_stuck_others_stand_in_up_to_a_limit_and_go_afterwards(room):
    for n in range(6):
        room.ask(str(n))
        room.wait(pool.STARTS_APART)
    assert [worker.turn for worker in room.workers] == [body(str(n)) for n in range(4)]
    for worker in room.workers:
        while worker.turn:
            worker.finish()
    room.wait(2 * pool.SPARED)
    assert [worker.is_killed for worker in room.workers] == [False, False, True, True]


@pytest.mark.parametrize("cause", ["dies", "outgrows its memory"])
def test_only_one_request_is_lost_when_a_worker(room, cause):
    doomed, other = room.workers
    culprit, bystander = room.ask("a", 1), room.ask("a", 2)
    if cause == "dies":
        doomed.say(None)
    else:
        doomed.size = LIMITS.busy_bytes + 1
    room.wait(0)
    assert other.turn == body("a", 2)
    other.finish()
    room.wait(pool.STARTS_APART)
    assert (culprit, bystander) == ([LOST, None], [None])
    assert [worker.is_killed for worker in room.workers] == [True, False, False]


def test_a_swollen_worker_is_replaced_after_its_answer(room):
    heard, worker = room.ask("a"), room.workers[0]
    worker.size = LIMITS.idle_bytes + 1
    room.wait(1)
    assert not worker.is_killed
    worker.finish()
    room.wait(1)
    assert (heard, worker.is_killed, len(room.workers)) == ([None], True, 3)
