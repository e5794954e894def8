"""The hunt for the best answer to a table of bots: among learned policies, tricks, pairings and the plain bots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from balance.learning.bots import LearnedBot, Sentences
from balance.learning.budget import Budget
from balance.learning.matches import CHOOSING, Outcome, affordable, cost_of, play_matches, seated, table_of
from balance.learning.solving.pairings import find_pairings
from balance.learning.solving.prove import prove
from balance.learning.surveying import aim_of, survey_of
from balance.learning.training import train
from balance.learning.tricks import TrickSearch, to_stall, with_verdict
from balance.runs.spec import FRESH, Run
from balance.stats.verdicts import STALL_RATE
from sims.engine.kernel.learning.records import TO_SCORE
from sims.engine.runtime.bots import Bot, register, registered, simulations_of
from sims.errors import BalanceError

TRAINING, TRICKS, PAIRING, CHOOSING_PART, MEASURING, PROVING = 0.6, 0.17, 0.04, 0.06, 0.1, 0.03  # parts of the effort
GAMES_TO_LEARN_FROM = 3000  # a table too slow for so many is stood in for by a quicker one
SURE_ENOUGH, SURE_PROVING = 0.97, 0.4  # a trick that wins so often is worth this part of the effort to prove


@dataclass(frozen=True)
class Answer:
    """A bot in one seat, with its record on fresh games."""

    bot: Bot | str
    record: Outcome
    rules: tuple[str, ...] = ()  # if it is a trick
    proved: float | None = None  # the least share that it gets against every reply, where all were tried


@dataclass(frozen=True)
class Hunt:
    """What was found for one seat, which counts from 0."""

    run: Run
    seat: int
    usual: Outcome
    best: Answer
    trick: Answer | None
    stall: Answer | None  # a trick under which many more games don't end
    games: int  # played in the whole search, for all the seats

    @property
    def strategy(self) -> Sentences:
        trick = self.trick or Answer("random", self.usual)
        return with_verdict(trick.rules, trick.record, self.best.record, self.usual, "at this table")


def _quicker(name: str) -> str:
    bot = registered(name)
    if isinstance(bot, LearnedBot):
        brains = {players: brain.hasty(min(brain.evaluations // 5, 100)) for players, brain in bot.brains.items()}
        return register(replace(bot, brains=brains, simulations=0).named(str(bot)))
    return f"mcts:{max(simulations_of(name) // 4, 4)}" if simulations_of(name) else name


def stand_in(run: Run, seconds: float, budget: Budget) -> Run:
    """The run's table, or a quicker one of the same sort if `seconds` would buy too few of its games."""
    table = replace(run, bots=run.seated(budget.workers))
    while cost_of(table, budget) * GAMES_TO_LEARN_FROM > seconds:
        quicker = replace(table, bots=tuple(map(_quicker, table.bots)))
        if quicker.bots == table.bots:
            break
        table = quicker
    return table


def _learned_answers(run: Run, seats: Sequence[int], budget: Budget) -> tuple[list[Bot], int]:
    """Bots that were trained to beat the table, the likeliest first; and the games that took."""
    own = registered(run.seated(budget.workers)[0])
    known = own.brains.get(run.players) if isinstance(own, LearnedBot) else None
    survey = survey_of(table_of(run, "random"), budget.workers, 100, 20)
    bots, games = list[Bot](), 0
    if survey.allows_lookahead:  # looking ahead beats most tables outright
        *_, (brain, games) = train(run, budget.part(0.5), known if known and known.by_value else None)
        bots, budget = [LearnedBot.of(run.game, {run.players: brain}, "answer")], budget.part(0.5)
    table, start = stand_in(run, budget.seconds / 2, budget), known if known and not known.by_value else None
    *_, (brain, played) = train(table, budget, start, sum(1 << seat for seat in seats))
    bots += [LearnedBot.of(run.game, {run.players: replace(brain, sharpness=20.0)}, "answer")]
    return bots, games + played


def _best_of(run: Run, seat: int, bots: Sequence[Bot | str], budget: Budget) -> list[Bot | str]:
    """The bots from best to worst. Of two that do equally well, the earlier comes first."""
    cost = sum(cost_of(seated(run, bot, seat), budget) for bot in bots)
    records = play_matches(run, bots, [seat], affordable(budget.seconds, cost, 4000), CHOOSING + FRESH // 4, budget)
    budget.spend(budget.seconds)
    return [bots[place] for place in sorted(range(len(bots)), key=lambda place: -records[place].result.mean)]


def _rules_of(bot: Bot | str) -> tuple[str, ...]:
    return () if isinstance(bot, str | LearnedBot) else tuple(getattr(bot, "strategy", ()))


def _judged(run: Run, seat: int, bots: Sequence[Bot | str], stall: Bot | None, games: int, budget: Budget) -> Hunt:
    """Choose on some games, and measure on others."""
    usual = run.seated(budget.workers)[seat]
    ranked = _best_of(run, seat, [*bots, usual], budget.part(CHOOSING_PART))
    trick = next(filter(_rules_of, ranked), None)
    finalists = list(dict.fromkeys(filter(None, [ranked[0], usual, trick, stall])))
    cost = sum(cost_of(seated(run, bot, seat), budget) for bot in finalists)
    count = (
        run.games
        if run.games > 1
        else max(affordable(budget.seconds * MEASURING, cost), min(200, int(budget.seconds * 15)))
    )
    records = dict(zip(finalists, play_matches(run, finalists, [seat], count, FRESH, budget), strict=True))
    budget.spend(budget.seconds * MEASURING)
    answers = {bot: Answer(bot, record, _rules_of(bot)) for bot, record in records.items()}
    if trick and aim_of(run) != TO_SCORE and records[trick].share.high >= 1 / run.players:
        work = budget.seconds * (SURE_PROVING if records[trick].share.estimate >= SURE_ENOUGH else PROVING)
        answers[trick] = replace(answers[trick], proved=prove(run, seat, trick, max(work, 0.2)))
    stalls = stall and records[stall].stalls.low > max(2 * records[usual].stalls.high, STALL_RATE)
    return Hunt(
        run,
        seat,
        records[usual],
        answers[ranked[0]],
        answers[trick] if trick else None,
        answers[stall] if stall and stalls else None,
        games,
    )


def hunt(run: Run, budget: Budget, known: Sequence[Bot | str] = ()) -> list[Hunt]:
    """For each seat of the run's table. `known` are bots to try as well. Above 1, `run.games` is the fresh games."""
    if not run.game.has_decisions:
        raise BalanceError(f"{run.game.name} has no decisions, so there is nothing to exploit.")
    seats = range(run.players)
    learned, games = _learned_answers(run, seats, budget.part(TRAINING))
    teacher = _quicker(register(learned[0]))
    groups = [[seat] for seat in seats] if run.players <= 2 else [list(seats)]
    found: dict[int, tuple[list[Bot | str], Bot | None]] = {}
    for group in groups:
        part = budget.part(TRICKS / len(groups))
        search = TrickSearch(stand_in(run, part.seconds / 5, budget), group, teacher, part)
        trick, stall = search.best(0.75), search.best(0.25, to_stall)
        games += search.games
        for seat in group:
            pairings = find_pairings(run, seat, budget.seconds * PAIRING / run.players)
            plain = [name for name in run.game.bots if name != run.bots[seat]]
            bots: list[Bot | str] = [*pairings, *([search.bot(trick)] if trick else []), *known, *learned, *plain]
            found[seat] = bots, search.bot(stall) if stall else None
    budget.spend(budget.seconds * (PAIRING + PROVING))
    return [_judged(run, seat, *found[seat], games, budget.part(1 / run.players)) for seat in seats]
