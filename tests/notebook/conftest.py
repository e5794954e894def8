import shutil

import pytest

import balance
from tests.notebook import servers
from tests.notebook.driving import DASH, Driver, Player


@pytest.fixture
def opened():
    """Opens explorers, and closes them afterwards. They answer at once unless `background` is asked for."""
    made = []

    def open_one(game=None, **run):
        made.append(balance.explore(game, **{"background": False, "games": 150, **run}))
        return Driver(made[-1])

    yield open_one
    for explorer in made:
        explorer.close()


@pytest.fixture
def seated():
    """Opens games to play, and closes them afterwards."""
    made = []

    def open_one(game, **run):
        made.append(balance.play(game, **{"background": False, **run}))
        return Player(made[-1])

    yield open_one
    for table in made:
        table.close()


@pytest.fixture(scope="session")
def browser():
    assert shutil.which("chromium"), "CI must have chromium on the PATH"
    with servers.chromium() as browser:
        yield browser


@pytest.fixture
def dash(tmp_path):
    """A designer's own game, with unruly text in it."""
    path = tmp_path / "dash.py"
    path.write_text(DASH)
    return path
