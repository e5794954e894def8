"""A position that a seat can't tell from the real one."""

from functools import lru_cache
from typing import Any

from sims.engine.contract.fields import PRIVATE
from sims.engine.contract.game import Game
from sims.engine.contract.secrecy.places import Spot
from sims.engine.pieces.options import parts_of
from sims.engine.runtime.interpreted.chance import Chance
from sims.engine.runtime.interpreted.history import Step
from sims.engine.runtime.interpreted.pilots import have_draws
from sims.engine.runtime.interpreted.playing import Play
from sims.engine.runtime.interpreted.watching import known_at

TRIES = 20


def changeable_in(value: Any, found: set[int]) -> set[int]:
    """The ids of all in `value` that can change in place."""
    parts = list(value.values()) if isinstance(value, dict) else parts_of(value)
    if parts is not None and id(value) not in found:
        found |= {id(value)} if getattr(value, "__hash__", None) is None else set()
        for part in parts:
            changeable_in(part, found)
    return found


@lru_cache(maxsize=64)
def _constants_of(game: Game) -> set[int]:
    """A state may hold a list from the top of the file, which a re-deal must not mix for good."""
    scopes = game.source.scopes.values()
    tables = [value for scope in scopes for name, value in scope.items() if not name.startswith("__")]
    return changeable_in(tables, set()) - {id(tables)}


def mixed_at(step: Step, seat: int, rng: Chance, real: Step | None = None) -> Step:
    memory = None if "redeal" in step.game.hooks else known_at(real or step).memory

    def mix(play: Play) -> None:
        if memory is None:
            play.hooks["redeal"](play.state, play.rules, seat, play.rng)
        else:
            assert play.game.secrecy is not None
            constants = _constants_of(play.game)
            play.game.secrecy.places.detach(play.state, lambda holder: id(holder) in constants)
            play.game.secrecy.mix(memory, play.state, play.rules, seat, play.rng)
        if step.seat != seat:
            play.ask_again()

    # A designer's own hook is not excused its errors.
    mixed = step.edited(mix, rng._counter, guessed=memory is not None)
    mixed.guessed, rng._counter = True, mixed.play.rng._counter
    return mixed


def _seen(value: Any, path: str, secret: set[str], sealed: frozenset[str]) -> Any:
    """What lies in the open, in a form that compares."""
    if path in secret:
        return None
    if names := vars(value) if not path else getattr(value, "__dataclass_fields__", ()):
        inside = {name: f"{path}.{name}" if path else name for name in names if name not in sealed}
        return [_seen(getattr(value, name), each, secret, sealed) for name, each in inside.items()]
    if isinstance(value, dict):
        return {key: _seen(each, f"{path}[]", secret, sealed) for key, each in value.items()}
    parts = parts_of(value)
    return repr(value) if parts is None else [_seen(each, f"{path}[]", secret, sealed) for each in parts]


def view_of(step: Step, seat: int) -> Any:
    play = step.live()
    assert play.game.secrecy is not None
    places, sealed = play.game.secrecy.places, play.game.secrecy.sealed
    spots: tuple[Spot, ...] = places.spots
    piles = [
        repr(pile) if spots[spot].secrecy == PRIVATE and owner == seat else len(pile)
        for spot, owner, pile in places.survey(play.state)
        if spots[spot].secrecy
    ]
    options = step.moves if step.seat == seat else None
    return _seen(play.state, "", {spot.path for spot in spots if spot.secrecy}, sealed), piles, step.seat, options


def _answered_afresh(checkpoint: Step, since: list[Step], seat: int, rng: Chance, same_luck: bool) -> Step | None:
    """Play on from `checkpoint`, with the rivals' secret answers chosen at random."""
    at = checkpoint.edited(lambda play: None, guessed=True) if same_luck else mixed_at(checkpoint, seat, rng)
    for step in since:
        assert step.before is not None and step.before.question is not None
        real, question = step.before.question, at.question
        if question is None or (question.seat, question.about) != (real.seat, real.about):
            return None
        move = step.move
        if real.secret and real.seat != seat:
            move = rng.choice(at.moves)
        elif move not in at.places:
            return None
        at = at.after(move, step.counter if same_luck else rng._bits())
    return at


def redealt(step: Step, seat: int, rng: Chance) -> Step:
    game = step.game
    if game.secrecy is None:
        return mixed_at(step, seat, rng) if "redeal" in game.hooks else step
    have_draws(game, step.rules)
    known, since, at = known_at(step), list[Step](), step
    if known.checkpoint and known.memory.answers & ~(1 << seat):
        while at is not known.checkpoint and at.before is not None:
            since[:0] = [] if at.edit else [at]
            at = at.before
        view = view_of(step, seat)
        for attempt in range(TRIES):
            # If the seat has seen dice or cards since, those must fall as they did, so the piles are mixed last.
            same_luck = attempt >= TRIES // 2
            guess = _answered_afresh(known.checkpoint, since, seat, rng, same_luck)
            if guess is not None and view_of(guess, seat) == view:
                return mixed_at(guess, seat, rng, step) if same_luck else guess
    return mixed_at(step, seat, rng)
