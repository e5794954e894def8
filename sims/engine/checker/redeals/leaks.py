"""Finds a re-deal that leaves a secret in place.

The re-deal itself says what is secret, by changing it. Where it skips that, the seat may have been shown the secret,
so a skip is reported only if nothing that happened could have shown it.
"""

import contextlib
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal

from sims.engine.checker.redeals.parts import Key, Parts, differing, parts_of
from sims.engine.checker.redeals.samples import Line, Moment, Sample, Samples, parts_at
from sims.engine.diagnostics.problems import Problem
from sims.engine.runtime.position import Position
from sims.errors import GameError

TRIES = 12  # a secret with two values comes out the same in all of them once in 4,096 times
FEW_GAMES, MANY_GAMES, MOST_GAMES = 3, 12, 24
MOST_LINES = 2000
NEARBY = 12  # moments before and after a skip
_SHOWN = re.compile(r"(?i)reveal|show|peek|seen|know|face.?up|public|visible|expos|look|(?<![a-z])open(?!ing)")
_HELD = re.compile(r"(^|[_.])(hand|rack)$")
_NAMED_SECRET = re.compile(r"(^|[_.])(secrets?$|(secret|hidden)_(?!count|size|total))")


class _Secret:
    """A field that the re-deal changes, and the lines that do it."""

    def __init__(self, samples: Samples, name: str) -> None:
        self.samples, self.name, self.writers = samples, name, set[Line]()
        changing = {each.moment.made: each for each in samples.all if self.own(each.changed)}
        for sample in list(changing.values())[:4] * 3:
            self._find_writers(sample)

    def own(self, keys: Any) -> set[Key]:
        return {key for key in keys if key.field == self.name}

    def _find_writers(self, sample: Sample) -> None:
        steps: list[tuple[Line, Parts]] = []

        def visit(line: Line, state: Any) -> None:
            if len(steps) < MOST_LINES:
                steps.append((line, parts_of(state, self.name)))

        self.samples.traced(sample.moment.position, sample.seat, visit)
        self.writers |= {line for (line, before), (_, after) in itertools.pairwise(steps) if before != after}

    def path(self, position: Position, seat: int) -> list[Line]:
        lines: list[Line] = []
        with contextlib.suppress(GameError):  # the engine never re-deals for a seat that isn't to move
            self.samples.traced(position, seat, lambda line, state: lines.append(line))
        return lines

    def is_hidden(self, position: Position, seat: int) -> bool:
        return not self.writers.isdisjoint(self.path(position, seat))

    def others(self, moment: Moment, seat: int) -> Iterator[tuple[Position, set[Key]]]:
        """Positions that `seat` can't tell from this one, with the parts that differ."""
        with contextlib.suppress(GameError):
            for _ in range(TRIES):
                other = self.samples.redealt(moment.position, seat)
                yield other, differing(moment.parts, parts_at(other))

    def nearest_hidden(self, sample: Sample, way: Literal["before", "after"]) -> Moment | None:
        moment: Moment | None = sample.moment
        for _ in range(NEARBY):
            moment = moment and (moment.after if way == "after" else moment.before)
            if moment is None or self.is_hidden(moment.position, sample.seat):
                return moment
        return None


def _played_on(position: Position, moves: list[tuple[int, int]]) -> Position | None:
    with contextlib.suppress(GameError):
        for seat, move in moves:
            if position.mover != seat or move not in position.moves:
                return None
            position = position.after(move)
        return position
    return None


def _is_hidden_later(secret: _Secret, skips: list[Sample]) -> bool:
    """Whether the very same secret is hidden from the seat afterwards. A seat that was shown it would remember."""
    same = []
    for sample in skips:
        if later := secret.nearest_hidden(sample, "after"):
            keys = secret.own(key for _, changed in secret.others(later, sample.seat) for key in changed)
            same += [keys.isdisjoint(differing(sample.moment.parts, later.parts))] if keys else []
    return len(same) >= min(MANY_GAMES, len(skips)) and all(same)


def _was_never_shown(secret: _Secret, skips: list[Sample]) -> bool:
    """Whether the moves after which the skips begin carry the secret on, and let nothing of it out."""
    carried = 0
    for sample in skips:
        last = secret.nearest_hidden(sample, "before")
        if not (last and last.after):
            continue
        if last.moves == [(sample.seat, last.moves[0][1])]:
            instead = [_played_on(last.position, [(sample.seat, move)]) for move in last.position.moves[:TRIES]]
            if any(each and each.mover >= 0 and secret.is_hidden(each, sample.seat) for each in instead):
                return False  # the seat chose to look
        others = list(secret.others(last, sample.seat))
        hidden = {key for _, changed in others for key in changed}
        outcomes = filter(None, (_played_on(other, last.moves) for other, _ in others))
        touched = {key for each in outcomes for key in differing(last.after.parts, parts_at(each))}
        if touched - hidden:
            return False
        carried += any(not sample.moment.parts[key].is_blank for key in secret.own(touched))
    return carried >= FEW_GAMES


def _text(samples: Samples, line: Line) -> str:
    return samples.game.source.code[line[0]].split("\n")[line[1] - 1].strip()


def _leak(sample: Sample, samples: Samples, what: str, advice: str, line: Line | None = None) -> Problem:
    message = (
        f"redeal() leaves a secret in place: {what}. So search sees it, and a fair game can look unfair. Deal it "
        f"afresh whenever the seat can't see it. {advice}"
    )
    place = samples.game.source.place(*line) if line else samples.game.place_of("redeal")
    where = f"{samples.trial.name(sample.moment.game)}, before move {sample.moment.made + 1}"
    return Problem("redeal leaves a secret", place, message, False, where)


def _skipped(secret: _Secret) -> Problem | None:
    samples = secret.samples
    groups: dict[tuple[int, frozenset[Line]], dict[int, Sample]] = defaultdict(dict)
    for sample in samples.all:
        if not secret.own(sample.changed):
            lines = frozenset(secret.path(sample.moment.position, sample.seat))
            if lines and secret.writers.isdisjoint(lines):
                groups[sample.seat, lines].setdefault(sample.moment.game, sample)
    for (seat, lines), by_game in groups.items():
        skips = list(by_game.values())[:MOST_GAMES]
        exits = [line for line in sorted(lines) if re.search(r"\b(return|continue)\s*(#|$)", _text(samples, line))]
        tests = [line for line in lines if re.match(r"(el)?if\b", _text(samples, line))]
        if len(skips) < FEW_GAMES or any(secret.own(keys) for _, keys in secret.others(skips[0].moment, seat)):
            continue
        if any(_SHOWN.search(_text(samples, line)) for line in [*exits, *tests]):
            continue
        if (len(skips) >= MANY_GAMES and _is_hidden_later(secret, skips)) or _was_never_shown(secret, skips):
            what = f"it hides state.{secret.name} in some phases, but not here, with seat {seat + 1} to move"
            advice = "If the seat has been shown it by then, write `# shown` on the line that skips it."
            return _leak(skips[0], samples, what, advice, exits[0] if exits else None)
    return None


def _never_hidden(samples: Samples, name: str) -> Problem | None:
    """A rival's share that one seat always sees, though another seat doesn't see that of the rival in its place."""
    players, by_seat = samples.trial.players, defaultdict[int, list[Sample]](list)
    for sample in samples.all:
        by_seat[sample.seat].append(sample)
    hidden = {(each.seat, key.seat) for each in samples.all for key in each.changed if key.field == name}
    steps = {(owner - seat) % players for seat, owner in hidden if owner is not None and owner != seat}
    for seat, own in by_seat.items():
        for owner in sorted((seat + step) % players for step in steps):
            held = {each.moment.parts.get(Key(name, owner)) for each in own}
            if (seat, owner) not in hidden and len(held) > 1 and len(own) >= MANY_GAMES:
                what = f"seat {seat + 1} always sees state.{name} of seat {owner + 1}, unlike other seats in its place"
                return _leak(own[0], samples, what, "If the seats do differ in this, name their ROLES.")
    return None


def leaks(samples: Samples) -> Iterator[Problem]:
    forms = {key.field: part.form for sample in samples.all[-1:] for key, part in sample.moment.parts.items()}
    hooks = samples.game.hooks
    for name in samples.secret_fields:
        if forms.get(name) == "deck":  # it has no order, and its cards are just those that are nowhere else
            continue
        secret = _Secret(samples, name)
        problem = _skipped(secret) if secret.writers else None
        if problem := problem or (None if hooks.keys() & {"role", "team"} else _never_hidden(samples, name)):
            yield problem
            return
    for name in samples.varying_fields if samples.secret_fields and samples.trial.players > 1 else ():
        is_held = _HELD.search(name) and (forms.get(name) != "value" or Key(name, 0) in samples.all[0].redealt)
        is_secret = _NAMED_SECRET.search(name) and "simultaneous" not in hooks  # the engine hides a blind choice
        if name not in samples.secret_fields and (is_held or is_secret):
            advice = "If it lies open, give it a name that doesn't sound secret."
            yield _leak(samples.all[0], samples, f"it never changes state.{name}", advice)
