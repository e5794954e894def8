"""A mend in a designer's words: the sentences for the rulebook, and the catch."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from balance.experiments.mending.case import Case
from balance.experiments.mending.levels import LEARNED
from balance.experiments.mending.proof import Proof
from balance.experiments.mending.sittings import Check
from balance.experiments.mending.tricks import Trial
from balance.runs.rules import find_parameter
from balance.stats.measures import UNFINISHED, Measure
from balance.text.wording import capital, hundredths, measure_name, number, sentences, written
from sims.engine.contract.game import Game
from sims.errors import listing, players_text

NO_CHANGE = "Change nothing."
HALF_TRAINED = "No stronger bot was trained in time to confirm it."
NOT_HUNTED = "It holds as far as it was tested, but there was no time to hunt for new tricks."


def _sentence(game: Game, name: str, value: Any) -> str:
    parameter, seat = find_parameter(game, name)
    if isinstance(value, list | tuple):
        changed = {k: each for k, each in enumerate(value, 1) if each != parameter.default_for(len(value))}
        return " ".join(_sentence(game, f"{name}_{k}", each) for k, each in changed.items())
    wording = parameter.wording.get(value, "") if isinstance(parameter.wording, Mapping) else parameter.wording
    text = wording or f"{parameter.doc.rstrip('.')}{f', for seat {seat}' if seat else ''}: {{value}}."
    shown = ("yes" if value else "no") if isinstance(value, bool) else written(value)
    # Not str.format, since a designer's sentence may have braces of its own.
    return text.replace("{value}", shown).replace("{seat}", str(seat or "1 and every other"))


def _by_count(game: Game, name: str, values: Mapping[int, Any]) -> Iterator[tuple[str, str]]:
    """Each sentence, after the tables that it is limited to, if any."""
    parameter = find_parameter(game, name)[0]
    counts: dict[str, list[int]] = {}
    for players, value in values.items():
        counts.setdefault(_sentence(game, name, value), []).append(players)
    is_plain = all(isinstance(each, int | float) and not isinstance(each, bool) for each in values.values())
    if len(counts) > 1 and is_plain and isinstance(parameter.wording, str):
        numbers, tables = listing(map(written, values.values()), "or"), f"for {listing(values, 'or')} players"
        if re.search(r"[,:;]|\. ", parameter.wording.partition("{value}")[2]):  # its end is too far from the numbers
            yield "", _sentence(game, name, f"{numbers} ({tables})")
        else:
            yield "", f"{_sentence(game, name, numbers).rstrip('.')}, {tables}."
        return
    for sentence, those in counts.items():
        table = players_text(those[0]) if len(those) == 1 else f"{listing(those, 'or')} players"
        yield "" if len(those) == len(game.players) else table, sentence


def sentence_for(game: Game, changes: Mapping[str, Any]) -> str:
    """`changes` are as `rules=` takes them. Those for some tables come last, or they would seem to limit the rest."""
    parts = (
        _by_count(game, name, value) if isinstance(value, Mapping) else [("", _sentence(game, name, value))]
        for name, value in changes.items()
    )
    by_table: dict[str, list[str]] = {"": []}
    for table, text in (each for part in parts for each in part if each[1]):
        by_table.setdefault(table, []).append(capital(text) if table else text)
    return sentences(*(sentences(table and f"With {table}:", *texts) for table, texts in by_table.items()))


def _where(case: Case, players: int, check: Check | None = None) -> str:
    table = case.tables[players]
    count = f"with {players_text(players)}" if len(case.plan.game.players) > 1 else ""
    if check is None or not table.run.game.has_decisions or len(check.level) > 1:
        return count
    who = "our strongest" if check.level == LEARNED else "beginners" if check.level == ("mcts:10",) else "good players"
    return f"{count}, among {who}" if count else f"among {who}"


def _said(where: str, fact: str) -> str:
    return f"{capital(where)}, {fact}." if where else f"{capital(fact)}."


def _exploit(trial: Trial) -> str:
    seat = f"seat {trial.seat + 1}"
    if trial.pays == "stalls":
        return f"{seat} can stall {hundredths(trial.tally.interval(UNFINISHED).estimate)} games in 100"
    if trial.pays == "forces":
        return f"a simple trick lets {seat} force {'a tie' if trial.draws else 'a win'}"
    gains = "gains" if trial.gain.low > 0 else "may gain"
    return f"from {seat}, a simple trick {gains} {hundredths(trial.gain.estimate)} games in 100"


def _miss(case: Case, check: Check) -> str:
    aim, value = check.aim, check.seen.estimate
    if aim.topic == "stalls" or math.isnan(value):
        return f"{hundredths(value)} games in 100 never end" if value > 0 else "no game ends"
    if aim.topic == "drags":
        return f"a game takes {number(value, 0)} {case.plan.game.length_unit} if all use one trick"
    if aim.topic == "length":
        return f"the game lasts {number(value)} {case.plan.game.length_unit}, not {number(aim.before)}"
    if aim.topic == "ties":
        return f"{hundredths(value)} games in 100 are tied"
    if aim.topic == "skill":
        return f"skill counts for only {number(100 * max(value, 0) / aim.before, 0)}% of what it did"
    shown = hundredths if aim.is_share else number
    if not case.target:
        seat = Measure.of(aim.measure).seat
        who = f"seat {seat}" if seat else aim.measure.removeprefix("win_")
        return f"{who} wins {shown(value)} games in 100; a fair share is {shown(aim.centre)}"
    wanted = aim.centre if aim.slack else min(max(value, aim.low), aim.high)
    if case.is_levelling:
        result = f"succeeds in {shown(value)} games in 100" if aim.is_share else f"averages {shown(value)}"
        return f"the table {result}, against {shown(wanted)} with {players_text(case.standard.run.players)}"
    what = measure_name(aim.measure)
    return f"{what} comes to {shown(value)}{' in 100' * aim.is_share}, not {shown(wanted)}"


def catch_of(case: Case, proof: Proof) -> str:
    """The gravest one or two things that keep a mend from being earned."""
    checks = proof.telling
    missed = sorted((each for each in checks if each.is_missed), key=lambda c: -c.aim.miss(c.seen.estimate))
    topics = dict.fromkeys(each.aim.topic for each in missed)
    gravest = sorted(proof.exploits, key=lambda each: (each[1].pays == "gain", -each[1].gain.estimate))
    faults = [_said(_where(case, players), _exploit(trial)) for players, trial in gravest[:1]]
    for check in (next(each for each in missed if each.aim.topic == topic) for topic in topics):
        where = _where(case, check.players, None if check.aim.topic in ("skill", "drags") else check)
        faults.append(_said(where, _miss(case, check)))
    doubts = [each for each in checks if not each.is_earned]
    if not (doubts or faults or proof.is_mended):
        return HALF_TRAINED if proof.half_trained else NOT_HUNTED
    if doubts and not faults:
        check = max(doubts, key=lambda each: each.aim.most_miss(each.seen))
        is_vague = check.seen.high - check.seen.low > check.aim.unit / 2
        doubt = "Too few games were played to be sure." if is_vague else "That is just at the limit."
        return f"{_said(_where(case, check.players, check), _miss(case, check))} {doubt}"
    return " ".join(faults[:2] if len(" ".join(faults[:2]).split()) <= 30 else faults[:1])
