"""`pytest --quick`: the tests that need no browser, no other process and no fresh compile."""

import pytest

from sims.engine.compiler import programs

QUICK = (
    "tests/pins",
    "tests/games/test_campo4_cards.py",
    "tests/games/test_campo4_turns.py",
    "tests/playtests",
    "tests/sheets",
    "tests/stats",
    "tests/test_docs.py",
)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only fast tests, and none that must compile a game")


def pytest_configure(config):
    if config.getoption("quick"):
        config.option.markexpr = "not slow"
        config.args = list(QUICK) if config.args_source is config.ArgsSource.TESTPATHS else config.args
        programs.compile_program = lambda *ignored: pytest.skip("a game isn't compiled yet; `make test` does that")
