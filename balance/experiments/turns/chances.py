"""Each seat's chance of winning at a decision. It is fitted, calibrated and checked on three separate sets of games."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from balance.experiments.turns.tracing import Traced, Tracer, seconds_in_steps
from balance.learning.matches import CHOOSING
from balance.stats.contests import fitted_mix, fitted_weights, hats, softmax
from balance.stats.intervals import Interval, bounded
from balance.stats.moments import Moments, Values
from balance.text.wording import hundredths, with_range
from sims.engine.kernel.tracing.decisions import STAGES

FULL_SECONDS = 4.0  # with fewer, the weights are fitted on fewer rows too
FEWEST_GAMES, MOST_GAMES = 60, 4000  # in each set
SEAT_ROWS, MOST_TERMS = 40_000, 2_000_000  # in a set
RIDGE = 3.0  # for each position that a game gives, as those share one result
ODDS_KNOTS = np.array([-12.0, -4, -2, -1, 0, 1, 2, 4, 12])
CHECKED = 0.6, 0.8
MISCALIBRATED = 0.03  # how far outside the check's interval a chance may lie before it earns a warning


@dataclass(frozen=True)
class Check:
    """Of the positions in fresh games whose chance lay in `CHECKED`: its mean, and how many were won."""

    foretold: float
    won: Interval

    @property
    def is_off(self) -> bool:
        return not self.won.low - MISCALIBRATED <= self.foretold <= self.won.high + MISCALIBRATED


def check_sentence(check: Check) -> str:
    given = f"seats given about {hundredths(check.foretold)} chances in 100"
    return "Read the chances as rough. " * check.is_off + f"In fresh games, {given} won {with_range(check.won)}."


@dataclass(frozen=True)
class Chances:
    """`mix` weighs the learned strength, the plain lead and the seat at each stage. `curve` then bends the odds."""

    weights: Values
    usual_length: float
    lead_scale: float
    mix: Values
    curve: Values

    def columns(self, decisions: NDArray[np.void], standings: NDArray[np.void]) -> Values:
        stages = _stages(decisions, self.usual_length)[:, None, :]
        signs = standings["strength"], _margins(standings) / self.lead_scale
        seats = np.broadcast_to(np.eye(standings.shape[1]), (*standings.shape, standings.shape[1]))
        return np.concatenate([*(each[..., None] * stages for each in signs), seats], axis=-1)

    def log_odds(self, decisions: NDArray[np.void], standings: NDArray[np.void]) -> Values:
        """`columns` times `mix`, without making them."""
        stage, knots = decisions["made"] / self.usual_length, np.linspace(0, 1, STAGES)
        strength, lead = (np.interp(stage, knots, self.mix[at : at + STAGES])[:, None] for at in (0, STAGES))
        mixed = strength * standings["strength"] + lead / self.lead_scale * _margins(standings) + self.mix[2 * STAGES :]
        return np.asarray(np.clip(_centred(mixed), ODDS_KNOTS[0], ODDS_KNOTS[-1]))

    def of(self, decisions: NDArray[np.void], standings: NDArray[np.void]) -> Values:
        """Partners share their side's chance."""
        alone = softmax(np.interp(self.log_odds(decisions, standings), ODDS_KNOTS, self.curve))
        if (standings["side"] == np.arange(standings.shape[1])).all():
            return alone
        return np.asarray(np.minimum(np.einsum("rst,rt->rs", _partners(standings), alone), 1))


def _stages(decisions: NDArray[np.void], usual_length: float) -> Values:
    return hats(decisions["made"] / usual_length, np.linspace(0, 1, STAGES))


def _centred(by_seat: Values) -> Values:
    return np.asarray(by_seat - np.einsum("rs->r", by_seat)[:, None] / by_seat.shape[1])


def _margins(standings: NDArray[np.void]) -> Values:
    return _centred(np.where(np.isfinite(standings["lead"]), standings["lead"], 0))


def _partners(standings: NDArray[np.void]) -> NDArray[np.bool_]:
    return np.asarray(standings["side"][:, :, None] == standings["side"][:, None, :])


def _shares(standings: NDArray[np.void]) -> Values:
    return np.asarray(standings["share"] / standings["share"].sum(axis=1, keepdims=True))


def _finished(parts: list[Traced]) -> tuple[NDArray[np.void], NDArray[np.void], NDArray[np.bool_]]:
    decisions = np.concatenate([part.decisions for part in parts])
    standings = np.concatenate([part.standings for part in parts])
    kept = ~np.isnan(standings["share"][:, 0])
    return decisions[kept], standings[kept], kept


def _rows(tracer: Tracer) -> int:
    return tracer.lens.rows * 2 * tracer.run.players


def _weights(tracer: Tracer, parts: list[Traced], ridge: float) -> Values:
    from scipy.sparse import csr_array, vstack

    def matrix(part: Traced) -> csr_array:
        ends = np.concatenate([[0], part.standings["terms_end"].ravel()])
        return csr_array((part.term_sizes, part.term_rows, ends), shape=(len(ends) - 1, _rows(tracer)))

    decisions, standings, kept = _finished(parts)
    players = tracer.run.players
    terms = vstack([matrix(part) for part in parts], format="csr")[np.repeat(kept, players)]
    stages = np.repeat(_stages(decisions, tracer.usual_length), players, axis=0)
    # A part that all the stages share, and a smaller one of each stage's own.
    sharing = np.vstack([np.ones(STAGES), 0.7 * np.eye(STAGES)])
    # Likewise for seats and for the mover: a shared board looks the same to all, and still favours one of them.
    seats, to_move = np.divmod(np.arange(2 * players), 2)
    viewpoints = np.vstack([np.ones(2 * players), 0.7 * to_move, 0.5 * np.eye(players)[seats].T])

    def spread(weights: Values) -> Values:
        return np.asarray(viewpoints.T @ weights @ sharing).reshape(-1, STAGES)

    def gathered(errors: Values) -> Values:
        slopes = terms.T @ (errors.reshape(-1, 1) * stages)
        return np.asarray(viewpoints @ slopes.reshape(-1, 2 * players, STAGES) @ sharing.T)

    found = fitted_weights(
        lambda weights: np.einsum("ij,ij->i", terms @ spread(weights), stages).reshape(-1, players),
        gathered,
        _shares(standings),
        ridge,
        np.zeros((tracer.lens.rows, len(viewpoints), len(sharing))),
    )
    return spread(found)


def _check(chances: Chances, parts: list[Traced]) -> Check | None:
    decisions, standings, _ = _finished(parts)
    foretold = chances.of(decisions, standings)
    rows, seats = np.nonzero((foretold >= CHECKED[0]) & (foretold <= CHECKED[1]))
    if not len(rows):
        return None
    games, won = len(np.unique(decisions["game"][rows])), standings["share"][rows, seats]
    # The positions of one game share its result, so they count as one.
    moments = Moments(games, float(won.mean()) * games, float(won.var()) * games)
    return Check(float(foretold[rows, seats].mean()), bounded(moments))


def fitted_chances(tracer: Tracer, seconds: float) -> tuple[Chances, Check | None] | None:
    """`seconds` are for playing all three sets. None if too few games finish."""
    run, blank = tracer.run, np.zeros((_rows(tracer), STAGES))
    games = int(np.clip(seconds / 2.5 / seconds_in_steps(run), FEWEST_GAMES, MOST_GAMES))
    probe = next(tracer.but(weights=blank, keeps_terms=True).parts(CHOOSING, 1))
    seat_rows = min(SEAT_ROWS, MOST_TERMS * probe.standings.size / max(len(probe.term_rows), 1)) or SEAT_ROWS
    seat_rows *= min(seconds / FULL_SECONDS, 1)
    a_game = min(seat_rows / run.players / games, tracer.usual_length, 30)
    tracer = tracer.but(noted_part=a_game / tracer.usual_length)
    parts = list(tracer.but(weights=blank, keeps_terms=True).parts(CHOOSING, games))
    if len(np.unique(_finished(parts)[0]["game"])) < FEWEST_GAMES / 3:
        return None
    weights = _weights(tracer, parts, RIDGE * max(a_game, 1))
    # Without their terms rows are cheap, and the calibration needs many.
    a_game = min(SEAT_ROWS / run.players / games, tracer.usual_length, 30)
    tracer = tracer.but(weights=weights, noted_part=a_game / tracer.usual_length)
    decisions, standings, _ = _finished(list(tracer.parts(CHOOSING + games, games)))
    if not len(decisions):
        return None
    shares, usual = _shares(standings), np.repeat([0.5, 0, 0], [STAGES, STAGES, run.players])
    chances = Chances(weights, tracer.usual_length, float(_margins(standings).std()) or 1.0, usual, ODDS_KNOTS)
    chances = replace(chances, mix=fitted_mix(chances.columns(decisions, standings), shares, a_game / 4, usual))
    curve = fitted_mix(hats(chances.log_odds(decisions, standings), ODDS_KNOTS), shares, 2 * a_game, ODDS_KNOTS)
    chances = replace(chances, curve=np.maximum.accumulate(curve))
    return chances, _check(chances, list(tracer.parts(CHOOSING + 2 * games, max(games // 2, FEWEST_GAMES))))
