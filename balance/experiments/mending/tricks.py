"""Whether simple strategies break a set of rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from balance.experiments.mending.aims import Topic
from balance.experiments.tallying import tallies
from balance.learning.budget import Budget
from balance.learning.hunt import hunt
from balance.learning.matches import affordable, cost_of, seated
from balance.runs.spec import Run
from balance.stats.intervals import TOLERANCE, Interval, combined
from balance.stats.measures import TIES, UNFINISHED
from balance.stats.tally import Tally
from balance.stats.verdicts import STALL_RATE
from sims.engine.runtime.bots import register

FORCED = 0.97
MOST_GAMES, ROUNDS = 20_000, 3
DRAG = 1.1  # times the game's usual length
A_HUNT = 3.0  # seconds, however small its budget


def _wins(tally: Tally, seat: int) -> Interval:
    """Of all the games: one that doesn't end is nobody's win."""
    share, ended = tally.interval(f"win_{seat + 1}"), 1 - tally.interval(UNFINISHED).estimate
    estimate, low, high = (ended * end if share.games else 0.0 for end in share[:3])
    return Interval(estimate, low, high, tally.games)


@dataclass(frozen=True, eq=False)
class Trial:
    """A trick in one seat, from 0, beside what the table's own bot does there."""

    bot: str
    seat: int
    tally: Tally
    usual: Tally
    rival: str = ""  # the table's bot

    @property
    def gain(self) -> Interval:
        return combined([(_wins(self.tally, self.seat), 1), (_wins(self.usual, self.seat), -1)])

    @property
    def draws(self) -> bool:
        return self.tally.interval(TIES).estimate >= FORCED

    @property
    def pays(self) -> Topic | None:
        if self.tally.interval(UNFINISHED).estimate > max(STALL_RATE, self.usual.interval(UNFINISHED).estimate):
            return "stalls"
        if self.draws or _wins(self.tally, self.seat).estimate >= FORCED:
            return "forces"
        return "gain" if self.gain.estimate > TOLERANCE else None

    @property
    def spoils(self) -> bool:
        """To beat a weak table is only skill. This is a fault at any table: to stall, to draw, or to gain by delay."""
        drags = self.tally.interval("length").low > DRAG * self.usual.interval("length").estimate
        return self.pays == "stalls" or self.draws or (self.pays == "gain" and drags)


def hunted(table: Run, budget: Budget) -> list[str]:
    """The tricks that a hunt finds against the table, to win or to stall."""
    answers = [answer for found in hunt(replace(table, games=1), budget) for answer in (found.trick, found.stall)]
    bots = [answer.bot for answer in answers if answer]
    return list(dict.fromkeys(bot if isinstance(bot, str) else register(bot) for bot in bots))


def tried(table: Run, tricks: Sequence[str], first: int, budget: Budget) -> list[Trial]:
    """Each trick in each seat. The later rounds go to those that the earlier leave in doubt."""
    places = [(bot, seat) for bot in tricks for seat in range(table.players)]
    if not places:
        return []
    cost, trials = cost_of(table, budget), dict[tuple[str, int], Trial]()
    for _ in range(ROUNDS):
        games = affordable(budget.seconds / ROUNDS, cost * (len(places) + 1), MOST_GAMES)
        runs = [replace(run, first=first, games=games) for run in (table, *(seated(table, *each) for each in places))]
        usual, *results = tallies(budget.workers, runs, [TIES])
        for place, tally in zip(places, results, strict=True):
            both = (old.tally + tally, old.usual + usual) if (old := trials.get(place)) else (tally, usual)
            trials[place] = Trial(*place, *both, table.bots[0])
        first += games
        if not (places := [each for each in places if trials[each].gain.low <= TOLERANCE < trials[each].gain.high]):
            break
    budget.spend(budget.seconds)
    return list(trials.values())
