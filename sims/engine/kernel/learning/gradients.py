"""What a game's decisions leave behind, the gradient that its result gives them, and the step along that gradient."""

import math

import numpy as np

from sims.engine.compiler.addresses import finder
from sims.engine.compiler.inlining import never_inline
from sims.engine.compiler.vectors import Vector, filled, load, root, store
from sims.engine.kernel.learning.network import response, response_slope, worth_weights
from sims.engine.kernel.learning.records import BIAS_ROW, WORTH_ROW, Mind, Net
from sims.engine.memory.records import Link, Many, Record, layout_of

MOMENTUM, MEMORY = 0.6, 0.995


class Decision(Record):
    seat: int
    first_input: int  # its entries: the inputs, and then the options' rows
    first_option: int
    end: int
    worth: float
    best: float  # for a bot that values positions: the best option's worth
    strayed: bool  # and whether another was played


class Entry(Record):
    row: int
    weight: float  # of an input; for an option's row, the slope of the choice's log chance
    guidance: float  # the slope of all that doesn't wait for the result: varied play, and what trials promise


class Tape(Record):
    """One game's decisions."""

    decisions: Many[Decision]
    count: int
    room: int
    entries: Many[Entry]
    used: int
    entry_room: int
    sums: Many[np.float32]


class Gradient(Record):
    sums: Many[np.float32]
    touched: Many[np.int8]
    usage: Many[float]  # each input's sum


class Optimiser(Record):
    """Adam, on the rows that a batch touched."""

    net: Link[Net]
    gradients: Many[Gradient]
    count: int
    means: Many[np.float32]
    squares: Many[np.float32]
    faded: Many[float]  # by row: what is left of the zero that `squares` began at
    scale: float
    rate: float


optimiser_at = finder(layout_of(Optimiser))


def has_room(tape: Tape, mind: Mind) -> bool:
    return tape.count < tape.room and tape.used + mind.inputs.count + mind.terms.count < tape.entry_room


@never_inline
def record_inputs(tape: Tape, mind: Mind, seat: int, worth: float) -> Decision:
    decision, blocks = tape.decisions[tape.count], mind.net.blocks
    decision.seat, decision.worth, decision.first_input = seat, worth, tape.used
    for index in range(mind.inputs.count):
        entry = tape.entries[decision.first_input + index]
        entry.row, entry.weight = mind.inputs.rows[index], mind.inputs.weights[index]
    tape.used += mind.inputs.count
    decision.first_option = decision.end = tape.used
    for block in range(blocks):
        store(tape.sums, tape.count * blocks + block, load(mind.sums, block))
    tape.count += 1
    return decision


@never_inline
def record_choice(tape: Tape, mind: Mind, decision: Decision, chosen: int, variety: float) -> None:
    terms, pulls, spreads, entropy = mind.terms, mind.pulls, mind.spreads, 0.0
    for index in range(mind.option_count):
        option = mind.options[index]
        option.worth = math.log(option.chance)
        entropy -= option.chance * option.worth
    for index in range(mind.option_count):
        option = mind.options[index]
        pull = (index == chosen) - option.chance
        spread = option.chance * (option.promise - variety * (option.worth + entropy))
        for place in range(option.first, option.end):
            pulls[terms.rows[place]] += pull * terms.weights[place]
            spreads[terms.rows[place]] += spread * terms.weights[place]
    used = tape.used
    for place in range(terms.count):
        row = terms.rows[place]
        entry = tape.entries[used]
        entry.row, entry.weight, entry.guidance = row, pulls[row], spreads[row]
        used += abs(pulls[row]) + abs(spreads[row]) > 1e-4  # a row that all the options share decides nothing
        pulls[row] = spreads[row] = 0.0
    decision.end = tape.used = used


def push(gradient: Gradient, row: int, place: int, amount: Vector) -> None:
    gradient.touched[row] = np.int8(1)
    store(gradient.sums, place, load(gradient.sums, place) + amount)


@never_inline
def add_gradient(gradient: Gradient, net: Net, tape: Tape, index: int, by_worth: float, by_choice: float) -> None:
    """Given the slopes of the aim along a decision's raw worth, and along its choice's log chance."""
    decision, blocks, entries = tape.decisions[index], net.blocks, tape.entries
    for place in range(decision.first_input, decision.first_option):
        gradient.usage[entries[place].row] += entries[place].weight
    for block in range(blocks):
        hidden = response(net, load(tape.sums, index * blocks + block))
        back = worth_weights(net, decision.seat, block) * by_worth
        for row in (WORTH_ROW, WORTH_ROW + 1 + decision.seat):
            push(gradient, row, row * blocks + block, hidden * by_worth)
        for place in range(decision.first_option, decision.end):
            row, slope = entries[place].row, by_choice * entries[place].weight + entries[place].guidance
            back = back + load(net.weights, row * blocks + block) * slope
            push(gradient, row, row * blocks + block, hidden * slope)
        back = back * response_slope(net, load(tape.sums, index * blocks + block))
        push(gradient, BIAS_ROW, BIAS_ROW * blocks + block, back)
        for place in range(decision.first_input, decision.first_option):
            row = entries[place].row
            push(gradient, row, row * blocks + block, back * entries[place].weight)


def summed_slope(adam: Optimiser, row: int, block: int) -> Vector:
    """The mean gradient of one vector over the batch, which this clears."""
    slope, place = filled(0.0), row * adam.net.blocks + block
    for lane in range(adam.count):
        gradient = adam.gradients[lane]
        if gradient.touched[row]:
            slope = slope + load(gradient.sums, place)
            store(gradient.sums, place, filled(0.0))
    return slope * adam.scale


@never_inline
def take_adam_step(adam: Optimiser, row: int, block: int, slope: Vector) -> Vector:
    place = row * adam.net.blocks + block
    slope = slope + 1e-12  # never so small that the processor slows down
    mean = load(adam.means, place) * MOMENTUM + slope * (1 - MOMENTUM)
    square = load(adam.squares, place) * MEMORY + slope * slope * (1 - MEMORY)
    step = mean * adam.rate / (root(square / (1 - adam.faded[row])) + 1e-5)
    store(adam.means, place, mean)
    store(adam.squares, place, square)
    store(adam.net.weights, place, load(adam.net.weights, place) + step)
    return step


def improve(address: int, unused: int, also_unused: int, third_unused: int, last_unused: int) -> int:
    """Step along the sum of the lanes' gradients, and clear those. Gives how many vectors it read.

    It steps as if each input had its mean taken off. Otherwise the common inputs would all push a unit the same way,
    until it was always on or always off.
    """
    adam, read = optimiser_at(address), 0
    net = adam.net
    for block in range(net.blocks):
        bias_slope, shift = summed_slope(adam, BIAS_ROW, block), filled(0.0)
        for row in range(net.rows):
            lanes, usage = 0, 0.0
            for lane in range(adam.count):
                lanes, usage = lanes + adam.gradients[lane].touched[row], usage + adam.gradients[lane].usage[row]
            if lanes:
                adam.faded[row] *= MEMORY if block == 0 else 1.0
                usual = usage * adam.scale
                slope = bias_slope if row == BIAS_ROW else summed_slope(adam, row, block) - bias_slope * usual
                shift = shift + take_adam_step(adam, row, block, slope) * usual
                read += lanes + 3
        store(net.weights, block, load(net.weights, block) - shift)
    for lane in range(adam.count):
        for row in range(net.rows):
            adam.gradients[lane].touched[row], adam.gradients[lane].usage[row] = np.int8(0), 0.0
    return read
