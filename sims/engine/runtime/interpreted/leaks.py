"""Finds secrets that a re-deal can't reach, by seeing what changes in a script's locals when the secrets change."""

import traceback
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import CodeType
from typing import Any, NamedTuple

from sims.engine.contract.game import Game
from sims.engine.contract.secrecy.mixing import is_stuck
from sims.engine.pieces.options import parts_of
from sims.engine.runtime.interpreted.chance import Chance
from sims.engine.runtime.interpreted.history import Step
from sims.engine.runtime.interpreted.pilots import have_draws, random_steps
from sims.engine.runtime.interpreted.playing import ScriptPlay
from sims.engine.runtime.interpreted.redealing import changeable_in, mixed_at, redealt, view_of
from sims.engine.runtime.interpreted.variables import live_locals
from sims.engine.runtime.interpreted.watching import known_at

PILOT_GAMES, PILOT_STEPS, MOST_TRIALS = 6, 80, 150
TRIALS_A_LOCAL = 6  # at each question that it lives across, since a trial plays the game again for each seat
GUESSED_MOVES, FEWEST_FAULTS = 20, 4
Local = tuple[CodeType, str]


class Leak(NamedTuple):
    filename: str
    line: int
    message: str


def _frozen(value: Any, in_state: set[int]) -> Any:
    parts = parts_of(value)
    if id(value) in in_state or callable(value) or isinstance(value, Iterator):
        return None
    return repr(value) if parts is None else tuple(_frozen(part, in_state) for part in parts)


def _locals(step: Step) -> dict[Local, Any]:
    """What the script will read again, apart from its names for parts of the state."""
    play = step.live()
    if not isinstance(play, ScriptPlay) or play.question is None:
        return {}
    in_state = changeable_in(vars(play.state), {id(play.state), id(play.rules), id(play.rng)})
    return {
        (frame.f_code, name): _frozen(value, in_state) for frame in play.frames() for name, value in live_locals(frame)
    }


@dataclass
class _Held:
    value: Any
    blind: set[int]  # the seats that mustn't know it
    since: int


def _blind_to(step: Step, changed: dict[Local, Any], rng: Chance) -> dict[Local, set[int]]:
    """For each local that `step` set, the seats to whom it might as well have been another."""
    before, blind = step.before, {local: set[int]() for local in changed}
    assert before is not None and before.question is not None
    real = step.move
    for seat in range(step.rules.players):
        view = view_of(step, seat)
        for _ in range(3):
            guess = mixed_at(before, seat, rng)
            if guess.moves and (real in guess.places or before.question.secret):
                afresh = before.question.secret and (seat != before.seat or real not in guess.places)
                guess = guess.after(rng.choice(guess.moves) if afresh else real, step.counter)
                if view_of(guess, seat) == view:
                    for local, value in _locals(guess).items():
                        if local in changed and changed[local] != value:
                            blind[local].add(seat)
    # What no seat saw before is taken to be for the eyes of the first one who is asked about it.
    return {local: seats - {step.seat} if len(seats) == step.rules.players else seats for local, seats in blind.items()}


def _leak(step: Step, local: Local, what: str) -> Leak:
    play = step.live()
    assert isinstance(play, ScriptPlay)
    line = next(frame.f_lineno for frame in play.frames() if frame.f_code is local[0])
    advice = "Keep it in the State: as sims.Hidden or sims.Private if it is secret, or in a plain field if all see it."
    return Leak(local[0].co_filename, line, f"`{local[1]}` {what}, and search bots can see it there. {advice}")


class _Trials:
    def __init__(self) -> None:
        self.made, self.of = 0, Counter[tuple[Local, int]]()

    def allow(self, step: Step, changed: Iterable[Local]) -> bool:
        play = step.live()
        line = [frame.f_lineno for frame in play.frames()][-1] if isinstance(play, ScriptPlay) else 0
        keys = [(local, line) for local in changed]
        if self.made >= MOST_TRIALS or all(self.of[key] >= TRIALS_A_LOCAL for key in keys):
            return False
        self.made += 1
        self.of.update(keys)
        return True


def _secret_locals(steps: list[Step], trials: _Trials) -> Iterator[tuple[Local, Leak]]:
    held: dict[Local, _Held] = {}
    earlier, rng = _locals(steps[0]), Chance(len(steps))
    for number, step in enumerate(steps[1:], 1):
        now = _locals(step)
        changed = {local: value for local, value in now.items() if value is not None and earlier.get(local) != value}
        held = {local: each for local, each in held.items() if now.get(local) == each.value}
        if changed and trials.allow(step, changed):
            held |= {local: _Held(now[local], seats, number) for local, seats in _blind_to(step, changed, rng).items()}
        known = known_at(step)
        rewound = steps.index(known.checkpoint) if known.checkpoint and known.memory.answers else number
        for local, each in held.items():
            if step.seat in each.blind and each.since <= rewound:
                yield local, _leak(step, local, "holds a secret while another seat is asked")
        spare = [_frozen(value, set()) for value, _ in known.memory.spare]
        for local, value in changed.items():
            old = earlier.get(local)
            shrank = isinstance(value, tuple) and isinstance(old, tuple) and 0 < len(value) < len(old)
            if shrank and all(part in spare for part in value):
                yield local, _leak(step, local, "is a shuffled pile that is dealt from during the game")
        earlier = now


def _stuck_fields(game: Game, steps: list[Step]) -> Iterator[tuple[str, Leak]]:
    for step in steps[len(steps) // 2 : -1 : 5]:
        memory = known_at(step).memory
        for place in memory.places:
            spot = place.spot
            unknown = [tag for tag in place.tags if not tag >> step.seat & 1]
            if unknown and all(is_stuck(memory, game.as_read(step.rules), place, tag, step.seat) for tag in unknown):
                message = (
                    f"{spot.name} is {spot.secrecy}, but it is never dealt or rolled and has nothing to mix with, so "
                    "search bots can tell what it holds. That is right if players can work it out too; if they can't, "
                    "write `def redeal(state, rules, seat, rng):` to make up what `seat` doesn't know."
                )
                yield spot.path, Leak(*game.line_of(spot.name), message)


def _stray_shows(steps: list[Step]) -> Iterator[tuple[object, Leak]]:
    message = (
        "sims.show does nothing here, so search bots won't know what the seat saw. It takes a Hidden or Private list "
        "of the State itself, or a slice such as `hand[i : i + 1]`, and no copy or single card. Keep a lone secret "
        "that can be shown in a list of one."
    )
    return ((line, Leak(*line, message)) for step in steps for line in known_at(step).stray_shows)


def _faults_in_guesses(steps: list[Step]) -> Iterator[Exception | None]:
    """What ends a few moves of play from some re-deals, if anything does."""
    rng, asked = Chance(len(steps)), [step for step in steps if step.question]
    for step in asked[len(asked) // 3 :: 1 + len(asked) // 3]:
        guess = redealt(step, step.seat, rng)
        for _ in range(GUESSED_MOVES):
            if guess.moves:
                guess = guess.after(rng.choice(guess.moves), rng._bits())
        yield guess.fault


def _impossible_guesses(game: Game, faults: list[Exception | None]) -> Iterator[Leak]:
    """Search gives up a trial that fails, as a few will. Where many do, it plays little better than at random."""
    errors = list(filter(None, faults))
    if len(errors) >= max(FEWEST_FAULTS, len(faults) / 3):
        frames = traceback.extract_tb(errors[0].__traceback__)
        own = [(each.filename, each.lineno or 0) for each in frames if each.filename in game.source.code]
        message = (
            f"This fails in {len(errors)} of {len(faults)} trials once the hidden items are dealt afresh "
            f"({errors[0]!r}), so search bots can't play the game properly. It counts on something that the re-deal "
            "doesn't keep, such as an order, or a variable that holds a secret. Keep that in the State, or write "
            "`def redeal(state, rules, seat, rng):`."
        )
        yield Leak(*(own[-1] if own else game.line_of("State")), message)


def leaks(game: Game, rules: Any) -> list[Leak]:
    """What search can learn that its seat can't, in some games of random play."""
    if game.secrecy is None or not game.has_decisions:
        return []
    have_draws(game, rules)
    found: dict[object, Leak] = {}
    trials, faults = _Trials(), list[Exception | None]()
    for number in range(PILOT_GAMES):
        steps = random_steps(game, rules, number, PILOT_STEPS)
        stuck = () if "redeal" in game.hooks else _stuck_fields(game, steps)
        for key, leak in (*_secret_locals(steps, trials), *stuck, *_stray_shows(steps)):
            found.setdefault(key, leak)
        faults += _faults_in_guesses(steps)
    return list(found.values()) or list(_impossible_guesses(game, faults))
