"""Exploits and stalls: what a game's own bots can force, and games that don't end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from balance.experiments.tournament import seated
from balance.findings.finding import Claim
from balance.findings.quantities import SHARED, Quantity
from balance.findings.study import Study, even
from balance.runs.spec import Run
from balance.stats.intervals import TOLERANCE
from balance.stats.measures import UNFINISHED
from balance.text.wording import mid_sentence
from sims.errors import players_text

FORCED, SURELY_FORCED = 0.97, 0.85  # an estimate, and the low end of its interval
STALL_RATE = 0.005
DRAG = 2  # times as long
_FEWEST_A_SEAT = 40
_GRAVITY = ("wins", "draws", "stalls", "beats", "drags")


@dataclass(frozen=True)
class Trick:
    kind: str
    bot: str  # empty where ordinary play does it
    clause: str
    quantity: Quantity
    claim: Claim
    size: float
    is_sure: bool  # or else the games were too few to rule it out

    @property
    def name(self) -> tuple[str, str]:
        return self.kind, self.bot

    @property
    def players(self) -> int:
        return self.quantity.terms[0].run.players

    def is_worse_than(self, other: "Trick") -> bool:
        return _GRAVITY.index(self.kind) < _GRAVITY.index(other.kind)


def own_bots(study: Study) -> list[str]:
    return [name for name in study.game.bots if name != "heuristic"]


def about_bot(study: Study, bot: str) -> str:
    """The first paragraph of an own bot's docstring, as a sentence about the strategy."""
    doc = " ".join(((bot and study.game.bots[bot].__doc__) or "").split("\n\n")[0].split())
    return doc and f"The {bot} strategy: {mid_sentence(doc)}"


def best_bot(study: Study, players: int | None = None) -> str:
    """The strongest level that plays at a player count."""
    levels = [bots for bots in study.levels if len(bots) == 1 and study.plays(bots, players or study.main)]
    return next(bots[0] for bots in reversed(levels) if bots[0] not in own_bots(study))


def strongest_tables(study: Study, tables: Sequence[Run]) -> list[Run]:
    return [run for run in tables if set(run.bots) == {best_bot(study, run.players)}]


def challenges(study: Study, table: Run, bot: str, part: float) -> tuple[list[Run], Run]:
    """`bot` in each seat against the bots of `table`, and a whole table of it; all under `table`'s rules."""
    players, opponent = table.players, table.bots[0]
    games = max(study.run(part * 0.7, players, (bot, *table.bots[1:])).games, _FEWEST_A_SEAT * players)
    alike = replace(table, bots=(bot,) * players, games=study.run(part * 0.3, players, (bot,)).games)
    return seated(table, bot, opponent, games), alike


def _stall(study: Study, run: Run, bot: str) -> Iterator[Trick]:
    quantity = Quantity.of(run, UNFINISHED)
    if (rate := study.measure(quantity)).estimate > STALL_RATE:
        clause = f"the game can stall: {study.figures(quantity, 'games in 100')} don't finish {study.among(run)}"
        yield Trick("stalls", bot, clause, quantity, (STALL_RATE, 1), rate.low, rate.low > STALL_RATE)


def _forced(study: Study, seats: Sequence[Run], bot: str, against: str) -> Iterator[Trick]:
    for seat, run in enumerate(seats, 1):
        for kind, measure, verb in (("wins", f"win_{seat}", "wins"), ("draws", SHARED, "forces a draw in")):
            quantity = Quantity.of(run, measure)
            share = study.measure(quantity)
            by_luck = Quantity.of(replace(run, bots=("random",) * run.players), measure)  # then it is no bot's doing
            if share.games and share.high >= FORCED and study.measure(by_luck).estimate < FORCED:
                figures = study.figures(quantity, "games in 100")
                clause = f"the {bot} strategy {verb} {figures} from seat {seat} {against}"
                sure = share.estimate >= FORCED and share.low > SURELY_FORCED
                yield Trick(kind, bot, clause, quantity, (SURELY_FORCED, 1), share.low, sure)


def _by_bot(study: Study, table: Run, bot: str, part: float) -> Iterator[Trick]:
    seats, alike = challenges(study, table, bot, part)
    fair = study.tallies([table, *seats, alike])[0].fair_share if study.is_contest else 1
    size = f" with {players_text(table.players)}" * (len(study.game.players) > 1)
    against = f"against {table.bots[0]} bots{size}"
    if study.is_contest and table.bots[0] != "random":  # beating random play is skill, and no trick
        forced = list(_forced(study, seats, bot, against))
        yield from forced
        overall = Quantity.by_seat(seats)
        share = study.measure(overall)
        if not any(trick.is_sure for trick in forced) and share.high > fair + TOLERANCE:
            figures = f"{study.figures(overall, 'games in 100')} {against}, where an even share is {even(fair)}"
            clause = f"the {bot} strategy pays: it wins {figures}"
            yield Trick("beats", bot, clause, overall, (fair, 1), share.low - fair, share.low > fair + TOLERANCE)
    yield from _stall(study, alike, bot)
    long, usual = Quantity.of(alike, "length"), study.measure(Quantity.of(table, "length"))
    if (length := study.measure(long)).high > DRAG * usual.low:
        figures = (
            f"{study.figures(long, study.game.length_unit)}{size}, where {table.bots[0]} bots take {usual.estimate:.0f}"
        )
        clause = f"a table of {bot} bots drags the game out to {figures}"
        claim, sure = (DRAG * usual.estimate, float("inf")), length.low > DRAG * usual.high
        yield Trick("drags", bot, clause, long, claim, length.low / max(usual.high, 1), sure)


def find_tricks(study: Study, tables: Sequence[Run], part: float) -> list[Trick]:
    """The worst case of each kind for each bot, the gravest first. Some may be no more than suspected."""
    strongest = strongest_tables(study, tables)
    ordinary = [run for run in tables if len(set(run.bots)) > 1 or run.bots[0] not in own_bots(study)]
    tricks = [trick for run in ordinary for trick in _stall(study, run, "")]
    for run in strongest:
        for bot in own_bots(study):
            tricks += _by_bot(study, run, bot, part / len(strongest) / len(own_bots(study)))
    worst: dict[tuple[str, str], Trick] = {}
    for trick in sorted(tricks, key=lambda trick: (_GRAVITY.index(trick.kind), not trick.is_sure, -trick.size)):
        worst.setdefault(trick.name, trick)
    return list(worst.values())
