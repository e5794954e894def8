"""A pattern between two moves' descriptions, in a few words."""

import re
from collections.abc import Sequence

from balance.learning.solving.pairing.patterns import OTHER, SAME, SHIFT, SUM, Pattern, Tie, is_number, tokens_in
from sims.errors import listing

_NO_NAME = re.compile("an|and|at|by|for|from|in|into|of|off|on|onto|or|the|then|to|with|over|up|down|.")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def _noun(text: str, place: int) -> str:
    """The word that a token goes with: `row` in "marks row 2", and `heap` in "from the left heap"."""
    tokens = tokens_in(text)
    token = tokens[place][0]
    is_value = is_number(token) or len(token) == 1
    other = place - 1 if is_value else place + 1
    if not 0 <= other < len(tokens):
        return ""
    word, (left, right) = tokens[other][0], sorted([place, other])
    is_beside = text[tokens[left].end() : tokens[right].start()] in (" ", ": ", ", ", "=", " (")
    is_verb = is_value and word.endswith(("s", "ing"))
    return word if is_beside and word.isalpha() and not _NO_NAME.fullmatch(word) and not is_verb else ""


def _is_in_a_list(text: str, place: int) -> bool:
    """As the 2 is in "cell 2, 3" and the b in "square b2", where the noun is for both parts."""
    return any(is_number(token[0]) for token in tokens_in(text)[place + 1 : place + 2])


def _name(text: str, place: int) -> str:
    tokens = [token[0] for token in tokens_in(text)]
    numbers = [index for index, token in enumerate(tokens) if is_number(token)]
    if (noun := _noun(text, place)) and not _is_in_a_list(text, place):
        return noun
    if place not in numbers:
        return "letter" if len(tokens[place]) == 1 else "choice"
    rank = numbers.index(place)
    return "number" if len(numbers) == 1 or rank >= len(_ORDINALS) else f"{_ORDINALS[rank]} number"


def _phrase(tie: Tie, mine: str, theirs: str) -> str:
    is_numeric = is_number(tie.values[0][0])
    if tie.kind == SAME:
        return f"the {mine} is the same" if mine == theirs else f"your {mine} is their {theirs}"
    if tie.kind == OTHER and not (is_numeric and mine == "number"):
        return f"the {mine} is the other one"
    if tie.kind in (SUM, OTHER) and is_numeric:
        return f"your {mine} and {'theirs' if mine == theirs else f'their {theirs}'} add up to {tie.amount}"
    if tie.kind == SHIFT:
        return f"your {mine} is {abs(tie.amount)} {'above' if tie.amount > 0 else 'below'} their {theirs}"
    swaps = [f"{cue} with {answer}" for cue, answer in tie.values if cue <= answer or (answer, cue) not in tie.values]
    return f"the {mine}s go together as {listing(swaps)}"


def _is_enough(pattern: Pattern, places: Sequence[int]) -> bool:
    """Whether these tokens of an answer tell which move it is."""
    named = {(tuple(example.mine[place] for place in places), example.moves[1]) for example in pattern.examples}
    return len(dict(named)) == len(named)


def pattern_words(pattern: Pattern) -> tuple[str, str]:
    """What to do, such as "take the opposite cell"; and how to find that move."""
    first, ties = pattern.examples[0], list(pattern.ties)
    whole = [tie.mine for tie in ties if _is_enough(pattern, [tie.mine])]
    parts = [tie for tie in ties if tie.mine not in whole]
    if parts and _is_enough(pattern, [tie.mine for tie in parts]):
        ties = parts  # a row and a column say enough, without the cell's number too
    listed = [tie.mine for tie in ties if _is_in_a_list(first.answer, tie.mine)]
    noun = next(filter(None, (_noun(first.answer, place) for place in whole + listed)), "")
    kinds = [tie.kind for tie in ties if tie.kind != SAME or is_number(tie.values[0][0])]
    if SUM in kinds and set(kinds) <= {SUM, OTHER} and (noun or len(kinds) > 1):
        deed = f"take the opposite {noun or 'place'}"
    elif ties and all(tie.kind == SAME and tie.mine == tie.theirs for tie in ties):
        deed = "copy it"
    else:
        deed = "play its partner"
    phrases = dict.fromkeys(_phrase(tie, _name(first.answer, tie.mine), _name(first.cue, tie.theirs)) for tie in ties)
    return deed, "; ".join(phrases) if len(phrases) > 2 else ", and ".join(phrases)
