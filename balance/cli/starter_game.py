"""Ridge Race: walk for sure or dash by the die; the first to the summit wins.

This is a whole game. Change it a little at a time until it is yours, and after each change run `balance check` on it.
The engine finds the functions below by their names. docs/games.md lists the others that it knows.
"""

import sims

PLAYERS = range(2, 5)  # 2, 3 or 4
WALK, DASH = range(2)  # a move is a whole number
MOVE_KINDS = ("walk", "dash")


class Rules(sims.Rules):
    """The numbers that you may want to change. `printed` is in the rulebook; a `variant` is a change to try."""

    summit: int = sims.printed(20, low=5, high=60, doc="Steps to the summit", wording="The path has {value} steps.")
    stride: int = sims.printed(3, low=1, high=6, doc="Steps for a walk", wording="A walk takes you {value} steps.")
    head_start: sims.PerSeat[int] = sims.variant(
        0, low=0, high=4, doc="Steps that a seat starts with", wording="Seat {seat} starts on step {value}."
    )


class State(sims.State):
    """All that changes during a game. Every field starts at zero."""

    position: sims.PerSeat[int]
    seat: int  # whose turn it is; seats count from 0 in this file


def setup(state: State, rules: Rules, rng: sims.Rng) -> None:
    """Prepare the table. A game with cards would deal them here."""
    for seat in range(rules.players):
        state.position[seat] = rules.head_start[seat]


def turn(state: State, rules: Rules) -> int:
    """The seat to move, or sims.OVER."""
    return sims.OVER if max(state.position) >= rules.summit else state.seat


def moves(state: State, rules: Rules, legal: sims.Moves) -> None:
    """Offer each move that the seat may make: at least one."""
    legal.add(WALK)
    legal.add(DASH)


def play(state: State, rules: Rules, move: int, rng: sims.Rng) -> None:
    """Make the move, and pass the turn. All chance comes from `rng`, so that any game can be played again."""
    if move == WALK:
        state.position[state.seat] += rules.stride
    else:
        die = rng.roll(6)
        state.position[state.seat] += die if die > 2 else 0  # a 1 or a 2 is a stumble
    state.seat = (state.seat + 1) % rules.players


def score(state: State, rules: Rules, seat: int) -> float:
    """The highest score wins."""
    return state.position[seat]


# The rest is optional.


def heuristic(state: State, rules: Rules, legal: sims.Array[int], rng: sims.Rng) -> int:
    """A sensible player, who is the default bot: dash when behind."""
    return DASH if state.position[state.seat] < max(state.position) else WALK


def move_kind(state: State, rules: Rules, move: int) -> int:
    """The move's position in MOVE_KINDS, so that reports can say what each kind is worth."""
    return move


def describe_move(before: State, after: State, rules: Rules, move: int) -> str:
    """A line of a replay."""
    verb = "walks" if move == WALK else "dashes"
    return f"Seat {before.seat + 1} {verb}, and is on step {after.position[before.seat]}"
