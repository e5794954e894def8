"""`solve`: who wins under perfect play."""

from typing import Any, Unpack

import pandas as pd

from balance.learning.solving.bot_walks import bot_walker
from balance.learning.solving.perfect import PERFECT
from balance.learning.solving.solution import DIGITS, Solution, first_solution_of
from balance.learning.solving.walker import Refusal
from balance.runs.progress import waiting
from balance.runs.spec import Plan, Run, RunOptions
from balance.text.wording import note
from sims.engine.contract.loading import GameLike
from sims.engine.runtime.bots import register
from sims.errors import BalanceError, players_text

NAN = float("nan")


def _played_out(run: Run, solution: Solution) -> tuple[float, float] | None:
    """What a table of `perfect` wins, or None if there is no room to tell.

    Where games can stall, that may be more than each side is sure of.
    """
    if solution.by_score or sum(solution.sure_of) > 1 - 10.0 ** (1 - DIGITS):
        return solution.sure_of
    register(PERFECT)
    walk = bot_walker(solution.game, run.rules, solution.identity, PERFECT, (1 << run.players) - 1)
    walk.most_bytes -= solution.table["entries"].nbytes + solution.table["slots"].nbytes
    try:
        walk.run()
    except Refusal:
        return None
    return round(float(walk.start["first"]), DIGITS), round(float(walk.start["second"]), DIGITS)


def _rows(run: Run, solution: Solution, played_out: tuple[float, float] | None) -> list[dict[str, Any]]:
    extra: dict[str, float] = {}
    if solution.by_score:
        extra = {"score": float(f"{solution.sure_of[0]:.{DIGITS}g}")} if solution.has_points else {}
        shares = (NAN if solution.has_points else solution.sure_of[0],) * 2
    else:
        shares = played_out or solution.sure_of
        extra = {"unfinished": left} if (left := round(1 - sum(shares), DIGITS - 1)) > 0 else {}
    return [
        {"players": run.players, "seat": seat + 1, "win_share": share, "positions": solution.positions} | extra
        for seat in range(run.players)
        for share in [shares[0] if solution.allies >> seat & 1 else shares[1]]
    ]


def solve(game: GameLike, **run: Unpack[RunOptions]) -> pd.DataFrame:
    """Each seat's exact share of the wins when every seat plays perfectly. The bot ``"perfect"`` plays that way.

    The game must have one or two sides, nothing hidden or simultaneous, chance that can be listed, and at most 20
    million positions. Any other is refused, with the reason.

    Parameters
    ----------
    game : str or path
        A built-in name, the path of a game file, or a game made in a notebook cell.
    **run
        ``players``, ``rules`` and ``progress``, as for `simulate`. No game is played, so the others change nothing.

    Returns
    -------
    DataFrame
        ``players, seat, win_share, positions``. A tie is half a win, and an unfinished game is nobody's. Where perfect
        play leaves games unfinished, ``unfinished`` gives their share. Where one side plays for points, ``score`` is
        its best mean score and ``win_share`` is empty.

    Examples
    --------
    >>> solve("tic_tac_toe")
       players  seat  win_share  positions
    0        2     1        0.5       5478
    1        2     2        0.5       5478
    """
    plan = Plan.of(game, run)
    if run.get("bots") is not None and set(plan.bots) != {"perfect"}:
        raise BalanceError("solve finds perfect play, so it takes no bots. To play one against it, use tournament.")
    runs = [plan.with_bots("random").run(players, games=1) for players in plan.players]
    solutions = [first_solution_of(each.game, each.rules, plan.means.get("progress")) for each in runs]
    with waiting("Playing the solution out", plan.means.get("progress")):
        found = [(each, solution, _played_out(each, solution)) for each, solution in zip(runs, solutions, strict=True)]
    frame = pd.DataFrame([row for table in found for row in _rows(*table)])
    if "unfinished" in frame:
        frame["unfinished"] = frame["unfinished"].fillna(0.0)
    one_side = [players for players, solution in zip(plan.players, solutions, strict=True) if solution.by_score]
    frame.attrs.update(plan.attrs(), bots=["perfect"], one_side=one_side)
    for each, solution, played_out in found:
        if not played_out:
            sure = "win_share is only what each side is sure of, and unfinished is the most that can be"
            reason = "Games can go on for ever, and there are too many to play them all out."
            note(frame, f"With {players_text(each.players)}, {sure}. {reason}", warn=True)
        if solution.ignores_limit:
            limit = f"as if there were no limit of {each.game.move_limit:,} moves"
            reason = "keeping count of the moves would make too many positions"
            note(frame, f"With {players_text(each.players)} the game was solved {limit}: {reason}.", warn=True)
    return frame
