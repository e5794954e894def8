"""Small scripts for tests, and the file as written played in plain Python."""

import textwrap
from pathlib import Path

from sims.engine.contract.loading import define_game, load_source
from sims.engine.runtime.batches import play_interpreted
from sims.engine.runtime.jobs import Batch
from sims.engine.runtime.position import Position, Table
from sims.engine.runtime.results import outputs

SAMPLES = sorted(Path(__file__).with_name("games").glob("*.py"))
STARTERS = sorted(Path(__file__).parents[2].glob("balance/cli/starters/[a-z]*.py"))
IMPORTS = (
    "import sims\nfrom collections import Counter\nfrom dataclasses import dataclass, field\nfrom enum import Enum\n"
)


def game_of(text, folder=None):
    text = IMPORTS + textwrap.dedent(text)
    return load_source(folder / "trial.py", text) if folder else define_game("trial", text)


def script_of(state, body, players=2, top=""):
    """A game whose State also has `points`, which are the score."""
    fields, steps = (textwrap.indent(textwrap.dedent(part).strip(), "    ") for part in (state, body))
    return game_of(
        f"PLAYERS = {players}\n{textwrap.dedent(top)}\n"
        f"class State(sims.State):\n    points: sims.PerSeat[int]\n{fields}\n"
        f"@sims.script\ndef game(state, rules, rng):\n{steps}\n"
        "def score(state, rules, seat):\n    return state.points[seat]\n"
    )


def rows(game, bots="random", games=1, players=None, setting=None, **batch):
    players = players or game.default_players
    bots = (bots,) * players if isinstance(bots, str) else tuple(bots)
    lines = play_interpreted(game, Batch(game.make_rules(players, setting), bots, count=games, **batch))
    return {output.name: line for output, line in zip(outputs(game, players), lines, strict=False)}


def played(game, *options, players=None, seed=0):
    """The position after `options`. A function stands for the option that it picks from the list."""
    position = Position.start(Table(game, game.make_rules(players or game.default_players)), seed)
    for option in options:
        moves = position.options
        wanted = option(list(moves.values())) if callable(option) else option
        position = position.after(next(move for move, each in moves.items() if each == wanted))
    return position


def guesses(position, seat=None, count=60):
    """The states that a seat takes to be possible."""
    return [position.as_seen(position.mover if seat is None else seat, counter).state for counter in range(count)]
