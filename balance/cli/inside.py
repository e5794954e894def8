"""The subcommands that look inside games."""

from argparse import Namespace

import balance
from balance.cli.jobs import run_options
from balance.cli.output import show


def card_values(args: Namespace) -> None:
    show(balance.card_values(args.game, args.price, args.effort, **run_options(args)), args, "card_values")


def turns(args: Namespace) -> None:
    frame = balance.turns(args.game, **run_options(args)).set_index("game")
    frame.attrs["show"] = args.show
    show(frame, args, "turns")
