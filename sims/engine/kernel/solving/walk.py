"""Visits every position depth first, and settles each group that can lead to each other as it leaves it (Tarjan).

So only the options of unsettled positions are ever stored. The walk can stop and go on between any two positions.
"""

from sims.engine.compiler.addresses import call
from sims.engine.kernel.calls import ask_game, copy_position
from sims.engine.kernel.records import Job, job_at, moves_at
from sims.engine.kernel.solving.arrivals import chooser_of, obstacle, options_to_try, write_ending
from sims.engine.kernel.solving.listed_steps import LISTED_START, OPENING
from sims.engine.kernel.solving.records import (
    CONTINUOUS_CHANCE,
    DONE,
    ENDLESS_CHANCE,
    ENDLESS_LENGTH,
    FIRST_SIDE,
    GOING,
    NEEDS_ROOM,
    SETTLED,
    Frame,
    Links,
    Walk,
    listed_at,
    shifted,
    walk_at,
    words_at,
)
from sims.engine.kernel.solving.table import (
    EARLIER_MOVE,
    LAST_MOVE,
    MADE,
    fill_slots,
    key_of,
    mixed,
    play_outcome,
    slot_of,
)
from sims.engine.kernel.solving.values import HEADER, settle, sweep
from sims.engine.kernel.steps import SEAT
from sims.engine.memory.records import Address
from sims.engine.pieces.listed_rng import CONTINUOUS, FIRST_OUTCOME, NO_OUTCOME

MOST_OUTCOMES = 2**22  # of one move
PLACES = 2**16
SPARE = 8  # links that may be written between two looks at the room
_LINKS_A_PLAY = 16  # a sweep reads about this many in the time that a move takes
_LISTED, _DESCENDED = -1, -2


def position_of(walk: Walk, depth: int) -> Address:
    trail = walk.trail
    return shifted(trail.recent, (depth & 2 * trail.stretch - 1) * trail.size)


def _kept(walk: Walk, depth: int) -> Address:
    return shifted(walk.trail.kept, depth // walk.trail.stretch * walk.trail.size)


def _advance(walk: Walk, job: Job, depth: int, move: int, outcome: int) -> int:
    child = position_of(walk, depth + 1)
    walk.work += 1
    if depth > 0:
        return play_outcome(walk.lister, job, child, position_of(walk, depth), move, outcome)
    listed_at(walk.lister.rng)._begin(outcome)
    return call(walk.lister.program, LISTED_START, job, child, 0, walk.lister.rng)


def _have_at_hand(walk: Walk, job: Job) -> None:
    trail, depth = walk.trail, walk.depth
    if depth < trail.held_from:
        trail.held_from = depth - depth % trail.stretch
        if trail.held_from > 0:
            copy_position(job, position_of(walk, trail.held_from), _kept(walk, depth))
        for earlier in range(trail.held_from, depth):
            _advance(walk, job, earlier, walk.frames[earlier].move, walk.frames[earlier].outcome)
    trail.held_from = max(trail.held_from, depth + 2 - 2 * trail.stretch)  # the children take the oldest one's place


def _descend(walk: Walk, job: Job, entry: int) -> None:
    walk.depth += 1
    frame, links = walk.frames[walk.depth], walk.links
    frame.entry, frame.option, frame.outcome = entry, 0, FIRST_OUTCOME
    frame.link_count, frame.weight_count = links.count, links.weight_count
    if walk.depth % walk.trail.stretch == 0:
        copy_position(job, _kept(walk, walk.depth), position_of(walk, walk.depth))


def _key(walk: Walk, job: Job, position: Address, seat: int) -> int:
    key = key_of(walk.lister, job, position)
    if seat >= 0 and seat == walk.prover:  # its bot may answer the last move
        words = words_at(position).at
        key = mixed(key, words[EARLIER_MOVE]) if walk.looks_back else key
        return mixed(mixed(key, words[LAST_MOVE]), min(words[MADE], OPENING))
    return key


def _link(links: Links, first: int, entry: int, chance: float) -> None:
    """Add an outcome to the option whose links start at `first`. Those that lead to one position are joined."""
    place = links.places[entry & PLACES - 1]
    if first <= place < links.count and links.numbers[place] == entry:
        links.weights[links.weight_count - (links.count - place)] += chance
    else:
        links.places[entry & PLACES - 1] = links.count
        links.numbers[links.count], links.weights[links.weight_count] = entry, chance
        links.count, links.weight_count = links.count + 1, links.weight_count + 1


def _has_room(walk: Walk) -> bool:
    links = walk.links
    return (
        walk.table.count < walk.table.room
        and walk.depth + 1 < walk.room
        and links.count + SPARE < links.room
        and links.weight_count + SPARE < links.weight_room
    )


def _list_option(walk: Walk, job: Job, frame: Frame, option: int, move: int, outcome: int) -> int:
    """Link a move's outcomes from `outcome` on, or go down to the first that is new."""
    table, links, rng = walk.table, walk.links, listed_at(walk.lister.rng)
    parent, child, first = table.entries[frame.entry], position_of(walk, walk.depth + 1), links.count + 1
    links.count = first
    for _ in range(MOST_OUTCOMES):
        if not _has_room(walk):
            return NEEDS_ROOM
        frame.move = move
        seat = _advance(walk, job, walk.depth, move, outcome)
        if rng._fault:
            return CONTINUOUS_CHANCE if rng._fault == CONTINUOUS else ENDLESS_CHANCE
        chance, following, key = rng._probability, rng._next, _key(walk, job, child, seat)
        slot = slot_of(table, key)
        is_new = table.slots[slot] == 0
        if is_new:
            table.slots[slot], table.count = table.count, table.count + 1
        number = table.slots[slot]
        entry = table.entries[number]
        if is_new:
            entry.key, entry.earliest = key, number if seat >= 0 else SETTLED
            refusal = obstacle(walk, job, child, seat)
            if refusal != GOING:
                return refusal
            if seat >= 0:
                frame.option, frame.outcome = option, outcome
                return _DESCENDED
            write_ending(walk, job, child, seat, entry)
        parent.earliest = min(parent.earliest, entry.earliest)
        recurs = entry.earliest != SETTLED or entry.longest == ENDLESS_LENGTH
        parent.longest = ENDLESS_LENGTH if recurs else max(parent.longest, entry.longest + 1)
        _link(links, first, number, chance)
        if following == NO_OUTCOME:
            links.numbers[first - 1] = first - links.count
            if links.count == first + 1:
                links.numbers[first - 1], links.count, links.weight_count = number, first, links.weight_count - 1
            return _LISTED
        outcome = following
    return ENDLESS_CHANCE


def _list_options(walk: Walk, job: Job, frame: Frame) -> int:
    """Link all of the frame's options; unless one leads somewhere new, and the walk goes there first."""
    links, position, chooser = walk.links, position_of(walk, walk.depth), FIRST_SIDE
    options = moves_at(walk.options)
    options._count = 1  # the setup
    if walk.depth > 0:
        seat = ask_game(job, SEAT, position, 0)
        options, chooser = options_to_try(walk, job, position, seat), chooser_of(walk, seat)
    start, weight_start = links.count, links.weight_count
    while True:
        is_whole, status = frame.option == 0 and frame.outcome == FIRST_OUTCOME, _LISTED
        links.count += HEADER
        option, outcome = int(frame.option), frame.outcome
        while option < options._count and status == _LISTED:
            status = _list_option(walk, job, frame, option, options._items[option], outcome)
            option, outcome = option + 1, FIRST_OUTCOME
        if status == _LISTED and is_whole:
            links.numbers[start], links.numbers[start + 1] = frame.entry, chooser
            links.numbers[start + 2] = links.count - start - HEADER
            return _LISTED
        walk.wanted_links, walk.wanted_weights = links.count, links.weight_count
        links.count, links.weight_count = start, weight_start
        if status != _LISTED:
            return status
        frame.option, frame.outcome = 0, FIRST_OUTCOME  # all are known now, and their links must lie together


def _sweep_once(walk: Walk, frame: Frame) -> None:
    links, entries = walk.links, walk.table.entries
    walk.work += (links.count - frame.link_count) // _LINKS_A_PLAY
    moved = sweep(links, entries, frame)
    if moved and entries[frame.entry].longest == ENDLESS_LENGTH and walk.sweeps < walk.sweep_limit:
        walk.sweeps += 1
    else:
        settle(links, entries, frame)
        walk.most_sweeps, walk.sweeps, walk.depth = max(walk.most_sweeps, walk.sweeps), 0, walk.depth - 1


def walk_on(address: int, job_address: int, work: int, has_new_slots: int, unused: int) -> int:
    """Go on for about this much more work, and say how the walk stands."""
    walk, job = walk_at(address), job_at(job_address)
    if has_new_slots:
        fill_slots(walk.table)
    until = walk.work + work
    while walk.depth >= 0:
        frame = walk.frames[walk.depth]
        if walk.work > until:
            return GOING
        if walk.sweeps:
            _sweep_once(walk, frame)
            continue
        _have_at_hand(walk, job)
        status = _list_options(walk, job, frame)
        if status == _DESCENDED:
            _descend(walk, job, walk.table.count - 1)
        elif status != _LISTED:
            return status
        elif walk.table.entries[frame.entry].earliest == frame.entry:
            walk.sweeps = 1
        else:
            walk.depth -= 1
    return DONE
