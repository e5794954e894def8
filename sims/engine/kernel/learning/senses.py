"""From a position to facts, and from facts to rows of a network."""

import math

from sims.engine.compiler.inlining import always_inline, never_inline
from sims.engine.compiler.instructions import lowest_bit, wrapping_add
from sims.engine.compiler.vectors import differing_words
from sims.engine.kernel import steps
from sims.engine.kernel.calls import ask_game
from sims.engine.kernel.hooks import OVER
from sims.engine.kernel.learning.records import (
    FRACTION,
    KIND_FACT,
    LARGEST_PART,
    LEAD_FACT,
    MARGIN_FACT,
    MOVE_FACT,
    PART_BITS,
    PILE,
    SEAT_FACT,
    SEAT_MOVE_FACT,
    TO_SCORE,
    TO_STALL,
    TRUTH,
    WHOLE,
    Cell,
    Lens,
    Mind,
    Slot,
    Terms,
    View,
    fraction_at,
    is_same_fact,
    truth_at,
    words_at,
)
from sims.engine.kernel.records import Facts, Job
from sims.engine.memory.records import Address
from sims.engine.pieces.rng import branch


def parts_at(address: int, cell: Cell) -> tuple[float, float]:
    """A cell's number, and 0; or, as a float can't hold every bit of a board, its low half and its high half."""
    number = words_at(address).whole
    if cell.form == FRACTION:
        return fraction_at(address).fraction, 0.0
    if cell.form == TRUTH:
        return 1.0 * truth_at(address).truth, 0.0
    if -LARGEST_PART < number < LARGEST_PART:
        return 1.0 * number, 0.0
    return 1.0 * (number & LARGEST_PART - 1), 1.0 * (number >> PART_BITS & LARGEST_PART - 1)


def read_cells(lens: Lens, facts: Facts, position: Address, seat: int, first: int) -> None:
    facts.count = 0
    for index in range(first, lens.cell_count):
        cell = lens.cells[seat * lens.cell_count + index]
        if cell.form == PILE:
            for place in range(words_at(position + cell.count_at).whole):
                facts.add(wrapping_add(cell.key, words_at(position + cell.offset + 8 * place).whole), 1.0)
        elif words_at(position + cell.offset).whole != 0:
            low, high = parts_at(position + cell.offset, cell)
            facts.add(cell.key, low)
            if high:
                facts.add(cell.key + 1, high)


def standing(mind: Mind, job: Job, seat: int) -> tuple[float, float]:
    """From `job.numbers`: the seat's, and its best rival's."""
    rival = -math.inf
    for other in range(mind.lens.players):
        if mind.sides[other] != mind.sides[seat]:
            rival = max(rival, job.numbers[other])
    return job.numbers[seat], rival if rival > -math.inf and mind.lens.aim != TO_SCORE else 0.0


def leads_in(mind: Mind, job: Job, position: Address, seat: int) -> tuple[float, float]:
    if not mind.lens.leads:
        return 0.0, 0.0
    ask_game(job, steps.LEADS, position, 0)
    return standing(mind, job, seat)


def note_sides(mind: Mind, job: Job, position: Address) -> None:
    for seat in range(mind.lens.players):
        mind.sides[seat] = ask_game(job, steps.SIDE, position, seat)


def add_leads(facts: Facts, seat: int, own: float, rival: float) -> None:
    facts.add(SEAT_FACT + seat, 1.0)
    facts.add(LEAD_FACT, own)
    facts.add(MARGIN_FACT, own - rival)


@never_inline
def gather(mind: Mind, job: Job, position: Address, seat: int, first_cell: int) -> tuple[float, float]:
    """Fill `job.facts` from a position that holds none of the others' secrets. Gives `leads_in` it."""
    lens, facts = mind.lens, job.facts
    if lens.observes:
        ask_game(job, steps.OBSERVE, position, seat)
    else:
        read_cells(lens, facts, position, seat, first_cell)
    own, rival = leads_in(mind, job, position, seat)
    add_leads(facts, seat, own, rival)
    mind.work.facts += facts.count + lens.number_count // 4
    return own, rival


@never_inline
def gather_option(mind: Mind, job: Job, position: Address, seat: int, move: int) -> None:
    """Fill `job.facts` with what an option is."""
    facts = job.facts
    facts.count = 0
    if mind.lens.parts:
        ask_game(job, steps.DESCRIBE, position, move)
    facts.add(branch(MOVE_FACT, move), 1.0)
    facts.add(branch(SEAT_MOVE_FACT + seat, move), 1.0)
    if mind.lens.kinds:
        facts.add(branch(KIND_FACT, ask_game(job, steps.KIND, position, move)), 1.0)


def value_in(facts: Facts, key: int) -> float:
    value = 0.0
    for index in range(facts.count):
        value += facts.values[index] if is_same_fact(facts.keys[index], key) else 0.0
    return value


def slot_for(lens: Lens, key: int) -> int:
    place = key & lens.mask
    while lens.slot_of[place] != 0 and not is_same_fact(lens.keys[place], key):
        place = place + 1 & lens.mask
    return lens.slot_of[place]


@never_inline
def fill_view(view: View, lens: Lens, facts: Facts) -> None:
    """Facts that the lens doesn't know are left out."""
    active, values, count = view.active, view.values, 0
    for index in range(view.count):
        values[active[index]] = 0.0
    for index in range(facts.count):
        slot, value = slot_for(lens, facts.keys[index]), facts.values[index]
        if slot != 0 and 0 < abs(value) < math.inf:
            if values[slot] == 0:
                active[count] = slot
                count += 1
            values[slot] += value
            if values[slot] == 0:  # it must stay listed once only
                values[slot] = 1e-30
    view.count = count


def add_bits(terms: Terms, first_row: int, count: int, bits: int, sign: float) -> None:
    bits &= (1 << count) - 1
    while bits:
        terms.add(first_row + lowest_bit(bits), sign)
        bits &= bits - 1


def add_size(terms: Terms, slot: Slot, value: float, sign: float) -> None:
    if value == 0:
        return
    if slot.scale:
        terms.add(slot.row, sign * min(max(value * slot.scale, -3.0), 3.0))
    if slot.knots:
        place = min(max((value - slot.low) * slot.grain, 0.0), slot.knots - 1.0)
        knot = int(place)
        terms.add(slot.row + 1 + knot, sign * (1 - place + knot))
        if place > knot:
            terms.add(slot.row + 2 + knot, sign * (place - knot))


@never_inline
def add_view(terms: Terms, lens: Lens, view: View) -> None:
    for index in range(view.count):
        slot, value = lens.slots[view.active[index]], view.values[view.active[index]]
        add_size(terms, slot, value, 1.0)
        if slot.bits:
            add_bits(terms, slot.row + 1 + slot.knots, slot.bits, int(value), 1.0)


def add_flips(terms: Terms, slot: Slot, old: int, new: int) -> None:
    add_bits(terms, slot.row + 1 + slot.knots, slot.bits, old & ~new, -1.0)
    add_bits(terms, slot.row + 1 + slot.knots, slot.bits, new & ~old, 1.0)


def add_amount_change(terms: Terms, slot: Slot, old: float, new: float, exactly: bool) -> None:
    if not slot.grain or old == new:
        return
    if exactly:
        add_size(terms, slot, old, -1.0)
        add_size(terms, slot, new, 1.0)
    elif slot.change_row:
        terms.add(slot.change_row + (new < old), math.sqrt(min(abs(new - old) * slot.grain, 4.0)))


def add_difference(terms: Terms, slot: Slot, old: float, new: float, exactly: bool) -> None:
    gained, lost = int(new) & ~int(old), int(old) & ~int(new)
    add_amount_change(terms, slot, old, new, exactly)
    if exactly:
        add_flips(terms, slot, int(old), int(new))
    elif slot.change_row:
        add_bits(terms, slot.change_row + 2, slot.bits, gained, 1.0)
        add_bits(terms, slot.change_row + 2 + slot.bits, slot.bits, lost, 1.0)


@never_inline
def add_changes(terms: Terms, lens: Lens, old: View, new: View, exactly: bool) -> None:
    """What differs between two views: as the terms that turn one into the other, or else as rises and falls."""
    for index in range(new.count):
        slot = new.active[index]
        if old.values[slot] != new.values[slot]:
            add_difference(terms, lens.slots[slot], old.values[slot], new.values[slot], exactly)
    for index in range(old.count):
        slot = old.active[index]
        if new.values[slot] == 0:
            add_difference(terms, lens.slots[slot], old.values[slot], 0.0, exactly)


def add_number_change(terms: Terms, lens: Lens, slot: int, old: float, new: float, exactly: bool) -> None:
    if slot and old != new and abs(old) + abs(new) < math.inf:
        add_difference(terms, lens.slots[slot], old, new, exactly)


@always_inline
def add_cell_change(terms: Terms, lens: Lens, cell: Cell, old: int, new: int, exactly: bool) -> None:
    """From the number at the address `old` to that at `new`."""
    slot, before, after = lens.slots[cell.slot], words_at(old).whole, words_at(new).whole
    if (
        exactly and cell.form == WHOLE and slot.bits and not slot.grain and before | after >= 0
    ):  # a board, which needs no floats
        add_flips(terms, slot, before & LARGEST_PART - 1, after & LARGEST_PART - 1)
        add_flips(terms, lens.slots[cell.high_slot], before >> PART_BITS, after >> PART_BITS)
    elif cell.form == WHOLE and not slot.bits and abs(before) | abs(after) < LARGEST_PART:
        add_amount_change(terms, slot, 1.0 * before, 1.0 * after, exactly)
    else:
        add_parts_change(terms, lens, cell, old, new, exactly)


@never_inline
def add_parts_change(terms: Terms, lens: Lens, cell: Cell, old: int, new: int, exactly: bool) -> None:
    (was, was_high), (now, now_high) = parts_at(old, cell), parts_at(new, cell)
    add_number_change(terms, lens, cell.slot, was, now, exactly)
    add_number_change(terms, lens, cell.high_slot, was_high, now_high, exactly)


@always_inline
def add_cell_changes(terms: Terms, lens: Lens, old: Address, new: Address, seat: int, exactly: bool) -> None:
    """`add_changes` for a flat state's numbers, which is much quicker than making a view of them."""
    for place in range(seat * lens.stretch_count, (seat + 1) * lens.stretch_count):
        stretch = lens.stretches[place]
        changed = differing_words(old + stretch.offset, new + stretch.offset) & stretch.read
        while changed:
            index = stretch.first_cells[lowest_bit(changed)]
            changed &= changed - 1
            while index >= 0:
                cell = lens.cells[index]
                add_cell_change(terms, lens, cell, old + cell.offset, new + cell.offset, exactly)
                index = cell.next_in_word


@never_inline
def look(mind: Mind, job: Job, position: Address, seat: int) -> tuple[float, float]:
    """Make `mind.inputs` all that the seat sees, and `mind.before` the facts that are no cell's number."""
    leads = gather(mind, job, position, seat, mind.lens.number_count)
    fill_view(mind.before, mind.lens, job.facts)
    mind.inputs.count = 0
    add_cell_changes(mind.inputs, mind.lens, mind.blank, position, seat, True)
    add_view(mind.inputs, mind.lens, mind.before)
    return leads


@never_inline
def add_comparisons(terms: Terms, lens: Lens, parts: View, seen: View) -> None:
    for index in range(parts.count):
        slot, count = parts.active[index], 0.0
        for place in range(lens.slots[slot].first_comparison, lens.slots[slot + 1].first_comparison):
            comparison = lens.comparisons[place]
            count += seen.values[comparison.slot]
            if comparison.row and count:
                terms.add(comparison.row, math.copysign(math.sqrt(min(abs(count), 9.0)), count))
                count = 0.0


def outcome_for(mind: Mind, job: Job, position: Address, ending: int, seat: int) -> float:
    """What the end of a game is worth: the share of the win, of which an unfinished game has none; or the score."""
    lens = mind.lens
    if lens.aim == TO_SCORE:
        ask_game(job, steps.SCORES, position, 0)
        return 0.5 + (job.numbers[seat] - lens.score_centre) * lens.score_scale
    if lens.aim == TO_STALL or ending != OVER:
        return 1.0 * (lens.aim == TO_STALL and ending != OVER)
    ask_game(job, steps.SHARES_WON, position, 0)
    return job.numbers[seat]
