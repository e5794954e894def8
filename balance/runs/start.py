"""`start`: one game, a decision at a time."""

from __future__ import annotations

from typing import Any

from balance.runs.memory import within_memory
from balance.runs.progress import waiting
from balance.runs.rules import RulesLike
from balance.runs.spec import Plan
from sims.engine.checked_play import table_of
from sims.engine.contract.loading import GameLike
from sims.engine.kernel.steps import SCORES
from sims.engine.memory import plain
from sims.engine.pieces.options import move_among
from sims.engine.pieces.rng import branch
from sims.engine.runtime import position as engine
from sims.engine.runtime.jobs import stream
from sims.errors import BalanceError, listing


class Position:
    """A game stopped at a decision. It never changes: `play` and `replace` give a new one."""

    def __init__(self, plan: Plan, at: engine.Position) -> None:
        self._plan, self._at = plan, at

    @property
    def seat(self) -> int | None:
        """Whose turn it is, from 1; None at the end."""
        return None if self.over else self._at.mover + 1

    @property
    def over(self) -> bool:
        return self._at.mover < 0

    @property
    def options(self) -> list[Any]:
        """What the seat may play."""
        return list(self._at.options.values())

    @property
    def scores(self) -> tuple[float, ...]:
        """Each seat's score so far."""
        return self._at.numbers(SCORES)

    @property
    def state(self) -> Any:
        """The game's own state, to read. It shows what is hidden too."""
        return self._at.state

    def play(self, option: Any) -> Position:
        """The position after the seat plays one of its `options`."""
        if (move := move_among(self._at.options, option)) is None:
            options = listing(map(repr, self.options), "or")
            offered = "the game is over" if self.over else f"seat {self.seat} may play {options}"
            raise BalanceError(f"{option!r} can't be played: {offered}.")
        return Position(self._plan, self._at.after(move))

    def replace(self, /, **fields: Any) -> Position:
        """The position in which these fields of the state have other values."""
        try:
            return Position(self._plan, self._at.with_state(lambda state: self._at.table.game.assign(state, fields)))
        except (AttributeError, TypeError, OverflowError) as error:
            raise BalanceError(str(error)) from None

    def ask(self, bot: Any) -> Any:
        """The option that a bot would play. The same position always gets the same answer."""
        if self.over:
            raise BalanceError("The game is over, so there is nothing to ask.")
        run = self._plan.with_bots(bot).run(self._plan.players[0], games=1)
        at = self._at
        own_stream = branch(stream(run.seed, 0, at.mover)._counter, branch(at.opened.made, at.opened.last_move))
        name = run.seated()[at.mover]
        with within_memory(), waiting("Asking the bot"):
            return at.options[at.choice(name, own_stream)]

    def __repr__(self) -> str:
        game, state, about = self._at.table.game, self._at.opened.state, self._at.question[0]
        shown = game.hooks.get("describe_state", lambda state, rules: state)(
            plain.snapshot(state), self._at.table.rules
        )
        turn = f"Seat {self.seat} is to play{f' ({about})' if about else ''}."
        return f"{shown}\n{'The game is over.' if self.over else turn}"


def start(game: GameLike, players: int | None = None, rules: RulesLike = None, seed: int = 0) -> Position:
    """Set a game up, to play it a decision at a time.

    Parameters
    ----------
    game : str or path
        A built-in name, the path of a game file, or a game made in a notebook cell.
    players : int, optional
        One count.
    rules : dict or path, optional
        Parameters to change.
    seed : int
        The deal and the dice are those of game 0 of `simulate` with this seed.

    Returns
    -------
    Position
        With ``seat``, ``options``, ``over``, ``scores`` and ``state``; and ``play(option)``, ``replace(**fields)`` and
        ``ask(bot)``.

    Examples
    --------
    >>> position = start("tic_tac_toe").play(4)
    >>> position.seat, position.options
    (2, [0, 1, 2, 3, 5, 6, 7, 8])
    >>> start("pig").replace(banked=[95, 0], at_risk=5).play(1).scores
    (100.0, 0.0)
    """
    plan = Plan.of(game, {"players": players, "rules": rules, "seed": seed, "bots": "random"})
    if len(plan.players) > 1:
        raise BalanceError(f"players can't be {players!r}: a position has one number of players.")
    run = plan.run(plan.players[0], 1)
    with plan.getting_ready():
        return Position(plan, engine.Position.start(table_of(run.game, run.rules, to_read=True), plan.seed))
