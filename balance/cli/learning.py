"""The subcommands that train bots."""

from argparse import Namespace

import balance
from balance.cli.jobs import run_options
from balance.cli.output import say, show
from balance.experiments.result_info import ResultInfo
from balance.text.wording import capital
from sims.errors import players_text


def learn(args: Namespace) -> None:
    bot = balance.learn(args.game, args.effort, **run_options(args))
    saved = [f"Saved as {bot.save(args.save)}, which --bots takes."] if args.save else []
    notes = [note for note in bot.notes if not any(note in warning for warning in args.warned)]
    show(bot.history, args, sentences=[*notes, *bot.strategy, *saved])


def find_exploits(args: Namespace) -> None:
    frame = balance.find_exploits(args.game, args.against.split(","), args.effort, **run_options(args))
    frame["bot"] = [getattr(bot, "name", bot) for bot in frame["bot"]]
    if args.format != "table":
        show(frame, args, "find_exploits")
        return
    rows = frame.to_dict("records")
    strategies = [capital(f"{players_text(row['players'])}, seat {row['seat']}: {row['strategy']}") for row in rows]
    show(frame.drop(columns="strategy"), args, "find_exploits", strategies)
    if args.replay:
        say(f"\n{ResultInfo.of(frame).replays[int((frame['win_share'] - frame['usual_share']).argmax())]}")
