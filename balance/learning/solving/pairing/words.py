"""A pairing in at most five sentences, from the game's own descriptions of its moves."""

import re

import numpy as np

from balance.learning.solving.pairing.bot import Pairing
from balance.learning.solving.pairing.patterns import Example, patterns_in
from balance.learning.solving.pairing.phrases import pattern_words
from balance.learning.solving.pairing.trials import Numbers, Played
from balance.runs.spec import Run
from sims.engine.checked_play import interpreted
from sims.engine.kernel.solving.pairing import NO_MOVE
from sims.engine.runtime.jobs import Batch, which_rules
from sims.engine.runtime.position import positions

MOST_SENTENCES = 5
_LATER_EXAMPLES = 8  # from mid-game, so that a number that goes with the position isn't taken for the move's


def _described(run: Run, played: Played, turn: int, count: int = 1) -> list[str]:
    """The `count` moves up to and including a turn, without who made them."""
    game, (number, made) = interpreted(run.game), played.turns[["game", "made"]][turn].tolist()
    moves = played.turns["move"][turn - made : turn + 1].tolist()
    replayed = list(positions(game, Batch(run.rules, (), run.seed, played.first + number), moves))
    texts = []
    for place in range(len(moves) - count, len(moves)):
        before, after = replayed[place].opened.state, replayed[place + 1].opened.state
        try:
            if "describe_move" in game.hooks:
                text = str(game.hooks["describe_move"](before, after, run.rules, moves[place]))
            else:
                text = game.move_name(before, run.rules, moves[place])
        except Exception as error:
            raise game.fault(error, which_rules(run.rules)) from None
        texts.append(re.sub(r"^(seat|player) \d+\W*", "", " ".join(text.split()).rstrip("."), flags=re.IGNORECASE))
    return texts


def answered(played: Played, pairing: Pairing) -> Numbers:
    """The turns in which the seat played a partner."""
    replies, moves = played.replies(pairing.lag), played.turns["move"]
    cues, partners = np.array(pairing.pairs, np.int64).reshape(-1, 2).T
    places = np.minimum(np.searchsorted(cues, moves[replies - pairing.lag]), len(cues) - 1)
    return np.compress((cues[places] == moves[replies - pairing.lag]) & (partners[places] == moves[replies]), replies)


def _examples(run: Run, played: Played, pairing: Pairing) -> list[Example]:
    """Each pair that was played, as early in a game as it came up."""
    turns, moves, lag = answered(played, pairing), played.turns["move"], pairing.lag
    turns = turns[np.argsort(played.turns["made"][turns], kind="stable")]
    earliest = turns[np.unique(moves[turns - lag], return_index=True)[1]]
    chosen = [*earliest.tolist(), *turns[len(turns) // 2 :][:_LATER_EXAMPLES].tolist()]
    told = [(turn, _described(run, played, turn, lag + 1)) for turn in chosen]
    return [Example((int(moves[turn - lag]), int(moves[turn])), texts[0], texts[-1]) for turn, texts in told]


def rules_of(examples: list[Example], room: int, lag: int) -> list[str]:
    patterns = patterns_in(examples)
    each = "each move of your rival's" if lag == 1 else "each part of your rival's turn, in order"
    if patterns is None or len(patterns) > room or not any(pattern.ties for pattern in patterns):
        firsts = {example.moves: example for example in reversed(examples)}
        both_ways = all(moves[::-1] in firsts for moves in firsts) and any(cue != answer for cue, answer in firsts)
        shown = [firsts[moves] for moves in sorted(firsts) if not both_ways or moves[0] <= moves[1]]
        pairs = "; ".join(f'"{example.cue}" with "{example.answer}"' for example in shown)
        return [f"Answer {each} with its partner{', either way round' * both_ways}: {pairs}."]
    words = [pattern_words(pattern) for pattern in patterns]
    shown = [pattern.examples[0] for pattern in patterns]
    if len(set(words)) == 1:
        (deed, how), example = words[0], f'For example, answer "{shown[0].cue}" with "{shown[0].answer}".'
        return [f"{'After' if lag == 1 else 'For'} {each}, {deed}: {how}.", example]
    return [
        f'After a move like "{example.cue}", {deed}, here "{example.answer}": {how}.'
        if how
        else f'Answer "{example.cue}" with "{example.answer}".'
        for example, (deed, how) in zip(shown, words, strict=True)
    ]


def strategy_of(run: Run, played: Played, pairing: Pairing) -> tuple[str, ...]:
    """`played` holds the pairing's games, turn by turn."""
    mine, moves = played.turns["is_mine"], played.turns["move"]
    opening = []
    if pairing.opening:
        turn = np.flatnonzero((played.turns["made"] == pairing.lag - 1) & (moves == pairing.opening[-1]))[0]
        parts = ", then ".join(f'"{text}"' for text in _described(run, played, int(turn), pairing.lag))
        opening = [f"Open with {parts}."]
    instead = ["a move whose partner is gone"] * pairing.mends + ["any move"]
    if pairing.spare != NO_MOVE:
        turn = np.flatnonzero(mine & (moves == pairing.spare))[0]
        instead.insert(0, f'"{_described(run, played, int(turn))[0]}"')
    rules = rules_of(_examples(run, played, pairing), MOST_SENTENCES - len(opening) - 1, pairing.lag)
    return (*opening, *rules, f"If you can't, play {', or else '.join(instead)}.")
