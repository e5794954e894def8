"""Moves in words that give nothing away: the options of a seat, and what it saw of a move that was made."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from balance.charts.positions.drawing import Cell, Offer, own_picture
from balance.charts.positions.fields import face
from balance.charts.positions.parts import GAP, boards, merged, shared_words
from balance.charts.positions.scene import describes, has_secrets, scene, seen
from balance.runs.workers import stop_if_cancelled
from balance.text.wording import capital
from sims.engine.kernel.steps import GUESS_ROUND
from sims.engine.pieces.rng import branch
from sims.engine.runtime.position import Position
from sims.errors import GameError

TRIALS = 8  # of an option, to find the words that don't depend on the dice or the unseen cards
MOST_TRIED = 400  # options; beyond that they go by their plain names
_ABOUT_SEATS = re.compile(r"\b(seat|player|victim|rival|opponent|who|whom)\b", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Turn:
    before: Position
    move: int
    after: Position


def guessed(position: Position, counter: int) -> Position:
    """A position that the seat to move can't tell from this one, with dice that are not the game's own."""
    table, seat, key = position.table, position.mover, branch(counter, 1)
    if has_secrets(table.game):
        memory = position.as_seen(seat, branch(counter, 2)).memory
        with table.lock:
            table.step(GUESS_ROUND, memory, seat, branch(counter, 3))
        return Position(table, memory, seat, key)
    return replace(position, chance=key)


def _is_scripted(position: Position) -> bool:
    return any(hasattr(each, "is_script") for each in position.table.game.namespace.values() if callable(each))


def _plain_name(position: Position, move: int) -> str:
    table = position.table
    if not _is_scripted(position):
        kinds = table.game.move_kinds
        return table.game.move_name(position.opened.state, table.rules, move) if kinds else f"move {move}"
    option = position.options[move]
    is_seat = type(option) is int and 0 <= option < table.rules.players and _ABOUT_SEATS.search(position.question[0])
    return f"seat {option + 1}" if is_seat else face(option)


def _description(before: Position, move: int, after: Position) -> str:
    game, who = before.table.game, f"Seat {before.mover + 1}"
    if describes(game, "describe_move"):
        try:
            return str(game.hooks["describe_move"](before.opened.state, after.opened.state, before.table.rules, move))
        except Exception as error:
            raise game.fault(error) from error
    about = before.question[0]
    return f"{who}, {about}: {_plain_name(before, move)}" if about else f"{who} plays {_plain_name(before, move)}"


def _label(worlds: Sequence[Position], move: int) -> str:
    texts = []
    for world in (each for each in worlds if move in each.moves):
        texts.append(_description(world, move, after := world.after(move)))
        if after.chance == world.chance and not has_secrets(world.table.game):
            break
    return re.sub(rf"^Seat {worlds[0].mover + 1}\b( \(.*?\))?[,:]? *", "", reduce(shared_words, texts or [GAP]))


def _cells(world: Position, moves: Sequence[int]) -> dict[int, frozenset[Cell]]:
    """The cells that each move changes. If each fills an empty cell of its own, only that."""
    now = {path: board for path, board in boards(scene(world)).items() if len(board.rows) > 1}
    changed, filled = dict[int, set[Cell]](), dict[int, set[Cell]]()
    for move in moves if now else ():
        then = boards(scene(world.after(move))) if move in world.moves else {}
        pairs = {
            (path, row, column): (old, new)
            for path in now.keys() & then.keys()
            for row, lines in enumerate(zip(now[path].rows, then[path].rows, strict=False))
            for column, (old, new) in enumerate(zip(*lines, strict=False))
            if old != new
        }
        changed[move], filled[move] = set(pairs), {cell for cell, (old, _) in pairs.items() if not old}
    uses = Counter(cell for cells in filled.values() for cell in cells)
    is_placing = all(len(filled[move]) == 1 for move in changed if changed[move]) and set(uses.values()) == {1}
    moves_pieces = any(len(cells) == 2 for cells in changed.values()) and all(len(c) <= 3 for c in changed.values())
    return {move: frozenset(cells) for move, cells in (filled if is_placing and not moves_pieces else changed).items()}


def offers(position: Position) -> list[Offer]:
    """The options of the seat to move."""
    options, tried = position.options, len(position.moves) <= MOST_TRIED
    labels = {move: _plain_name(position, move) for move in options}
    if tried and describes(position.table.game, "describe_move") and not _is_scripted(position):
        worlds = [guessed(position, counter) for counter in range(TRIALS)]
        worded = {move: _label(worlds, move) for move in options}
        uses = Counter(worded.values())
        labels = {move: text if uses[text] == 1 else f"{text}: {labels[move]}" for move, text in worded.items()}
    cells = _cells(guessed(position, 0), list(options)) if tried and not own_picture(position) else {}
    return [Offer(move, options[move], capital(labels[move]), cells.get(move, frozenset())) for move in options]


def is_mid_round(position: Position) -> bool:
    """Whether some choices of a simultaneous round are made and not yet shown."""
    hook, opened = position.table.game.hooks.get("simultaneous"), position.opened
    return bool(hook and position.mover >= 0 and opened.made and hook(opened.state, position.table.rules))


def _look_alikes(turns: Sequence[Turn], viewer: int) -> Iterator[str]:
    """The other moves that would have left the viewer with the same sight, once the rest of `turns` were played."""
    first, last = turns[0].before, turns[-1].after
    sight = seen(last, viewer)
    hands = [] if is_mid_round(first) else [first.as_seen(viewer, counter) for counter in range(2)]
    for world in [first, *(hand for hand in hands if hand.mover == first.mover)]:
        for move in world.moves[:MOST_TRIED]:
            stop_if_cancelled()
            end = after = world.after(move)
            for turn in turns[1:]:
                end = end.after(turn.move) if turn.move in end.moves else end
            if is_mid_round(last) or merged(sight, scene(end, viewer)) == sight:
                yield _description(world, move, after)


def told(turns: Sequence[Turn], viewer: int | None) -> str:
    """The first of `turns`, as far as `viewer` saw it. The others are the rest of its simultaneous round so far."""
    before, move, after = turns[0].before, turns[0].move, turns[0].after
    texts, is_own = [_description(before, move, after)], viewer == before.mover
    if viewer is None or not has_secrets(before.table.game):
        return texts[0]
    about, is_secret = before.question
    if is_secret and not is_own:
        return f"Seat {before.mover + 1}{f', {about}:' if about else ''} chooses in secret"
    if not is_own and not _is_scripted(before):
        texts += _look_alikes(turns, viewer)
    if describes(before.table.game, "describe_move") and not is_mid_round(after):
        unseen = []
        for counter in range(2 * TRIALS):  # two deals that don't go together differ in all that is hidden
            earlier = before if is_mid_round(before) else before.as_seen(viewer, counter)
            with contextlib.suppress(GameError, KeyError):
                unseen.append(_description(earlier, move, after.as_seen(viewer, -1 - counter)))
        texts += unseen if len(unseen) >= TRIALS // 2 else [f"Seat {before.mover + 1}"]
    return reduce(shared_words, dict.fromkeys(texts))
