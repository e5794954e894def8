"""What the questions that look inside games share, and the one about how games unfold."""

import math
from dataclasses import dataclass, replace

from balance.experiments.cards.deck import has_cards
from balance.experiments.sensitivity import other_guesses
from balance.experiments.turns.arc import FEWEST_GAMES
from balance.experiments.turns.tracing import seconds_in_steps
from balance.experiments.turns.unfolding import Unfolding, tracer_for, unfolding_of
from balance.findings.finding import Finding
from balance.findings.formula import Formula
from balance.findings.runner import Runner
from balance.runs.spec import Run
from balance.stats.intervals import Interval

BESIDE_CARDS = 0.4  # of the effort for looking inside games; all of it in a game without cards
FRAME = 0.1  # of that, for the games whose decisions are drawn
GAMES_NEEDED, MOST_GAMES, MOST_ROWS = 4000, 1000, 60_000
FEWEST_ALLOWED = 1000  # a caller who allows fewer games wants a shorter report than this


@dataclass(frozen=True)
class Course:
    unfolding: Unfolding
    findings: dict[str, Finding]  # by topic


def inside_table(runner: Runner, a_game: float) -> Run:
    """The bots that were asked for; or else the strongest whose games cost at most `a_game` seconds."""
    levels, players = runner.levels, runner.main
    able = [levels.given] if len(levels.given) == 1 else levels.judges(players)
    cheap = [bots for bots in able if runner.cost(players, bots) <= a_game]
    level = cheap[-1] if cheap else min(able, key=lambda bots: runner.cost(players, bots))
    return replace(runner.bases[players], bots=level * players)


def found_inside(runner: Runner, topic: str, run: Run, interval: Interval, is_share: bool = True) -> Finding:
    """A number that no run's columns hold, so that it isn't asked again under each guess."""
    formula = Formula.of(run, "finished" if is_share else "length")
    unasked = list(other_guesses(runner.plan.rules, run.players))
    return Finding(formula, interval, topic, (-math.inf, math.inf), unasked=unasked)


def course(runner: Runner) -> Course | None:
    """None without rivals, or if the games are too slow."""
    seconds = runner.effort.looking * (BESIDE_CARDS if has_cards(runner.game) else 1)
    if not (seconds and runner.is_contest) or (runner.plan.games or math.inf) < FEWEST_ALLOWED:
        return None
    run = inside_table(runner, seconds / GAMES_NEEDED)
    affordable = seconds / seconds_in_steps(run)
    if affordable < GAMES_NEEDED / 8:
        return None
    tracer = tracer_for(run, runner.workers)
    games = int(max(min(affordable * FRAME, MOST_GAMES, MOST_ROWS / tracer.usual_length), FEWEST_GAMES))
    found = unfolding_of(tracer.but(run=replace(run, games=games)), seconds * (1 - FRAME), False)
    arc, causes, ways = found.arc, found.causes, found.ways
    numbers = {
        "decided_by": causes and (run, causes.largest),
        "ways_to_win": ways and (ways.table, ways.least),
        "settled_by_chance": arc and arc.settled and (run, arc.settled),
        "runaway_leader": arc and arc.runs_away and arc.growth and (run, arc.growth),
        "forced_turns": arc and arc.is_often_forced and runner.game.has_decisions and (run, arc.forced),
    }
    findings = {
        topic: found_inside(runner, topic, *number, is_share=topic != "runaway_leader")
        for topic, number in numbers.items()
        if number
    }
    return Course(found, findings)
