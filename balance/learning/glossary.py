"""The game's own words for what a rule can speak of: its options, their kinds and parts, and what a seat sees."""

import contextlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from functools import partial
from itertools import takewhile
from typing import get_args, get_origin

from balance.learning.bots import Maxim
from balance.learning.cells import cells_of
from balance.learning.index_names import with_index_named
from balance.runs.chunks import batch_of
from balance.runs.spec import Run
from balance.runs.workers import Workers
from balance.text.wording import capital, written
from sims.engine.checked_play import interpreted, stepped, trace_moves
from sims.engine.contract.fields import PerSeat
from sims.engine.contract.game import Game
from sims.engine.kernel.learning.records import KIND_FACT, MARGIN_FACT, MOVE_FACT, PILE
from sims.engine.kernel.learning.rules import AT_LEAST, AVOID, GREEDY, HIGHEST, LOWEST
from sims.engine.pieces.options import in_words, kind_name
from sims.engine.pieces.rng import branch
from sims.engine.runtime.position import Position, positions

MOST_POSITIONS = 250


@dataclass
class Glossary:
    options: dict[int, str] = field(default_factory=dict)  # by key: what follows "choose"
    amounts: dict[int, str] = field(default_factory=dict)  # the parts of options that are numbers
    facts: dict[int, str] = field(default_factory=dict)

    def sentence(self, rule: Maxim) -> str:
        if rule.action == GREEDY:
            deed = "choose what adds most to your lead"
        elif rule.action in (HIGHEST, LOWEST):
            deed = f"choose the {'highest' if rule.action == HIGHEST else 'lowest'} {self.amounts[rule.key]}"
        elif rule.action == AVOID:
            deed = f"never choose {self.options[rule.key]}, unless you must"
        else:
            deed = f"choose {self.options[rule.key]}{'' if rule.test else ' whenever you can'}"
        if rule.test:
            compared = "at least" if rule.test == AT_LEAST else "below"
            deed = f"while {self.facts[rule.test_key]} is {compared} {written(round(rule.bound, 3))}, {deed}"
        return f"{capital(deed)}."


class _Listener(dict[int, tuple[str, float]]):
    """Takes the place of `Facts`. In plain Python a key knows its words."""

    def add(self, key: int, value: float) -> None:
        if words := getattr(key, "words", "").strip():
            self[int(key)] = words.replace("my ", "your "), value


def _what_is_always_said(descriptions: Sequence[str], move: int) -> str:
    """A description also tells how the dice fell, so only the opening that all of a move's share names the move."""
    told = [re.sub(r"^Seat \d+( \(.*?\))?:? ", "", text).split() for text in descriptions]
    shared = [words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*told, strict=False))]
    while shared and shared[-1] in ("and", "a", "the", "with", "of", "to", "for"):
        shared.pop()
    if shared:
        return f"“{' '.join(shared).rstrip(',;:')}”"
    return f"move {move} (as in “{descriptions[0]}”)" if descriptions else f"move {move}"


def _shortener(game: Game) -> Callable[[str], str]:
    """Where one record holds all that a seat has, "your coins" says enough."""
    by_seat = {
        name: get_args(field.hint)[0] for name, field in game.fields.items() if get_origin(field.hint) is PerSeat
    }
    records = [name for name, hint in by_seat.items() if is_dataclass(hint)]
    return partial(re.compile(rf"(your|'s) {records[0]} ").sub, r"\1 ", count=1) if len(records) == 1 else str


def _note_everyday(glossary: Glossary, game: Game, position: Position) -> None:
    hooks, rules, state = position.table.game.hooks, position.table.rules, position.opened.state
    about, seen = position.question[0], _Listener()
    for move, option in position.options.items():
        parts = _Listener()
        hooks["describe_option"](state, rules, move, parts)
        for key, (words, value) in parts.items():
            (glossary.options if value == 1 else glossary.amounts).setdefault(key, f"“{words.strip(':')}”")
        kind = branch(KIND_FACT, int(hooks["move_kind"](state, rules, move)))
        glossary.options.setdefault(kind, f"“{kind_name(about, option)}”")
        glossary.options[branch(MOVE_FACT, move)] = f"“{': '.join(filter(None, [about, in_words(option)]))}”"
    hooks["observe"](state, rules, position.mover, seen)
    in_short = _shortener(game)
    glossary.facts |= {key: in_short(words) for key, (words, _) in seen.items()}


def glossary_of(run: Run, workers: Workers) -> Glossary:
    """From a few games of the run, and a few at random."""
    game, glossary, told = run.game, Glossary(), dict[int, list[str]]()
    cells = (cell for cell in cells_of(stepped(game), run.players, 0) if cell.form != PILE)
    glossary.facts = {cell.key: with_index_named(game, cell.name) for cell in cells}
    glossary.facts[MARGIN_FACT] = "your lead" if run.has_rivals else "your score"
    twin, left = interpreted(game), MOST_POSITIONS
    for number in range(40):
        table = run if number % 3 < 2 else replace(run, bots=("random",) * run.players)
        batch = batch_of(table, number, 1, workers.stop)
        moves = workers.side_by_side([partial(trace_moves, game, batch)])[0][1][:left]
        played = list(positions(twin, batch, moves))
        for position, later, move in zip(played, played[1:], moves, strict=False):
            if "observe" in twin.hooks:
                _note_everyday(glossary, game, position)
            else:
                told.setdefault(move, [])
                with contextlib.suppress(Exception):
                    states = position.opened.state, later.opened.state
                    told[move].append(str(twin.hooks["describe_move"](*states, run.rules, move)))
        if (left := left - max(len(moves), 1)) <= 0:
            break
    glossary.options |= {branch(MOVE_FACT, move): _what_is_always_said(texts, move) for move, texts in told.items()}
    glossary.options |= {branch(KIND_FACT, kind): f"“{name}”" for kind, name in enumerate(game.move_kinds)}
    glossary.options = {key: words for key, words in glossary.options.items() if key not in glossary.amounts}
    return glossary
