"""The changes that are worth trying, and their rulebook sentences."""

import statistics
from collections.abc import Iterator, Mapping
from typing import Any

from balance.experiments.grid import whole_range
from balance.findings.study import Study
from balance.findings.survey import Side, Survey, worst_of
from balance.runs.rules import find_parameter
from balance.text.wording import capital, written
from sims.engine.contract.game import Game
from sims.engine.contract.parameters import Parameter
from sims.errors import listing, players_text

Changes = dict[str, Any]
MOST_CANDIDATES = 20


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


def _offered(study: Study) -> list[Parameter]:
    """The variants, and the printed rules with plausible values; or failing those, any printed rule."""
    rules = [each for each in study.game.parameters.values() if not each.cell]
    offered = [each for each in rules if each.origin == "variant" or (each.origin == "printed" and each.plausible)]
    return offered or [each for each in rules if each.origin == "printed"]


def _raced(study: Study, side: Side, parameter: Parameter, name: str) -> list[Any]:
    """The value that evens out one seat between the usual bots."""
    if parameter.low is None or not side.measure.startswith("win_") or not study.plays(study.usual, side.run.players):
        return []
    run = study.run(0.004, side.run.players, study.usual[:1])
    values = whole_range(parameter, 51 if run.games > 400 else 9)
    if parameter.plausible and not parameter.per_seat:  # beyond these, a game may turn fair only by turning to luck
        sensible: list[Any] = [*parameter.plausible, parameter.default_for(run.players)]
        values = [value for value in values if min(sensible) <= value <= max(sensible)]
    best = study.best_value(run, name, values, side.measure, side.fair)
    return [] if best is None else [best]


def _at_other_counts(study: Study, found: Survey, side: Side, parameter: Parameter, name: str) -> dict[int, Any]:
    """The values that even out the same seat wherever else it is unfair."""
    twins = {each.run.players: each for each in found.seats if each.measure == side.measure and each.is_unfair}
    return {
        players: value
        for players, twin in twins.items()
        if players != side.run.players
        for value in _raced(study, twin, parameter, name)
        if value != study.plan.rules.value(name, players)
    }


def _values(study: Study, found: Survey, parameter: Parameter) -> Iterator[Changes]:
    worst = worst_of(found.seats + found.roles)
    players, names, sides = worst.run.players, [parameter.name], [worst]
    if parameter.per_seat:  # a bonus may go to the weakest seat, or a burden to the strongest
        seats = sorted(next(c for c in found.cells if c.run is worst.run).seats, key=lambda side: side.share.estimate)
        sides = [seats[0], seats[-1]]
        names = [f"{parameter.name}_{side.measure.removeprefix('win_')}" for side in sides]
    is_open = parameter.origin == "variant" and not parameter.plausible
    follows = len({parameter.default_for(count) for count in study.counts}) > 1
    own_count = (parameter.per_seat or follows) and len(study.counts) > 1
    for name, side in zip(names, sides, strict=True):
        raced = _raced(study, side, parameter, name) if worst.is_unfair else []
        listed = whole_range(parameter, 5) if is_open else parameter.alternatives(players)
        listed = [] if parameter.per_seat and raced else listed
        for value in dict.fromkeys([*raced, *listed]):
            if value != study.plan.rules.value(name, players):
                others = _at_other_counts(study, found, side, parameter, name) if own_count and value in raced else {}
                yield {name: dict(sorted((others | {players: value}).items())) if own_count else value}


def candidates(study: Study, found: Survey) -> list[Changes]:
    """One rule at a time. Going back to the printed value of a rule that was changed is among them."""
    each = [list(_values(study, found, parameter)) for parameter in _offered(study)]
    for changes, parameter in zip(each, _offered(study), strict=True):
        printed = {players: parameter.default_for(players) for players in study.counts}
        if any(parameter.name in study.base(players).setting for players in study.counts):
            back = {parameter.name: printed if len(set(printed.values())) > 1 else printed[study.main]}
            changes[:] = [back, *(change for change in changes if change != back)]
    share = max(2, MOST_CANDIDATES // max(len(each), 1) + 2)
    return [change for changes in each for change in changes[:share]][: MOST_CANDIDATES + 4]


def card_candidates(study: Study, card: str) -> list[Changes]:
    """Each number on a card, moved toward what the other cards have."""
    cells = [each for each in study.game.parameters.values() if each.cell and not each.choices]
    changes = []
    for own in (each for each in cells if each.cell and each.name == f"{each.cell[0]}.{card}.{each.cell[1]}"):
        column = [
            each for each in cells if each is not own and each.cell and own.cell and each.cell[:2] == own.cell[:2]
        ]
        others = [study.plan.rules.value(each.name, study.main) for each in column]
        now = study.plan.rules.value(own.name, study.main)
        ends = [min(others), statistics.median(others), max(others)] if others else []
        values = dict.fromkeys(own.nearest_number(value) for end in ends for value in (end, (end + now) / 2))
        changes += [{own.name: value} for value in values if value != now]
    return changes[:MOST_CANDIDATES]
