import pytest

from sgdviz.cli import serve
from sgdviz.hosts.streamlit import guard


@pytest.mark.parametrize(
    ("kind", "is_shared", "headers", "gets_in"),
    [
        ("http", False, {"host": "localhost:8501"}, True),
        ("http", False, {"host": "[::1]:8501"}, True),
        ("http", False, {"host": "rebound.test:8501"}, False),
        ("http", False, {"host": "[broken"}, False),
        ("http", True, {"host": "laptop.test:8501"}, True),
        ("websocket", True, {"host": "a.test:80", "origin": "http://a.test:80"}, True),
        ("websocket", True, {"host": "a.test", "origin": "https://b.test"}, False),
        ("websocket", False, {"host": "localhost", "origin": "null"}, False),
    ],
)
def test_only_the_apps_own_visitors_reach_streamlit(monkeypatch, kind, is_shared, headers, gets_in):
    monkeypatch.setattr(guard, "is_shared", lambda: is_shared)
    reached, sent = [], []

    async def app(*call):
        reached.append(call)

    async def send(message):
        sent.append(message)

    scope = {"type": kind, "headers": [(k.encode(), v.encode()) for k, v in headers.items()]}
    guarding = guard.guarded(app)(scope, None, send)
    with pytest.raises(StopIteration):  # Nothing in it waits, so it needs no event loop.
        guarding.send(None)
    assert (bool(reached), bool(sent)) == (gets_in, not gets_in)


@pytest.mark.parametrize(
    ("address", "host"),
    [("0.0.0.0", "192.0.2.7"), ("::", "192.0.2.7"), ("2001:db8::7", "[2001:db8::7]")],
)
def test_the_room_is_told_an_address_that_a_browser_can_open(monkeypatch, address, host):
    monkeypatch.setattr(serve, "get_internal_ip", lambda: "192.0.2.7")
    assert serve._announce_sharing(address, 8501, "sgd") == f"http://{host}:8501/sgd"


def test_with_no_route_the_room_is_not_sent_to_its_own_phones(monkeypatch, capsys):
    monkeypatch.setattr(serve, "get_internal_ip", lambda: "127.0.0.1")
    serve._announce_sharing("0.0.0.0", 8501, "")
    said = capsys.readouterr().out
    assert "--address" in said
    assert "127.0.0.1" not in said
