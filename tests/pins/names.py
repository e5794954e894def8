"""The public names that the code has, a line for each.

`python tests/pins/names.py` adds the new ones to public_names.txt, and never takes one away.
"""

import contextlib
import inspect
import io
import re
import warnings
from pathlib import Path

import balance
import sims
from balance.cli import main

HERE = Path(__file__).parent
LIST = HERE / "public_names.txt"
MODULES = {"balance": balance, "balance.plot": balance.plot, "sims": sims}
PIECES = ("Cards", "Deck", "Moves", "Rng")


def _arguments(title, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.POSITIONAL_ONLY) and each.name != "self":
            yield f"argument {title} {each.name} is at {place}"
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY) and each.default is not each.empty:
            yield f"argument {title} {each.name} is optional"
        if each.kind is each.KEYWORD_ONLY:
            yield f"argument {title} {each.name}"
        if each.kind is each.VAR_KEYWORD:
            yield f"argument {title} **"


def python_names():
    for prefix, module in MODULES.items():
        for name in module.__all__:
            yield f"name {prefix}.{name}"
            if inspect.isfunction(value := getattr(module, name)):
                yield from _arguments(f"{prefix}.{name}", value)
    yield from _arguments("sims.Cards", sims.Cards)
    for piece in PIECES:
        for name in dir(getattr(sims, piece)):
            if not name.startswith("_"):
                yield f"member sims.{piece}.{name}"


def _help(*words):
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        main([*words, "--help"])
    return text.getvalue()


def command_names():
    for command in re.findall(r"^    ([a-z][a-z-]+)(?:  |$)", _help(), re.MULTILINE):
        yield f"command {command}"
        for flag in re.findall(r"^  (--[a-z-]+)", _help(command), re.MULTILINE):
            yield f"flag {command} {flag}"


def _frames():
    run = {"games": 300, "players": 2}
    games = balance.simulate("pig", feel=True, **run)
    yield "simulate", games
    yield "list_games", balance.list_games()
    yield "parameters", balance.parameters("pig")
    yield "check", balance.check("pig")
    yield "summary", balance.summary(games)
    yield "estimate", balance.estimate("pig", **run)
    yield "seat_advantage", balance.seat_advantage(games)
    yield "role_advantage", balance.role_advantage(balance.simulate("catrina", **run).assign(role_1="A", role_2="B"))
    yield "sweep", balance.sweep("pig", {"target": [20, 30]}, **run)
    yield "compare", balance.compare("pig", {}, {"target": 20}, **run)
    yield "tune", balance.tune("pig", {"target": [20, 30]}, {"length": "min"}, **run)
    yield "tournament", balance.tournament("tic_tac_toe", bots=["random", "mcts:10"], games=20)
    yield "sensitivity", balance.sensitivity("catrina", bots="random", **run)
    yield "move_values", balance.move_values("pig", **run)
    yield "read_playtests", balance.read_playtests(HERE.parent / "playtests/samples/by_player.csv")


def frame_names():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        frames = dict(_frames())
    for function, frame in frames.items():
        yield from (f"column {function} {name}" for name in frame.columns)
        yield from (f"attr {function} {name}" for name in frame.attrs)
    for game in frames["list_games"]["game"]:
        yield from (f"parameter {game} {name}" for name in balance.parameters(game)["parameter"])


def listed(*kinds):
    return {line for line in LIST.read_text().splitlines() if not kinds or line.split()[0] in kinds}


if __name__ == "__main__":
    LIST.touch()
    names = listed() | {*python_names(), *command_names(), *frame_names()}
    LIST.write_text("".join(f"{name}\n" for name in sorted(names)))
