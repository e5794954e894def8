"""What to write instead, for the errors of Python's own that beginners meet most."""

import re

OWN_CELL = "A %%game cell can't see the notebook's variables. Define all in it, and play the game from another cell."
_PICK = "Write rng.below(n) for 0 to n - 1, rng.roll(6) for a die, rng.uniform() for 0 to 1, or rng.choice(items)."
_SHUFFLED = "A deck is always shuffled, and deck.reshuffle() puts its discards back."
_REMEDIES = {
    r"Parameter.__init__.* missing .*'doc'": 'A parameter needs a sentence: add doc="..." to it.',
    r"Parameter.__init__.* unexpected keyword": "A parameter takes doc, low, high, step, choices, plausible, wording.",
    r"(Rng|Chance).(roll|below)\(\) takes": "Write rng.roll(6) for 1 to 6, and add two rolls for two dice.",
    r"'(choices|random|randint|randrange)' in Rng": _PICK,
    r"'shuffle' in Deck": _SHUFFLED,
    r"no field 'players' in State": "The number of players is rules.players.",
    r"object cannot be interpreted as an integer": "Give one whole number, such as len(items) or rules.players.",
    r"operand type.*'(method|function)'|between instances.*'(method|function)'": "Add the brackets of the call.",
    r"'(int|float|bool)' object is not callable": "This is a number and no function. Remove its brackets.",
    r"'NoneType' object": "A function that has no `return` gives None. So does rng.shuffle, which works in place.",
    r"truth value of an array": "Test one entry, as in `state.points[seat]`, or write `(... > 3).any()`.",
    r"local variable '\w+'": "Give it a value before this line on every way here, and not a function's name.",
}


def with_remedy(reason: str) -> str:
    """`reason`, and what to do about it where that is known.

    >>> with_remedy("TypeError: 'int' object is not callable")
    "TypeError: 'int' object is not callable. This is a number and no function. Remove its brackets."
    """
    remedy = next((text for sign, text in _REMEDIES.items() if re.search(sign, reason)), None)
    return f"{reason.rstrip('.')}{'' if reason.endswith('?') else '.'} {remedy}" if remedy else reason
