"""Follows a history with an eye on who knows what. Only search and learning need that, so it is done on demand."""

import sys
from dataclasses import dataclass
from typing import Any

from sims.engine.contract.secrecy import CLOSE, OPEN, Secrecy, redealt
from sims.engine.contract.secrecy.memory import Memory, copied
from sims.engine.pieces.questions import onlooker
from sims.engine.runtime.interpreted.history import Step
from sims.engine.runtime.interpreted.oracle import last_slice
from sims.engine.runtime.interpreted.playing import Play, new_play


@dataclass
class Known:
    memory: Memory
    checkpoint: Step | None  # where secret answers began
    play: Play  # whose piles `memory` speaks of, for as long as it stays at this step
    stray_shows: list[tuple[str, int]]  # the lines of this step at which `sims.show` was given no pile of the state


def _follow_redeal(memory: Memory, state: Any) -> None:
    piles = [pile for _, _, pile in memory.survey(state)]
    del memory.places[len(piles) :]
    redealt(memory, [*piles])
    for place, pile in zip(memory.places, piles, strict=False):
        place.pile = pile


def _watch(step: Step, play: Play, secrecy: Secrecy, earlier: Known | None) -> Known:
    memory = copied(earlier.memory) if earlier else secrecy.start(play.state, play.rules, step.counter)
    memory.luck, checkpoint = step.counter, earlier.checkpoint if earlier else None
    strays: list[tuple[str, int]] = []

    def look(seat: int, pile: Any) -> None:
        part, whole, bounds = last_slice.get() or (None, [], slice(None))
        piles = {id(each): each for _, _, each in memory.survey(play.state)}
        is_slice = part is pile and id(pile) not in piles
        whole, bounds = (whole, bounds) if is_slice else (pile, slice(None))
        if len(pile) and id(whole) not in piles:
            caller = sys._getframe(2)
            strays.append((caller.f_code.co_filename, caller.f_lineno))
        secrecy.shown(memory, play.state, seat, whole, *bounds.indices(len(whole))[:2], play.rng._counter)

    if play.question and not step.edit:
        secrecy.answered(memory, play.question.options[step.index])
    play.rng.on_shuffle = None if step.edit else lambda items: secrecy.shuffled(memory, items)
    token = onlooker.set(look)
    try:
        step.retake(play)
    finally:
        onlooker.reset(token)
    if step.edit and step.guessed:
        _follow_redeal(memory, play.state)
    elif question := play.question:
        if step.edit:  # a person's own change, which no earlier choice explains
            memory.seat, memory.secret, memory.is_open, memory.luck, checkpoint = -1, False, False, 0, None
            play.rng._counter = 0
        verdict = secrecy.asked(memory, play.state, question.seat, question.offered, question.secret, play.rng._counter)
        checkpoint = step if verdict == OPEN else None if verdict == CLOSE else checkpoint
    return Known(memory, checkpoint, play, strays)


def known_at(step: Step, live: bool = False) -> Known:
    """What the seats know at `step` of a game with secrets. With `live`, its `play` stands there too."""
    if step.known is None or (live and step.known.play.step is not step):
        missing, at = [step], step.before
        while at is not None and not (at.known and at.known.play.step is at):
            missing.append(at)
            at = at.before
        known = at.known if at else None
        play = known.play if known else new_play(step.game, step.rules)
        assert play.game.secrecy is not None
        for each in reversed(missing):
            each.known = known = _watch(each, play, play.game.secrecy, known)
    found: Known = step.known
    return found
