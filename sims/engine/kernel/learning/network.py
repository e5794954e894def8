"""The network's arithmetic."""

import math

import numpy as np

from sims.engine.compiler.inlining import never_inline
from sims.engine.compiler.vectors import Vector, filled, larger, load, smaller, store, total, where_positive
from sims.engine.kernel.learning.records import BIAS_ROW, WORTH_ROW, Mind, Net, Option, Terms
from sims.engine.pieces.moves import Moves
from sims.engine.pieces.rng import Rng

LEAK = 0.1


@never_inline
def add_terms(net: Net, terms: Terms, sums: list[np.float32], afresh: bool) -> None:
    weights, blocks = net.weights, net.blocks
    for block in range(blocks):
        vector = load(weights, BIAS_ROW * blocks + block) if afresh else load(sums, block)
        for index in range(terms.count):
            vector = vector + load(weights, terms.rows[index] * blocks + block) * terms.weights[index]
        store(sums, block, vector)


def worth_weights(net: Net, seat: int, block: int) -> Vector:
    shared = load(net.weights, WORTH_ROW * net.blocks + block)
    return shared + load(net.weights, (WORTH_ROW + 1 + seat) * net.blocks + block)


def response(net: Net, sums: Vector) -> Vector:
    """A curved unit rises as a square at first, so it can tell when several facts hold together."""
    if not net.curved:
        return larger(sums, sums * LEAK)
    clipped = smaller(larger(sums, 0.0), 1.0)
    return clipped * (sums + sums - clipped)


def response_slope(net: Net, sums: Vector) -> Vector:
    if not net.curved:
        return where_positive(sums, filled(1.0), filled(LEAK))
    return smaller(larger(sums + sums, 0.0), 2.0)


@never_inline
def activate(mind: Mind, seat: int) -> float:
    """Fill `mind.hidden` from `mind.sums`, and give the raw worth of the position to `seat`."""
    worth = filled(0.0)
    for block in range(mind.net.blocks):
        hidden = response(mind.net, load(mind.sums, block))
        store(mind.hidden, block, hidden)
        worth = worth + hidden * worth_weights(mind.net, seat, block)
    return total(worth)


def updated_worth(mind: Mind, seat: int) -> float:
    """Add `mind.inputs` to `mind.sums`, and give the raw worth to `seat`."""
    net, terms, worth = mind.net, mind.inputs, filled(0.0)
    for block in range(net.blocks):
        sums = load(mind.sums, block)
        for index in range(terms.count):
            sums = sums + load(net.weights, terms.rows[index] * net.blocks + block) * terms.weights[index]
        store(mind.sums, block, sums)
        worth = worth + response(net, sums) * worth_weights(net, seat, block)
    return total(worth)


def option_worth(mind: Mind, option: Option) -> float:
    """How much the position speaks for the option's terms."""
    net, terms, pull = mind.net, mind.terms, filled(0.0)
    for block in range(net.blocks):
        sums = filled(0.0)
        for place in range(option.first, option.end):
            sums = sums + load(net.weights, terms.rows[place] * net.blocks + block) * terms.weights[place]
        pull = pull + load(mind.hidden, block) * sums
    return total(pull)


@never_inline
def set_chances(mind: Mind, sharpness: float) -> None:
    """Each option's chance, from its worth."""
    options, best, whole = mind.options, -math.inf, 0.0
    for index in range(mind.option_count):
        best = max(best, options[index].worth)
    for index in range(mind.option_count):
        options[index].chance = math.exp(max((options[index].worth - best) * sharpness, -40.0))
        whole += options[index].chance
    for index in range(mind.option_count):
        options[index].chance /= whole


def draw_option(mind: Mind, rng: Rng) -> int:
    left = rng.uniform()
    for index in range(mind.option_count - 1):
        left -= mind.options[index].chance
        if left < 0:
            return index
    return mind.option_count - 1


def take_options(mind: Mind, legal: Moves) -> None:
    mind.option_count = legal._count
    for index in range(legal._count):
        mind.options[index].move, mind.options[index].promise = legal._items[index], 0.0
