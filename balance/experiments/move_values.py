"""`move_values`: what a seat loses when it may not use one kind of move."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

import pandas as pd

from balance.experiments.card_names import card_in_kind, card_names
from balance.experiments.result_info import result_frame, tidied
from balance.experiments.tallying import paired_tallies
from balance.runs.chunks import batch_of
from balance.runs.limits import refuse_endless
from balance.runs.spec import Plan, Run, RunOptions
from balance.runs.workers import Workers
from balance.stats.intervals import TOLERANCE, Interval, combined
from balance.stats.measures import GAP, UNFINISHED, Schema, main_measure
from balance.stats.pairing import PairedTally
from balance.text.wording import note
from sims.engine.checked_play import route_of, trace_moves
from sims.engine.contract.loading import GameLike
from sims.engine.runtime.bots import any_search
from sims.engine.runtime.interpreted.kinds import found_kinds
from sims.errors import BalanceError, listing, players_text

NEGLIGIBLE = 0.01
MOST_UNNAMED_KINDS, MOST_NAMED_KINDS = 16, 100
FEWEST_FOR_UNUSED = 100  # games; a kind that comes up in 3 games in 100 then goes unseen only 1 time in 20


def move_kinds(run: Run) -> dict[int, str]:
    """The kinds by number. Unless declared, they come from the options; or each move is a kind, if they are few."""
    game = run.game
    if not game.has_decisions:
        raise BalanceError(f"{game.name} has no decisions, so it has no moves to value. Use sweep on its parameters.")
    if game.move_kinds:
        return dict(enumerate(game.move_kinds))
    if (written := route_of(game).written).everyday:
        kinds = found_kinds(written, run.rules)
        most = MOST_UNNAMED_KINDS if any(name == f"move {kind}" for kind, name in kinds.items()) else MOST_NAMED_KINDS
        if not 0 < len(kinds) <= most:
            fault = "too many moves to value each" if kinds else "no choice between two kinds of move"
            raise BalanceError(f"{game.name} has {fault}. Group its moves with MOVE_KINDS and move_kind.")
        return dict(kinds)
    at_random = replace(run, bots=("random",) * run.players, feel=False)
    moves = sorted({move for number in range(64) for move in trace_moves(game, batch_of(at_random, number, 1))[1]})
    if len(moves) > MOST_UNNAMED_KINDS:
        raise BalanceError(f"{game.name} has too many moves to value each. Group them with MOVE_KINDS and move_kind.")
    return {move: f"move {move}" for move in moves}


def _worth(by_seat: Sequence[PairedTally], measures: Sequence[str], together: int) -> Interval:
    """The seats' losses averaged. Each seat played its own deals, so their errors add in squares."""
    return combined(
        [(pair.of_mean(name, together), -1 / len(by_seat)) for pair, name in zip(by_seat, measures, strict=True)]
    )


def _verdict(worth: Interval, others: Sequence[float], usual: float, unit: float) -> str:
    """Dominant: a seat can't do without it, or it is worth twice any other kind."""
    stands_out = len(others) > 1 and worth.low > 2 * max(others)
    if worth.low > TOLERANCE * unit and (worth.low > usual / 2 or stands_out):
        return "dominant"
    if worth.high < NEGLIGIBLE * unit:
        return "dead weight"
    return "useful" if worth.low > 0 and worth.estimate >= NEGLIGIBLE * unit else "undecided"


def restricted_runs(base: Run, kinds: Sequence[int]) -> list[list[Run]]:
    """For each seat: the free game, then one with each kind forbidden to that seat."""
    each, seats = -(-base.games // base.players), range(base.players)
    free = [replace(base, games=each, first=base.first + seat * each) for seat in seats]
    return [
        [run, *(replace(run, banned=tuple(kind if n == seat else None for n in seats)) for kind in kinds)]
        for seat, run in enumerate(free)
    ]


def worth_rows(workers: Workers, base: Run, kinds: Mapping[int, str]) -> list[dict[str, Any]]:
    schema = Schema.of(base)
    results = paired_tallies(workers, restricted_runs(base, list(kinds)))
    measures = schema.wins if schema.is_contest else [main_measure(base.outputs)] * base.players
    by_kind = list(zip(*results, strict=True))
    worths = [_worth(pairs, measures, len(kinds)) for pairs in by_kind]
    usual = (
        sum(pairs[0].before.moments[name].mean for pairs, name in zip(results, measures, strict=True)) / base.players
    )
    unit = 1.0 if schema.is_share(measures[0]) else abs(usual)
    rows = []
    for place, (name, pairs, worth) in enumerate(zip(kinds.values(), by_kind, worths, strict=True)):
        others = [other.estimate for other in worths[:place] + worths[place + 1 :]]
        unused = all(pair.changes_nothing for pair in pairs) and worth.games >= FEWEST_FOR_UNUSED
        verdict = "unused" if unused else _verdict(worth, others, abs(usual), unit)
        unfinished = sum(pair.after.interval(UNFINISHED).estimate for pair in pairs) / len(pairs)
        figures = dict(zip(("worth", "low", "high", "games"), worth, strict=True))
        rows.append({"players": base.players, "kind": name, **figures, "verdict": verdict, UNFINISHED: unfinished})
    return sorted(rows, key=lambda row: math.inf if math.isnan(row["worth"]) else -row["worth"])


def move_values(game: GameLike, **run: Unpack[RunOptions]) -> pd.DataFrame:
    """What each kind of move is worth: the win share that a bot loses when it may not use it, and the others may.

    The restricted bot sits in each seat in turn, and still uses the kind when it has no other move. In a game without
    rivals, the worth is the score that is lost. The keywords are those of `simulate`; `games` is for each kind.

    Returns
    -------
    pandas.DataFrame
        ``players, kind, worth, low, high, games, verdict``, the most valuable first. The verdict is ``dominant``,
        ``useful``, ``dead weight`` (worth less than 1 game in 100), ``unused`` (it never came up) or ``undecided``.

    Examples
    --------
    >>> move_values("connect_four", games=20_000)["kind"].iloc[0]
    'centre column'
    """
    plan = Plan.of(game, run)
    bases = plan.runs()
    kinds = list(move_kinds(bases[0]))
    if plan.games is None and any_search(plan.bots):
        bases = [replace(base, games=max(100, 2 * base.games // len(kinds))) for base in bases]
    every = [each for base in bases for runs in restricted_runs(base, kinds) for each in runs]
    refuse_endless(plan, every)
    with Workers(**plan.means) as workers:
        frame = result_frame(
            [row for base in bases for row in worth_rows(workers, base, move_kinds(base))], plan.attrs()
        )
    frame.attrs["measures"] = ["win share" if (lost := main_measure(bases[0].outputs)) == GAP else lost]
    for (players, verdict), rows in frame.groupby(["players", "verdict"], sort=False):
        if verdict in ("dominant", "dead weight"):
            note(frame, f"With {players_text(players)} and these bots, {verdict}: {listing(rows['kind'])}.")
    cards = card_names(plan.game)
    if any(card_in_kind(kind, cards) for kind in frame["kind"][frame["verdict"] == "dead weight"]):
        note(frame, "That is only what these bots lose by not using a card. card_values says what having it is worth.")
    return tidied(frame)
