"""What each subcommand does with its arguments."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

import pandas as pd

import balance
from balance.cli.output import say, show
from balance.cli.starter import write_starter
from balance.cli.values import column_values, literal, rule_values, several, target_values, vary_values
from balance.experiments.calibrate import ExplainedSheet
from balance.experiments.playtests_needed import few_games_sentence
from balance.experiments.result_info import ResultInfo
from balance.experiments.tables import no_turn_order, seated_games
from balance.learning.solving.wording import solved_sentence
from balance.runs.check import problem_frame, problems_of
from balance.runs.progress import waiting
from balance.runs.replay import replay_of
from balance.runs.rule_files import COUNTED
from balance.runs.rules import RuleSet
from balance.runs.spec import MOST_GAMES, Plan, whole_number
from balance.text.adjusted import adjusted_sentence, adjusted_verdicts
from balance.text.wording import advantage_sentence, by_table
from sims.engine.contract.loading import built_in_games, load_game
from sims.engine.diagnostics.screenful import screenful
from sims.errors import BalanceError

_SHEETS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".json", ".xml", ".bgsplay")


def run_options(args: Namespace) -> Any:
    game = load_game(args.game)
    rules = RuleSet.of(game, args.rules).changed(rule_values(game, args.set, "--set"))
    if counted := rule_values(game, args.counted, "--counted"):
        rules = rules.changed({COUNTED: counted})
    options = {
        "games": None if args.games is None else literal(args.games),
        "players": args.players and several(args.players),
        "bots": args.bots and args.bots.split(","),
        "rules": rules.as_given(),
        "seed": literal(args.seed),
        "feel": args.feel,
        "workers": args.workers,
        "executor": args.executor,
    }
    return {name: value for name, value in options.items() if value is not None}


def _refuse_changes(args: Namespace, path: object) -> None:
    for flag in ("games", "players", "bots", "rules", "set", "counted", "feel"):
        if getattr(args, flag):
            raise BalanceError(f"{path} holds games that were already played, so --{flag} can't change them.")


def _stored(args: Namespace) -> pd.DataFrame | None:
    """The games in a recorded folder or a sheet; or None, if a game was named."""
    path = Path(args.game)
    is_folder = args.game not in built_in_games() and path.is_dir() and not (path / "__init__.py").exists()
    if not is_folder and path.suffix.lower() not in _SHEETS:
        if getattr(args, "column", None):
            raise BalanceError(f"--column says how to read a log of people's games, and {args.game} isn't one.")
        return None
    _refuse_changes(args, path)
    return balance.load(path) if is_folder else balance.read_playtests(path, column_values(getattr(args, "column", ())))


def _verdicts(frame: pd.DataFrame) -> list[str]:
    if "factor" in frame:
        judged = [(name, *each) for name, table in by_table(frame) for each in adjusted_verdicts(table).items()]
        return [f"{name}: {adjusted_sentence(factor, verdict)}" for name, factor, verdict in judged]
    return [f"{name}: {advantage_sentence(table)}" for name, table in by_table(frame)]


def list_games(args: Namespace) -> None:
    show(balance.list_games(), args)


def parameters(args: Namespace) -> None:
    frame = balance.parameters(args.game, args.repairs)
    shown = frame.drop(columns=["low", "high"]) if args.format == "table" else frame
    show(shown, args, sentences=["This game has no parameters."] if frame.empty else [])


def simulate(args: Namespace) -> None:
    show(balance.simulate(args.game, **run_options(args)), args, "lengths")


def summary(args: Namespace) -> None:
    if (games := _stored(args)) is None:
        show(balance.estimate(args.game, measures=args.measure, **run_options(args)), args, "summary")
    else:
        show(balance.summary(games, measures=args.measure), args, "summary")


def _advantage(args: Namespace, name: str) -> None:
    games = _stored(args)
    judge = getattr(balance, name)
    frame = judge(args.game, args.tolerance, **run_options(args)) if games is None else judge(games, args.tolerance)
    show(frame, args, name, _verdicts(frame))


def seat_advantage(args: Namespace) -> None:
    _advantage(args, "seat_advantage")


def role_advantage(args: Namespace) -> None:
    if args.by is None:
        _advantage(args, "role_advantage")
    else:
        games = _stored(args)
        source, options = (args.game, run_options(args)) if games is None else (games, {})
        show(balance.role_advantage(source, args.tolerance, args.by, **options), args, "role_advantage")


def adjusted_advantage(args: Namespace) -> None:
    _advantage(args, "adjusted_advantage")


def replay(args: Namespace) -> None:
    number = whole_number("The game's number", literal(args.number), 0, MOST_GAMES)
    if (games := _stored(args)) is not None:
        told = balance.replay(games, number)
    else:
        plan = Plan.of(args.game, run_options(args))
        if len(plan.players) > 1:
            raise BalanceError("A replay is of one game, so give --players one count.")
        with waiting("Playing the game"):
            told = replay_of(plan.run(plan.players[0], games=1), number)[0]
    if args.format == "table":
        say(told)
    else:
        show(
            pd.DataFrame([{"move": n, **vars(step)} for n, step in enumerate(told.steps, 1)]),
            args,
            sentences=[told.result],
        )


def sweep(args: Namespace) -> None:
    vary = vary_values(load_game(args.game), args.vary)
    show(balance.sweep(args.game, vary, measures=args.measure, **run_options(args)), args, "sweep")


def _side(game: str, texts: list[str] | None, flag: str) -> dict[str, Any]:
    """Each text is name=value, or a rules file."""
    rules = RuleSet(load_game(game))
    for text in texts or ():
        rules = rules.changed(
            rule_values(rules.game, [text], flag) if "=" in text and not Path(text).is_file() else text
        )
    return rules.as_given()


def compare(args: Namespace) -> None:
    before, after = (
        _side(args.game, args.before, "--before"),
        _side(args.after_game or args.game, args.after, "--after"),
    )
    show(
        balance.compare(args.game, before, after, args.after_game, measures=args.measure, **run_options(args)),
        args,
        "compare",
    )


def tune(args: Namespace) -> None:
    vary = vary_values(load_game(args.game), args.vary)
    frame = balance.tune(args.game, vary, target_values(args.target), **run_options(args))
    show(frame, args, "tune")
    if args.save:
        say(f"Saved the best setting for each player count in {balance.save_rules(frame, args.save)}.", aside=True)


def mend(args: Namespace) -> None:
    vary = args.vary and vary_values(load_game(args.game), args.vary)
    frame = balance.mend(args.game, vary, args.target and target_values(args.target), args.effort, **run_options(args))
    told = [
        f"{row + 1}. {each['wording']} {each['catch']}".strip() for row, each in enumerate(frame.to_dict("records"))
    ]
    shown = frame.assign(rules=frame["rules"].map(json.dumps)) if args.format != "json" else frame
    show(shown, args, "mend", told if args.format == "table" else None, hidden=("wording", "catch"))
    if args.save:
        say(f"Saved the first row's rules in {balance.save_rules(frame, args.save)}.", aside=True)


def tournament(args: Namespace) -> None:
    show(balance.tournament(args.game, **run_options(args)), args, "tournament")


def sensitivity(args: Namespace) -> None:
    frame = balance.sensitivity(args.game, measures=args.measure, tolerance=args.tolerance, **run_options(args))
    brief = args.format == "table" and not args.measure
    show(frame[frame["measure"] == ResultInfo.of(frame).measures[0]] if brief else frame, args, "sensitivity")


def move_values(args: Namespace) -> None:
    show(balance.move_values(args.game, **run_options(args)), args, "move_values")


def solve(args: Namespace) -> None:
    frame = balance.solve(args.game, **run_options(args))
    show(frame, args, "solve", [f"{name}: {solved_sentence(table)}" for name, table in by_table(frame)])


def record(args: Namespace) -> None:
    say(balance.record(args.game, args.folder, **run_options(args)))


def load(args: Namespace) -> None:
    show(balance.load(args.folder, args.columns and args.columns.split(",")), args, "lengths")


def playtests(args: Namespace) -> None:
    games = balance.read_playtests(args.file, column_values(args.column))
    if "win_2" not in games:
        show(balance.summary(games), args, "summary")
        return
    only_roles = "role_1" in games and not seated_games(games).any()
    if only_roles and not args.roles:
        say(f"Note: {no_turn_order(games.attrs)}", aside=True)
    name = "role_advantage" if args.roles or only_roles else "seat_advantage"
    frame = getattr(balance, name)(games, args.tolerance)
    tables = [rows for _, rows in by_table(frame) if (rows["verdict"] == "undecided").any()]
    limits = [few_games_sentence(int(rows["players"].iloc[0]), int(rows["games"].max())) for rows in tables]
    show(frame, args, name, _verdicts(frame) + (["So few games decide very little.", *limits] if limits else []))


def playtests_needed(args: Namespace) -> None:
    say(balance.playtests_needed(literal(args.players), literal(args.edge)))


def calibrate(args: Namespace) -> None:
    games, vary = (
        balance.read_playtests(args.file, column_values(args.column)),
        vary_values(load_game(args.game), args.vary),
    )
    show(balance.calibrate(args.game, games, vary, **run_options(args)), args)


def check(args: Namespace) -> int:
    problems = problems_of(args.game, args.players and several(args.players), args.rules)
    if args.format != "table":
        show(problem_frame(problems), args)
    else:
        say(screenful(problems) or "No problem was found.")
    return int(not all(problem.is_note for problem in problems))


def new(args: Namespace) -> None:
    path = write_starter(args.file, args.kind)
    say(f"Wrote {path}. Edit it, then try `balance check` and `balance report` on it.")


def report(args: Namespace) -> None:
    from balance.reporting.files import write_index
    from balance.studies import own_study

    pages, people = [], args.playtests and ExplainedSheet(args.playtests, column_values(args.column), args.column or ())
    if people and not args.game and not args.all:
        _refuse_changes(args, args.playtests)
        say(balance.report(None, args.out, args.name, args.effort, people, anonymous=args.anonymous))
        return
    if args.all == bool(args.game) or (args.all and (args.name or args.playtests)):
        raise BalanceError(
            "Name one game, as in `balance report my_game.py`, or a log, as in `balance report --playtests club.csv`; "
            "or give --all, without --name or --playtests."
        )
    for game in [name for name in built_in_games() if own_study(load_game(name))] if args.all else [args.game]:
        args.game = game
        pages.append(
            balance.report(
                args.game, args.out, args.name, args.effort, people, anonymous=args.anonymous, **run_options(args)
            )
        )
        say(pages[-1])
    if args.all:
        say(write_index(pages))


def app(args: Namespace) -> None:
    from balance.notebook.app.serve import serve

    options = run_options(args) if args.game else {}
    serve(args.game, open_browser=not args.no_browser, **({"port": args.port} if args.port else {}), **options)
