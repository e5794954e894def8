"""Runs a subcommand, and turns what goes wrong into a message and an exit code."""

import contextlib
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from balance.cli.arguments import NAMES, make_parser, parse
from balance.cli.output import check_chart, keep_every_letter, say
from balance.playtests.columns.options import column_flags
from balance.runs.memory import within_memory
from balance.runs.progress import between_bars
from balance.runs.remote.clusters import connected
from balance.text.shell import command_line
from sims.errors import BalanceError, unknown
from sims.sheets.sheet import Question

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def _run(words: list[str], marks_csv: bool) -> int:
    parser = make_parser()
    if words and not words[0].startswith("-"):
        words[0] = {"games": "list-games", "list": "list-games"}.get(words[0], words[0].replace("_", "-"))
        if words[0] not in NAMES:
            raise BalanceError(unknown("command", words[0], NAMES))
    args = parse(parser, words)
    if not hasattr(args, "job"):
        parser.print_help()
        return 0
    check_chart(args)
    args.warned, args.marks_csv = [], marks_csv

    def warn(message: Warning | str, *ignored: Any) -> None:
        args.warned.append(str(message))
        with between_bars():
            say(f"Note: {message}", aside=True)

    address = getattr(args, "scheduler", None)
    with warnings.catch_warnings(), connected(address) if address else contextlib.nullcontext() as args.executor:
        warnings.simplefilter("default", UserWarning)
        warnings.simplefilter("ignore", DeprecationWarning)  # some libraries' are user warnings too
        warnings.showwarning = warn  # type: ignore[assignment]
        return args.job(args) or 0


def main(argv: Sequence[str] | None = None) -> int:
    try:
        with within_memory():
            code = _run(list(sys.argv[1:] if argv is None else argv), keep_every_letter())
        sys.stdout.flush()
    except BalanceError as error:
        say(error, aside=True)
        if isinstance(error, Question) and error.answers and "columns=" in str(error):
            say(
                f"On the command line, an answer looks like: {command_line(column_flags(error.answers[0]))}", aside=True
            )
        return BAD_INPUT
    except KeyboardInterrupt:
        say("Stopped.", aside=True)
        return INTERRUPTED
    except BrokenPipeError:  # as after `| head`; without this, Python complains again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return code
