"""`replay`: one game of a frame, move by move."""

import html
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from balance.runs.chunks import batch_of
from balance.runs.progress import waiting
from balance.runs.spec import MOST_GAMES, Plan, Run, whole_number
from balance.runs.workers import Workers
from balance.text.wording import lineup, written
from sims.engine.checked_play import interpreted, trace_moves
from sims.engine.runtime.batches import which_game
from sims.engine.runtime.position import Position, positions
from sims.errors import BalanceError, GameError, listing, players_text


@dataclass(frozen=True)
class Step:
    seat: int  # from 1
    text: str
    position: str  # after the move


@dataclass(frozen=True, repr=False)
class Replay:
    """A game move by move. Print it, or let a notebook show it."""

    title: str
    start: str
    steps: tuple[Step, ...]
    scores: tuple[float, ...]
    result: str
    _played: tuple[Run, int, list[int]] | None = field(default=None, compare=False)

    def __len__(self) -> int:
        return len(self.steps)

    @property
    def end(self) -> str:
        return self.steps[-1].position if self.steps else self.start

    def __repr__(self) -> str:
        width = len(str(len(self)))
        moves = [f"{number:>{width}}. {step.text}" for number, step in enumerate(self.steps, 1)]
        return "\n".join([self.title, "", self.start, "", *moves, "", self.end, "", self.result])

    def _repr_html_(self) -> str:
        moves = "".join(
            f"<li><details><summary>{html.escape(step.text)}</summary><pre>{html.escape(step.position)}</pre></details></li>"
            for step in self.steps
        )
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><b>{html.escape(self.title)}</b>'
            f"<details><summary>The start</summary><pre>{html.escape(self.start)}</pre></details>"
            f'<ol style="max-height:22em;overflow:auto;padding-left:4em">{moves}</ol>'
            f"<pre>{html.escape(self.end)}</pre><b>{html.escape(self.result)}</b></div>"
        )


def positions_of(replay: Replay) -> list[Position]:
    """The start, and then the position after each move."""
    assert replay._played
    run, number, moves = replay._played
    return list(positions(interpreted(run.game), batch_of(run, number, 1), moves))


def _told(run: Run, number: int, moves: list[int]) -> Iterator[Step]:
    """The opening position, then a step for each move."""
    game, rules = interpreted(run.game), run.rules
    shown: Any = game.hooks.get("describe_state", lambda state, rules: repr(state))
    played = list(positions(game, batch_of(run, number, 1), moves))
    yield Step(0, "", str(shown(played[0].opened.state, rules)))
    for (earlier, later), move in zip(pairwise(played), moves, strict=True):
        before, after, seat = earlier.opened.state, later.opened.state, earlier.mover + 1
        if "describe_move" in game.hooks:
            text = str(game.hooks["describe_move"](before, after, rules, move))
        else:
            text = f"Seat {seat} plays {game.move_name(before, rules, move)}" if game.has_decisions else f"Seat {seat}"
        yield Step(seat, text, str(shown(after, rules)))


def result_text(run: Run, row: dict[str, float]) -> str:
    if not run.has_rivals:
        shown = [line.name for line in run.outputs[2:] if line.quantity and line.name != "win_1"]
        own = ", ".join(f"{name} {written(round(row[name], 3))}" for name in shown)
        return f"The game is {'over' if row['finished'] else 'unfinished'}{f': {own}' if own else ''}."
    seats = range(1, run.players + 1)
    scores = f"Scores: {', '.join(written(row[f'score_{seat}']) for seat in seats)}."
    winners = [seat for seat in seats if row[f"win_{seat}"] > 0]
    if not winners:
        return f"The game is unfinished, and nobody wins. {scores}"
    if len(winners) == 1:
        return f"Seat {winners[0]} wins. {scores}"
    return f"Seats {listing(winners)} {'win' if row[f'win_{winners[0]}'] == 1 else 'share the win'}. {scores}"


def replay_of(run: Run, number: int) -> tuple[Replay, dict[str, float]]:
    """Game `number` of a run, and its row."""
    with Workers(workers=1, progress=False) as workers:  # off this thread, so that Ctrl-C can stop a slow search
        lines, moves = workers.call(lambda stop: trace_moves(run.game, batch_of(run, number, 1, stop)), run)
    row = {output.name: float(line[0]) for output, line in zip(run.outputs, lines, strict=True)}
    try:
        opening, *steps = _told(run, number, moves)
    except GameError:
        raise
    except Exception as error:
        raise run.game.fault(error, which_game(batch_of(run, number, 1), run.first + number)) from error
    bots = f" ({lineup(run.bots)})" if run.game.has_decisions else ""
    title = f"{run.game.title}, game {run.first + number} of seed {run.seed}, {players_text(run.players)}{bots}"
    scores = tuple(value for name, value in row.items() if name == "score" or name.removeprefix("score_").isdecimal())
    return Replay(title, opening.position, tuple(steps), scores, result_text(run, row), (run, number, moves)), row


def replay(frame: pd.DataFrame, index: int) -> Replay:
    """Play one game of a frame again, move by move.

    Parameters
    ----------
    frame : pandas.DataFrame
        From `simulate` or `load`; or some of the rows of one.
    index : int
        The game's label in the frame's index.

    Examples
    --------
    >>> import balance
    >>> print(replay(balance.simulate("tic_tac_toe", games=10), 3))
    Tic-tac-toe, game 3 of seed 0, 2 players (random)
    ...
    1. Seat 1 marks row ...
    """
    attrs = frame.attrs if isinstance(frame, pd.DataFrame) else {}
    if "games" not in attrs:
        raise BalanceError("replay takes a frame from simulate or load. This one doesn't say how it was played.")
    number = whole_number("index", index, 0, 32 * MOST_GAMES)
    if number not in frame.index or number >= sum(attrs["games"]):
        raise BalanceError(f"There is no game {number} in this frame. Choose a label from its index.")
    if frame.index.name != "game" and len(frame) != sum(attrs["games"]):
        raise BalanceError("This frame's index was reset, so it no longer numbers the games. Use the original frame.")
    kept = frame.loc[[number]]
    for players, games in zip(attrs["players"], attrs["games"], strict=True):  # noqa: B007
        if number < games:
            break
        number -= games
    plan = Plan.of(attrs["game"], {name: attrs[name] for name in ("bots", "rules", "seed", "feel")})
    run = plan.run(players, games=1)
    with waiting("Playing the game again"):
        told, row = replay_of(run, number)
    for line in run.outputs:
        comparable = line.name in kept and not line.names
        if comparable and not np.allclose(kept[line.name].astype(float), row[line.name], equal_nan=True):
            edited = attrs["source_hash"] != plan.game.source.digest
            cause = "the game was edited since" if edited else "the frame's index or values were changed"
            raise BalanceError(f"Game {index} no longer ends as its row says, as {cause}. Simulate it again.")
    return told
