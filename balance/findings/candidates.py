"""The changes that are worth trying, and their rulebook sentences."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from balance.experiments.grid import whole_range
from balance.experiments.sensitivity import under
from balance.findings.difficulty import goal_of
from balance.findings.exploits import Exploits, Strategy, exploits_in
from balance.findings.moves import Worth, worth_of
from balance.findings.runner import Runner
from balance.findings.survey import Survey, survey
from balance.runs.rules import find_parameter
from balance.stats.intervals import TOLERANCE
from balance.text.wording import capital, written
from sims.engine.contract.game import Game
from sims.errors import listing, players_text

Changes = dict[str, Any]
MOST_CANDIDATES = 20


@dataclass(frozen=True)
class Proposal:
    rules: Changes
    wording: str
    is_mend: bool = True
    catch: str = ""


def _sentence(game: Game, name: str, value: Any) -> str:
    parameter, seat = find_parameter(game, name)
    wording = parameter.wording.get(value, "") if isinstance(parameter.wording, Mapping) else parameter.wording
    text = wording or f"{parameter.doc.rstrip('.')}{f', for seat {seat}' if seat else ''}: {{value}}."
    # Not str.format, since a designer's sentence may have braces of its own.
    return text.replace("{value}", written(value)).replace("{seat}", str(seat or "1 and every other"))


def sentence_for(game: Game, changes: Mapping[str, Any]) -> str:
    sentences = []
    for name, value in changes.items():
        if not isinstance(value, Mapping):
            sentences.append(_sentence(game, name, value))
        elif len(value) > 1 and isinstance(find_parameter(game, name)[0].wording, str):
            sentence = _sentence(game, name, listing(map(written, value.values()), "or")).rstrip(".")
            sentences.append(f"{sentence}, for {listing(value, 'or')} players.")
        else:
            each = [(players, _sentence(game, name, own)) for players, own in value.items()]
            sentences += [f"With {players_text(players)}: {capital(sentence)}" for players, sentence in each]
    return " ".join(sentences)


def _candidates(runner: Runner, found: Survey) -> Iterator[Changes]:
    """One rule at a time: the variants, and the printed rules with plausible values."""
    weakest = min(found.cell_of(found.sides.worst).seats.sides, key=lambda side: side.share.estimate)
    for rule in runner.game.parameters.values():
        if rule.origin == "variant" and rule.per_seat:
            name, counts = f"{rule.name}_{weakest.who}", [n for n in runner.counts if n >= weakest.measure.seat]
            runs = [runner.run(0.004, players) for players in counts]
            best = [
                runner.best_value(run, name, whole_range(rule, 51), weakest.measure.name, 1 / run.players)
                for run in runs
            ]
            yield {name: dict(zip(counts, best, strict=True))}
        elif rule.origin == "variant" or (rule.origin == "printed" and rule.plausible and not rule.cell):
            values = rule.alternatives(runner.main) if rule.plausible else whole_range(rule, 5)
            yield from ({rule.name: v} for v in values if v != runner.plan.rules.value(rule.name, runner.main))


def _levelling(runner: Runner) -> Iterator[Changes]:
    goal, runs = goal_of(runner), [runner.run(0.004, players) for players in runner.counts]
    results = [runner.measure(run, goal) for run in runs]
    model = next((each for each in results if TOLERANCE < each.value < 1 - TOLERANCE), results[0])
    rules = [rule for rule in runner.game.parameters.values() if rule.origin == "printed"]
    for rule in sorted(rules, key=lambda rule: -len(set(map(rule.default_for, runner.counts))))[:1]:
        values = whole_range(rule)
        yield {
            rule.name: {
                run.players: runner.best_value(run, rule.name, values, goal, model.value)
                for run in runs
                if run is not model.run
            }
        }


def proposals(
    runner: Runner,
    found: Survey,
    exploits: Exploits,
    strategies: Sequence[Strategy],
    cards: Sequence[Worth],
    usual: float,
) -> list[Proposal]:
    def badness(trial: Survey, now: Exploits) -> float:
        edges = [(side.edge.estimate + side.edge.low) / 2 for side in trial.sides.sides if side.share.games]
        return max(edges, default=1.0) + 2 * TOLERANCE * len(now.sure) + len(now.worse_than(exploits))

    best: Changes = {} if runner.is_contest else next(_levelling(runner), {})
    options, least = list(_candidates(runner, found))[:MOST_CANDIDATES] if runner.is_contest else [], 0.0
    for changes in options:
        if trial := survey(runner, 0.2 / len(options), changes):
            gain = badness(trial, exploits_in(runner, trial, strategies, 0.002)) - badness(found, exploits)
            best, least = (changes, gain) if gain < least else (best, least)
    for card in cards:
        edits = [(edit, run) for edit in card_candidates(runner, card.name) if (run := under(runner.run(0.002), edit))]
        edits.sort(key=lambda each: abs(runner.evaluate(worth_of(runner, each[1], card.kind)).value - usual))
        best = best | (edits[0][0] if edits else {})
    return [Proposal(best, sentence_for(runner.game, best))] if best else []


def card_candidates(runner: Runner, card: str) -> list[Changes]:
    """Each number on a card, moved toward what the other cards have."""
    cells = [each for each in runner.game.parameters.values() if each.cell and not each.choices]
    changes = []
    for own in (each for each in cells if each.cell and each.name == f"{each.cell[0]}.{card}.{each.cell[1]}"):
        column = [
            each for each in cells if each is not own and each.cell and own.cell and each.cell[:2] == own.cell[:2]
        ]
        others = [runner.plan.rules.value(each.name, runner.main) for each in column]
        now = runner.plan.rules.value(own.name, runner.main)
        ends = [min(others), statistics.median(others), max(others)] if others else []
        values = dict.fromkeys(own.nearest_number(value) for end in ends for value in (end, (end + now) / 2))
        changes += [{own.name: value} for value in values if value != now]
    return changes[:MOST_CANDIDATES]
