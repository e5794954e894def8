"""The pieces that the sentences of studies and reports are made of."""

from balance.findings.finding import Estimate
from balance.findings.formula import Formula
from balance.findings.levels import RANDOM, Bots, Levels
from balance.runs.spec import Run
from balance.stats.measures import TIES, Measure
from balance.text.wording import (
    bots_text,
    hundredths,
    lineup,
    measure_name,
    mid_sentence,
    number,
    sentences,
    with_range,
)
from sims.errors import players_text

GAMES = "games in 100"


def figures(estimate: Estimate, unit: str = "") -> str:
    return with_range(estimate.interval, estimate.is_share, unit)


def rounded(estimate: Estimate) -> str:
    """For the first page, which has no intervals. A share is in 100."""
    return hundredths(estimate.value) if estimate.is_share else number(estimate.value, int(abs(estimate.value) < 10))


def at_table(run: Run) -> str:
    return f"with {players_text(run.players)}" if len(run.game.players) > 1 else ""


def among(run: Run) -> str:
    """Who played, for the end of a sentence."""
    if run.players == 1 and run.game.has_decisions:
        return f"for a lone {lineup(run.bots)} bot"
    who = run.game.has_decisions and f"between {bots_text(run.bots)}"
    return sentences(at_table(run), who) or f"with {players_text(run.players)}"


def level_name(run: Run) -> str:
    return lineup(run.bots) if run.game.has_decisions else ""


def plain_level(levels: Levels, players: int, bots: Bots) -> str:
    """A level of skill, for someone who has never heard of a bot."""
    trying, bots = levels.trying(players), bots if len(set(bots)) > 1 else bots[:1]
    bots = levels.stands_for.get(bots, bots)
    if bots not in trying:
        return (
            "random players"
            if bots == RANDOM
            else "the players that were asked for"
            if bots == levels.given
            else "weak players"
        )
    if bots == trying[-1]:
        return "our strongest players"
    return "beginners" if bots == trying[0] and (len(trying) > 2 or bots in levels.outclassed) else "good players"


def plainly_among(levels: Levels, run: Run) -> str:
    who = run.game.has_decisions and f"between {plain_level(levels, run.players, run.bots)}"
    return sentences(len(run.game.players) > 1 and f"at a table of {run.players}", who)


def _meaning(run: Run, name: str) -> str:
    """The first clause of what a game says of its own column."""
    doc = next((column.doc for column in run.game.columns if column.name == name), "")
    return mid_sentence(doc).partition(",")[0].rstrip(".")


def event_of(run: Run, measure: str | Measure) -> str:
    """What happened, where a game's own column says whether it did."""
    meaning = _meaning(run, measure if isinstance(measure, str) else measure.name)
    return meaning.removeprefix("whether ") if meaning.startswith("whether ") else ""


def name_of(run: Run, measure: str | Measure) -> str:
    """A game's own column is named by its meaning. A lone player has no seat to speak of."""
    name = measure if isinstance(measure, str) else measure.name
    if meaning := _meaning(run, name):
        return f"how often {event}" if (event := event_of(run, name)) else meaning
    return "the score" if name == "score" or (name, run.players) == ("score_1", 1) else measure_name(measure)


def plain_result(estimate: Estimate) -> str:
    """A clause that gives a measure and its value, with no name from the game's file."""
    return result_clause(estimate.run, estimate.formula.terms[0].measure, rounded(estimate), estimate.is_share)


def result_clause(run: Run, measure: Measure, value: str, is_share: bool) -> str:
    game = run.game
    if measure.name == "length":
        return f"a game takes {value} {game.length_unit}"
    if measure == TIES:
        return f"{value} {GAMES} are tied"
    name = _meaning(run, measure.name) or name_of(run, measure).replace("_", " ")
    if not is_share:
        return f"{name} is {value}"
    return f"{name.removeprefix('whether ')} in {value} {GAMES}"


def described(formula: Formula) -> str:
    first, last = formula.terms[0], formula.terms[-1]
    name, run = name_of(first.run, first.measure), first.run
    if run.players != last.run.players:
        return f"the change in {name} from {last.run.players} to {run.players} players"
    if len(formula.terms) > 1:
        return "the worth of that move" if last.run.banned else f"the win share of {lineup(run.bots[:1])}"
    return sentences(name, at_table(run), run.game.has_decisions and f"({bots_text(run.bots)})")
