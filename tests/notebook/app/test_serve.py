"""What `serve` refuses before it starts a server."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import balance
from balance.notebook.app.serve import serve


def test_without_voila_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "voila", None)
    with pytest.raises(balance.BalanceError, match="pip install voila"):
        serve("pig")


def test_a_port_that_is_taken_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(balance.BalanceError, match="--port"):
        serve("pig", port=taken.getsockname()[1], open_browser=False)


@pytest.mark.parametrize(
    ("game", "run", "message"),
    [
        ("pigg", {}, "Did you mean 'pig'"),
        ("pig", {"players": 9}, "players can't be 9"),
        ("pig", {"executor": ThreadPoolExecutor()}, "can't take an executor"),
        (None, {"players": 3}, "Name a game"),
    ],
)
def test_bad_arguments_are_refused_in_the_terminal(game, run, message):
    with pytest.raises(balance.BalanceError, match=message):
        serve(game, open_browser=False, **run)
