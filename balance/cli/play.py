"""`balance play`."""

from argparse import Namespace

from balance.cli.jobs import run_options
from balance.cli.output import say
from balance.cli.values import several


def play(args: Namespace) -> None:
    from balance.notebook.play.terminal import play_in_terminal

    play_in_terminal(args.game, several(args.seat), args.log, run_options(args), say)
