"""The subcommands and their flags."""

import argparse
import contextlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from balance.cli import inside, jobs, learning
from balance.cli.output import say
from balance.cli.play import play
from balance.cli.starter import KINDS
from balance.runs.catalogue import shown_default
from balance.runs.release import RELEASE
from balance.stats.intervals import TOLERANCE
from balance.text.wording import written
from sims.engine.contract.loading import load_game
from sims.errors import BalanceError, unknown

GAME = "a built-in game, or the path of a game file"
GAMES = f"{GAME}; or a recorded folder, or a sheet of results"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BalanceError(f"{message[:1].upper()}{message[1:]}. `{self.prog} --help` shows how to call it.")


class _Help(argparse.Action):
    """After a game's name, the help lists that game's parameters too."""

    def __call__(self, parser: argparse.ArgumentParser, args: argparse.Namespace, *ignored: Any) -> None:
        parser.print_help()
        with contextlib.suppress(BalanceError):
            game = load_game(getattr(args, "game", None) or "")
            say(f"\nparameters of {game.name}:")
            for each in game.parameters.values():
                say(f"  {each.name} = {written(shown_default(game, each))} ({each.origin}; {each.allowed})")
                say(f"      {each.doc}")
        parser.exit()


def _run_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what is played").add_argument
    add("--players", metavar="N", help="a count, or several: 2,3,4")
    add("--bots", metavar="NAMES", help="random, mcts:N, learned, a game's own or a file; with commas, by seat")
    add("--games", metavar="N", help="for each player count and setting, such as 1e6")
    add("--seed", metavar="N", default="0", help="the same seed gives the same games")
    add("--rules", metavar="FILE", help="a TOML file of parameters")
    add("--set", metavar="NAME=VALUE", action="append", help="change a parameter; {2=5,3=8} goes by player count")
    add("--counted", metavar="NAME=VALUE", action="append", help="as --set, for a value checked against the box")
    add("--feel", action="store_true", help="also measure lead changes, comebacks and margins")
    add("--workers", metavar="N", type=int, help="threads; every core unless given")
    add("--scheduler", metavar="ADDRESS", help="play on this Dask cluster")


_FLAGS: dict[str, dict[str, Any]] = {
    "--format": {"choices": ("table", "csv", "json"), "default": "table"},
    "--chart": {"metavar": "FILE", "type": Path, "help": "also draw the result, as .png, .svg or .pdf"},
    "--measure": {"metavar": "NAME", "action": "append", "help": "only this measure; may be repeated"},
    "--tolerance": {"metavar": "SHARE", "type": float, "default": TOLERANCE, "help": "what still counts as fair"},
    "--vary": {
        "metavar": "NAME=VALUES",
        "action": "append",
        "required": True,
        "help": "values such as 0,1,2 or 0:5:0.5; a name alone means its whole range",
    },
    "--target": {
        "metavar": "MEASURE=WANTED",
        "action": "append",
        "required": True,
        "help": "a value, low:high, min, max or match",
    },
    "--column": {"metavar": "MEANING=HEADER", "action": "append", "help": "say what a column of the sheet is"},
    "--before": {"metavar": "NAME=VALUE|FILE", "action": "append", "help": "the rules before"},
    "--after": {"metavar": "NAME=VALUE|FILE", "action": "append", "help": "the rules after"},
    "--after-game": {"metavar": "FILE", "help": "another version of the game, for the after side"},
    "--save": {"metavar": "FILE", "help": "write the best settings as a rules file, or the learned bot"},
    "--repairs": {"action": "store_true", "help": "also the repairs that every game has"},
    "--against": {"metavar": "NAMES", "default": "learned", "help": "the table to beat, as for --bots"},
    "--replay": {"action": "store_true", "help": "also show a game of the worst trick"},
    "--by": {"choices": ("opponent", "seat"), "help": "a row for each faction against each other, or in each seat"},
    "--price": {"metavar": "COLUMN", "help": "the cards' column of costs, for which to find fair values"},
    "--show": {"choices": ("chance", "lead", "moves", "options", "causes"), "help": "what the chart draws"},
    "--roles": {"action": "store_true", "help": "judge the factions and not the seats"},
    "--columns": {"metavar": "NAMES", "help": "only these, with commas between"},
    "--all": {"action": "store_true", "help": "the four studied games, and an index"},
    "--out": {"metavar": "FOLDER", "default": "reports", "help": "reports, unless given"},
    "--kind": {"metavar": "GENRE", "default": KINDS[0], "help": ", ".join(KINDS)},
    "--name": {"help": "the files' name"},
    "--effort": {"default": "standard", "help": "quick, standard or thorough"},
    "--playtests": {"metavar": "FILE", "help": "people's results, to report on alone or beside a game's bots"},
    "--anonymous": {"action": "store_true", "help": "leave people's names out"},
    "--seat": {"metavar": "N", "default": "1", "help": "your seat; or several, for people who share the keyboard: 1,3"},
    "--log": {"metavar": "FILE", "help": "add each finished game to this CSV"},
    "--port": {"type": int, "help": "on this computer only"},
    "--no-browser": {"action": "store_true", "help": "don't open a browser"},
    "--players": {"metavar": "N", "help": "a count, or several: 2,3,4"},
    "--rules": {"metavar": "FILE", "help": "a TOML file of parameters"},
    "--edge": {"metavar": "SHARE", "required": True, "help": "0.1 is 10 games in 100 above a fair share"},
}
_POSITIONALS: dict[str, tuple[str, dict[str, Any]]] = {
    "GAME": ("game", {"help": GAME}),
    "GAME?": ("game", {"help": GAME, "nargs": "?"}),
    "GAMES": ("game", {"help": GAMES}),
    "NUMBER": ("number", {"help": "the game's number in the run; 0 unless given", "nargs": "?", "default": "0"}),
    "FOLDER": ("folder", {"help": "the recorded run's folder"}),
    "SHEET": ("file", {"help": "a sheet of results, or an export from BG Stats or BoardGameGeek"}),
    "FILE": ("file", {"help": "the file to write, such as my_game.py"}),
}
_JUDGED = "GAMES --column --tolerance --format --chart RUN"
# A subcommand's name, its job, a line of help, and its arguments. RUN stands for the flags that say what is played.
# A flag with ? may be left out, though other subcommands require it.
_COMMANDS: list[tuple[str, Callable[..., int | None], str, str]] = [
    (
        "report",
        jobs.report,
        "write a balance report",
        "GAME? --all --out --name --effort --playtests --column --anonymous RUN",
    ),
    ("app", jobs.app, "open the explorer in a browser", "GAME? --port --no-browser RUN"),
    ("play", play, "play against the bots", "GAME --seat --log RUN"),
    ("new", jobs.new, "write a small game to edit", "FILE --kind"),
    ("check", jobs.check, "look for slips in a game file", "GAME --players --rules --format"),
    ("list-games", jobs.list_games, "list the built-in games", "--format"),
    ("parameters", jobs.parameters, "list what can be changed in a game", "GAME --repairs --format"),
    ("simulate", jobs.simulate, "play games, a row for each", "GAME --format --chart RUN"),
    ("estimate", jobs.summary, "every measure, with its interval", "GAME --measure --format --chart RUN"),
    ("summary", jobs.summary, "the same, of stored games too", "GAMES --column --measure --format --chart RUN"),
    ("seat-advantage", jobs.seat_advantage, "is any seat favoured?", _JUDGED),
    ("role-advantage", jobs.role_advantage, "is any faction too strong?", f"{_JUDGED} --by"),
    ("adjusted-advantage", jobs.adjusted_advantage, "the seat, the faction or the player?", _JUDGED),
    ("replay", jobs.replay, "one game, move by move", "GAMES NUMBER --format RUN"),
    ("sweep", jobs.sweep, "play a grid of settings", "GAME --vary --measure --format --chart RUN"),
    ("compare", jobs.compare, "before and after", "GAME --before --after --after-game --measure --format --chart RUN"),
    ("tune", jobs.tune, "find settings that meet a target", "GAME --vary --target --save --format --chart RUN"),
    ("mend", jobs.mend, "find changes that mend it", "GAME --vary? --target? --effort --save --format --chart RUN"),
    ("learn", learning.learn, "have a bot teach itself the game", "GAME --effort --save --format RUN"),
    (
        "find-exploits",
        learning.find_exploits,
        "the best answer to a table of bots",
        "GAME --against --effort --replay --format --chart RUN",
    ),
    ("tournament", jobs.tournament, "bots against each other", "GAME --format --chart RUN"),
    ("sensitivity", jobs.sensitivity, "what rests on a guess?", "GAME --measure --tolerance --format --chart RUN"),
    ("move-values", jobs.move_values, "what each kind of move is worth", "GAME --format --chart RUN"),
    ("solve", jobs.solve, "who wins under perfect play?", "GAME --format --chart RUN"),
    ("card-values", inside.card_values, "what each card should cost", "GAME --price --effort --format --chart RUN"),
    ("turns", inside.turns, "play games, a row for each decision", "GAME --show --format --chart RUN"),
    ("record", jobs.record, "write a run to a folder, or go on with it", "GAME FOLDER RUN"),
    ("load", jobs.load, "the rows of a recorded run", "FOLDER --columns --format --chart"),
    ("playtests", jobs.playtests, "judge people's results", "SHEET --column --roles --tolerance --format --chart"),
    ("playtests-needed", jobs.playtests_needed, "how many games show an edge?", "--players --edge"),
    ("calibrate", jobs.calibrate, "fit assumptions to playtests", "GAME SHEET --vary --column --format RUN"),
]
NAMES = [command[0] for command in _COMMANDS]


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="balance", description="Is a board game fair, why, and what should change?", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=RELEASE)
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, job, about, arguments in _COMMANDS:
        command = commands.add_parser(name, help=about, description=about, add_help=False, allow_abbrev=False)
        command.add_argument("-h", "--help", action=_Help, nargs=0, help="show this; after a game, its parameters too")
        command.set_defaults(job=job, parser=command)
        for word in arguments.split():
            if word == "RUN":
                _run_flags(command)
            else:
                flag, options = _POSITIONALS.get(word) or (word.rstrip("?"), _FLAGS[word.rstrip("?")])
                optional: dict[str, Any] = {"required": False} if word == f"{flag}?" else {}
                command.add_argument(flag, **options | optional)
    return parser


def parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    args, left_over = parser.parse_known_args(words)
    if left_over:
        command = getattr(args, "parser", parser)
        for flag in (word.partition("=")[0] for word in left_over if word.startswith("--")):
            raise BalanceError(unknown("flag", flag, re.findall(r"--[a-z-]+", command.format_usage()), command.prog))
        command.error(f"there is no place for {' '.join(left_over)!r}")
    return args
