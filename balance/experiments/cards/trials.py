"""What having each card does: on paired games if it is taken, and by the luck of the deal if it is dealt."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from balance.experiments.cards.deck import Deck
from balance.experiments.cards.offers import Offers
from balance.experiments.turns.tracing import in_threads
from balance.learning.brain import as_block, blank_position
from balance.learning.budget import Budget
from balance.learning.surveying import faults_told, job_for, stream_key
from balance.runs.chunks import chunks_of
from balance.runs.spec import Run
from balance.runs.workers import Workers, stop_if_cancelled
from balance.stats.moments import Moments
from sims.engine.checked_play import interpreted, stepped, with_room
from sims.engine.kernel.records import Streams
from sims.engine.kernel.tracing.forks import Card, Forks, Pair, fork_games
from sims.engine.memory.records import Block, layout_of
from sims.engine.pieces.moves import MOST_MOVES
from sims.engine.runtime.position import Position, Table

MOST_PARTS, TRIALS_A_PART = 16, 50
MOST_PAIRED = 200  # cards
EMPTY_DEALS = 200  # after which no card is taken to be dealt
MOST_DEALS = 10_000  # each is dealt again in plain Python, to see who got what


@dataclass(frozen=True)
class Trial:
    gain: Moments  # in the share of the win; or without rivals, in the score
    margin: Moments  # in points over the rivals, which unlike wins have no ceiling
    taken: float = np.nan
    beside: dict[str, Moments] = field(default_factory=dict)  # the margin, for a seat that had taken each other card


def _moments(count: int, total: float, squares: float) -> Moments:
    return Moments(int(count), float(total), max(float(squares - total**2 / max(count, 1)), 0.0))


def _added(parts: Sequence[NDArray[np.void]]) -> NDArray[np.void]:
    total = np.zeros_like(parts[0])
    for column in total.dtype.names or ():
        total[column] = np.sum([part[column] for part in parts], axis=0)
    return total


def _blank(run: Run, workers: Workers, names: list[str], offers: Offers, first: int, quota: int) -> Block:
    keys, places = sorted(offers.cards), {name: place for place, name in enumerate(names)}
    paired = (len(names) + 1) * (len(names) <= MOST_PAIRED)
    cards = np.zeros(len(names) + 1, layout_of(Card).dtype)
    cards["trials"][-1] = quota  # the last stands for all the cards that aren't to be tried
    return as_block(
        Forks,
        job=job_for(run, workers),
        players=run.players,
        has_rivals=run.has_rivals,
        **{name: blank_position(stepped(run.game)) for name in ("position", "fork", "trial")},
        sampler=stream_key(run.seed, 3, first),
        streams=as_block(Streams),
        by_kind=offers.by_kind,
        keys=np.array(keys, np.int64),
        key_cards=np.array([places.get(offers.cards[key], len(names)) for key in keys], np.int64),
        key_count=len(keys),
        cards=cards,
        paired=paired,
        pairs=np.zeros((paired, paired), layout_of(Pair).dtype),
        first_taken=np.zeros(run.players * paired, np.int64),
        open_cards=len(names),
        quota=quota,
        moves=np.empty(MOST_MOVES, np.int64),
        move_cards=np.empty(MOST_MOVES, np.int64),
    )


def taking_trials(run: Run, offers: Offers, names: list[str], budget: Budget) -> dict[str, Trial]:
    """Up to `run.games` for each of `names`. The search for rare ones ends after half as many games for each."""
    workers, count = budget.workers, min(2 * -(-run.games // (2 * TRIALS_A_PART)), MOST_PARTS)
    games, quota = -(-run.games * max(len(names), 4) // (2 * count)), -(-run.games // count)
    firsts, parts = [run.first + part * games for part in range(count)], []

    def played(firsts: list[int]) -> list[Block]:
        calls = [(_blank(run, workers, names, offers, first, quota), first, games) for first in firsts]
        in_threads(run, workers, fork_games, calls)
        return [block for block, _, _ in calls]

    for at in range(0, count, workers.count):
        parts += [
            (block["cards"], block["pairs"])
            for block in with_room(run.game, partial(played, firsts[at : at + workers.count]))
        ]
        budget.advance_to(budget.seconds * len(parts) / count)
    sums, pairs = (_added(arrays) for arrays in zip(*parts, strict=True))
    return {
        name: Trial(
            _moments(sums["trials"][place], sums["gain"][place], sums["gain_squared"][place]),
            _moments(sums["trials"][place], sums["margin"][place], sums["margin_squared"][place]),
            float(sums["taken"][place] / sums["offered"][place]),
            {names[other]: _moments(*pairs[place, other]) for other in range(len(pairs) - 1) if other != place},
        )
        for place, name in enumerate(names)
        if sums["offered"][place]
    }


def dealing_trials(run: Run, deck: Deck, names: list[str], budget: Budget) -> dict[str, Trial]:
    """The seats that were dealt a card against those that weren't, in the same games and apart from seat.

    The shuffle decides who holds it, so this too is an experiment. A card that a seat always starts with is left out.
    """
    run = replace(run, games=min(run.games, MOST_DEALS))
    table, places = Table(interpreted(run.game), run.rules), {name: place for place, name in enumerate(names)}
    holds = np.zeros((len(places), run.games, run.players), bool)
    for number in range(run.games):
        stop_if_cancelled()
        with faults_told(run, []):
            state = Position.start(table, run.seed, run.first + number).state
        for seat in range(run.players):
            holds[[places[name] for name in deck.held(run.game, state, seat) if name in places], number, seat] = True
        if number == EMPTY_DEALS and not holds.any():
            return {}
    lines = np.hstack([part for _, part in budget.workers.play(chunks_of([run], np.array))])
    line = dict(zip((each.name for each in run.outputs), lines, strict=True))
    results = np.nan_to_num([line[f"win_{seat + 1}"] for seat in range(run.players)]).T
    results -= results.mean(axis=0)
    budget.advance_to(budget.seconds)
    trials = {}
    for name, held in zip(places, holds, strict=True):
        surprise = held - held.mean(axis=0)
        if (weight := np.square(surprise).sum(axis=1)).any():
            # Each game's part in a regression of the result on holding the card, which keeps its seats together.
            products = (surprise * results).sum(axis=1)
            slope = products.sum() / weight.sum()
            gain = Moments.of(slope + (products - slope * weight) / weight.mean())
            trials[name] = Trial(gain, gain)
    return trials
