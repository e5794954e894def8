"""Whether there are several ways to win, or one: what a seat can still win when it may not use a kind of move."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from balance.experiments.move_values import move_kinds
from balance.experiments.tallying import tallies
from balance.learning.bots import Maxim, RuleBot
from balance.learning.budget import Budget
from balance.learning.matches import CHOOSING, cost_of, play_matches, table_of
from balance.runs.spec import FRESH, Run
from balance.stats.intervals import Interval
from balance.text.wording import hundredths, with_range
from sims.engine.kernel.learning.records import KIND_FACT
from sims.engine.kernel.learning.rules import GREEDY, PREFER
from sims.engine.pieces.rng import branch
from sims.engine.runtime.bots import register
from sims.errors import BalanceError, GameError, listing

MOST_KINDS = 6  # the commonest
USUAL_MATCHES = 20
FEWEST_GAMES, MOST_GAMES = 60, 400  # in a match
GLANCE = 3  # a match that only chooses a bot has this many times fewer
SEARCH = "mcts:30"
LOST, HOLDS, BEATS = 0.5, 0.7, 1.25  # times a fair share
Verdict = Literal["several", "one", "undecided"]


@dataclass(frozen=True)
class Ways:
    verdict: Verdict
    needed: list[str]  # the kinds of move without which no bot keeps half of a fair share
    styles: list[str]  # those that a seat can put first and hold its own
    least: Interval  # what the best seat wins without the kind that it misses most
    missed: str  # that kind
    fair: float
    table: Run  # the strongest that was found


@dataclass
class _Contest:
    table: Run
    games: int
    leads: bool
    budget: Budget

    def share(self, bot: str, barred: int | None = None, first: int = FRESH) -> Interval:
        """In every seat in turn."""
        (match,) = play_matches(self.table, [bot], range(self.table.players), self.games, first, self.budget, barred)
        return match.share

    def glance(self, bot: str, barred: int | None = None) -> Interval:
        return replace(self, games=self.games // GLANCE).share(bot, barred, CHOOSING)

    def best(self, bots: Sequence[str], barred: int | None = None) -> str:
        return max(bots, key=lambda bot: self.glance(bot, barred).estimate)

    def specialist(self, *kinds: int) -> str:
        """It takes these kinds when it can, and otherwise whatever scores most at once."""
        rules = [*(Maxim(PREFER, branch(KIND_FACT, kind)) for kind in kinds), *[Maxim(GREEDY)] * self.leads]
        return register(RuleBot.of(self.table.game, rules, self.leads))


def _commonest(run: Run, used: Sequence[int]) -> dict[int, str]:
    try:
        kinds = move_kinds(run)
    except GameError:
        raise
    except BalanceError:
        return {}
    ranked = dict.fromkeys([*(kind for kind in used if kind in kinds), *kinds])
    return {kind: kinds[kind] for kind in list(ranked)[:MOST_KINDS]}


def _without(contest: _Contest, kind: int, others: Sequence[str], fair: float) -> Interval:
    """The table's own bot may simply not know what to do instead, so where it fails the others try."""
    own = contest.share(contest.table.bots[0], kind)
    if own.low > LOST * fair:
        return own
    return max(own, contest.share(contest.best(others, kind), kind), key=lambda share: share.estimate)


def _styles(contest: _Contest, kinds: Mapping[int, str], needed: Sequence[int], fair: float) -> list[str]:
    """Those that hold their own on top of the needed kinds, unless those alone do."""
    if contest.share(contest.specialist(*needed)).high > HOLDS * fair:
        return []
    bots = {name: contest.specialist(*needed, kind) for kind, name in kinds.items() if kind not in needed}
    likely = (name for name, bot in bots.items() if contest.glance(bot).estimate > HOLDS * fair)
    return [name for name in likely if contest.share(bots[name]).low > HOLDS * fair]


def ways_of(run: Run, used: Sequence[int], leads: bool, budget: Budget) -> Ways | None:
    """`used` are kinds of move, the commonest first. None if the games are too slow, or choices don't decide them."""
    run = table_of(replace(run, feel=False), run.seated(budget.workers)[0])
    games = min(int(budget.seconds / USUAL_MATCHES / cost_of(run, budget)), MOST_GAMES)
    if games < FEWEST_GAMES or len(kinds := _commonest(run, used)) < 2:
        return None
    contest, fair = (
        _Contest(run, games, leads, budget),
        tallies(budget.workers, [replace(run, games=games)])[0].fair_share,
    )
    others = [contest.specialist(kind) for kind in kinds]
    if cost_of(table_of(run, SEARCH), budget) * games < budget.seconds / USUAL_MATCHES * 2:
        others.append(SEARCH)
    for _ in range(2):  # against a weak table, anything would pass for a way to win
        if contest.share(challenger := contest.best(others)).low <= BEATS * fair:
            break
        contest.table = table_of(run, challenger)
    if contest.share("random").high >= fair:
        return None
    without = {kind: _without(contest, kind, [*others, *run.bots[:1]], fair) for kind in kinds}
    missed = min(without, key=lambda kind: without[kind].estimate)
    needed = [kind for kind, share in without.items() if share.high < LOST * fair]
    styles = _styles(contest, kinds, needed, fair) if needed else []
    is_free = all(share.low > LOST * fair for share in without.values())
    verdict: Verdict = "several" if is_free or len(styles) > 1 else "one" if needed else "undecided"
    names = [kinds[kind] for kind in needed]
    return Ways(verdict, names, styles, without[missed], kinds[missed], fair, contest.table)


def _quoted(names: Sequence[str], joint: str = "and") -> str:
    return listing((f"“{name}”" for name in names), joint)


def ways_sentence(ways: Ways) -> str:
    needed, wins = _quoted(ways.needed), f"{with_range(ways.least)}; a fair share is {hundredths(ways.fair)}"
    if ways.verdict == "several" and ways.needed:
        return f"There are several ways to win: by {_quoted(ways.styles, 'or')}. All of them need {needed}."
    if ways.verdict == "several":
        return f"There are several ways to win. A seat misses “{ways.missed}” most, and without it still wins {wins}."
    found = f"We found only one way to win, and it needs {needed}."
    lead = found if ways.verdict == "one" else "We can't tell if there is more than one way to win."
    return f"{lead} Without “{ways.missed}”, a seat wins {wins}."
