"""Heaps: take stones from one of two heaps; whoever takes the last stone wins."""

import sims

PLAYERS = 2
NAMES = ("left", "right")


class Rules(sims.Rules):
    left: int = sims.printed(9, low=0, high=100, doc="Stones in the left heap")
    right: int = sims.printed(9, low=0, high=100, doc="Stones in the right heap")
    most: int = sims.printed(99, low=1, high=99, doc="Most stones that a turn takes")
    in_two_steps: bool = sims.variant(False, doc="The heap and the number of stones are separate choices")


class State(sims.State):
    heaps: sims.Array[int] = sims.array(2)
    seat: int
    chosen: int  # the heap, from 1
    turns: int


def setup(state, rules, rng):
    state.heaps[0], state.heaps[1] = rules.left, rules.right


def turn(state, rules):
    return state.seat if state.heaps[0] + state.heaps[1] else sims.OVER


def moves(state, rules, legal):
    for heap in range(2):
        if rules.in_two_steps and not state.chosen:
            if state.heaps[heap]:
                legal.add(100 * heap)
        elif state.chosen in (0, heap + 1):
            for stones in range(1, min(state.heaps[heap], rules.most) + 1):
                legal.add(stones if state.chosen else 100 * heap + stones)


def play(state, rules, move, rng):
    if move % 100 == 0:
        state.chosen = move // 100 + 1
        return
    state.heaps[state.chosen - 1 if state.chosen else move // 100] -= move % 100
    state.seat, state.chosen = 1 - state.seat, 0
    state.turns += 1


def score(state, rules, seat):
    return seat != state.seat


def length(state, rules):
    return state.turns


def describe_move(before, after, rules, move):
    who, heap = f"Seat {before.seat + 1}", NAMES[move // 100]
    if move % 100 == 0:
        return f"{who} points at the {heap} heap"
    if before.chosen or not rules.right:
        return f"{who} takes {move}, leaving {sum(after.heaps)}"
    return f"{who} takes {move % 100} from the {heap} heap"
