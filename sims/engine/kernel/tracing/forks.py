"""Stops a game where cards are on offer, and plays it out from there with each card and with none, on the same luck."""

from sims.engine.compiler.addresses import finder
from sims.engine.compiler.inlining import never_inline
from sims.engine.compiler.instructions import is_raised
from sims.engine.kernel import steps
from sims.engine.kernel.calls import ask_game, choice_of, copy_position, options_in, play_move, start_position
from sims.engine.kernel.hooks import OVER
from sims.engine.kernel.loop import CHANCE_STREAM
from sims.engine.kernel.records import Job, Streams
from sims.engine.memory.records import Address, Link, Many, Record, layout_of
from sims.engine.pieces.rng import Rng, branch

NO_CARD = -1


class Card(Record):
    """Counts, and sums over its trials of what taking it added."""

    offered: int
    taken: int
    seen_at: int  # so that a card that is offered twice at one decision counts once
    trials: int
    gain: float  # in the share of the win; or without rivals, in the score
    gain_squared: float
    margin: float  # in points over the rivals
    margin_squared: float


class Pair(Record):
    """The trials of one card by a seat that had taken another."""

    trials: int
    margin: float
    margin_squared: float


class Forks(Record):
    job: Link[Job]
    players: int
    has_rivals: bool
    position: Address
    fork: Address
    trial: Address
    chance: Rng
    sampler: Rng
    streams: Link[Streams]
    by_kind: bool
    keys: Many[int]  # the moves or kinds that take a card, in order
    key_cards: Many[int]
    key_count: int
    cards: Many[Card]
    open_cards: int
    quota: int  # of trials for each card
    decisions: int
    forked_at: int
    paired: int  # the number of cards, or 0 if they are too many to pair
    pairs: Many[Pair]
    first_taken: Many[int]  # the decision, by seat and card; 0 if none
    moves: Many[int]  # those on offer
    move_cards: Many[int]
    result: float
    margin: float


forks_at = finder(layout_of(Forks))


def card_of(forks: Forks, position: Address, move: int) -> int:
    key, low, high = ask_game(forks.job, steps.KIND, position, move) if forks.by_kind else move, 0, forks.key_count
    while low < high:
        middle = (low + high) // 2
        if forks.keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return forks.key_cards[low] if low < forks.key_count and forks.keys[low] == key else NO_CARD


@never_inline
def list_offers(forks: Forks, position: Address) -> int:
    legal = options_in(forks.job, position)
    for index in range(legal._count):
        forks.moves[index] = legal._items[index]
        forks.move_cards[index] = card_of(forks, position, legal._items[index])
    return legal._count


def set_streams(forks: Forks, key: int) -> None:
    forks.chance._counter = branch(key, CHANCE_STREAM)
    for seat in range(forks.players):
        forks.streams.of[seat]._counter = branch(key, seat)


@never_inline
def play_out(forks: Forks, seat: int, move: int, key: int) -> None:
    """Leaves the seat's `result` and `margin`. An unfinished game is nobody's win."""
    job, position = forks.job, forks.trial
    copy_position(job, position, forks.fork)
    set_streams(forks, key)
    mover = play_move(job, position, move, forks.chance)
    while mover >= 0 and not is_raised(job.stop):
        chosen = choice_of(job.bots[mover], job, position, forks.streams.of[mover])
        mover = play_move(job, position, chosen, forks.chance)
    ask_game(job, steps.SCORES, position, 0)
    forks.result = forks.margin = job.numbers[seat]
    if forks.has_rivals:
        side, total, rivals = ask_game(job, steps.SIDE, position, seat), 0.0, 0
        for other in range(forks.players):
            if ask_game(job, steps.SIDE, position, other) != side:
                total, rivals = total + job.numbers[other], rivals + 1
        forks.margin -= total / max(rivals, 1)
        ask_game(job, steps.SHARES_WON, position, 0)
        forks.result = job.numbers[seat] if mover == OVER else 0.0


def find_fork(forks: Forks, key: int) -> int:
    """Play a game, and keep any one of its choices that offer a card still to be tried. Gives its seat, or -1."""
    job, position, found, chooser = forks.job, forks.position, 0, -1
    set_streams(forks, key)
    for index in range(forks.players * forks.paired):
        forks.first_taken[index] = 0
    seat = start_position(job, position, forks.chance)
    while seat >= 0 and not is_raised(job.stop):
        move = choice_of(job.bots[seat], job, position, forks.streams.of[seat])
        count, has_card = list_offers(forks, position), False
        forks.decisions += 1
        for index in range(count if count > 1 else 0):
            if forks.move_cards[index] != NO_CARD:
                card = forks.cards[forks.move_cards[index]]
                has_card = has_card or card.trials < forks.quota
                card.offered += card.seen_at != forks.decisions
                card.taken += forks.moves[index] == move
                card.seen_at, own = forks.decisions, seat * forks.paired + forks.move_cards[index]
                if forks.paired and forks.moves[index] == move and forks.first_taken[own] == 0:
                    forks.first_taken[own] = forks.decisions
        found += has_card
        if has_card and forks.sampler.below(found) == 0:
            copy_position(job, forks.fork, position)
            chooser, forks.forked_at = seat, forks.decisions
        seat = play_move(job, position, move, forks.chance)
    return chooser


def other_move(forks: Forks, count: int) -> int:
    """Any option that takes no card; or where every option takes one, any at all."""
    move, found = forks.moves[forks.sampler.below(count)], 0
    for index in range(count):
        if forks.move_cards[index] == NO_CARD:
            found += 1
            if forks.sampler.below(found) == 0:
                move = forks.moves[index]
    return move


def note_pairs(forks: Forks, seat: int, card: int, added: float) -> None:
    for other in range(forks.paired):
        if 0 < forks.first_taken[seat * forks.paired + other] < forks.forked_at:
            pair = forks.pairs[card * forks.paired + other]
            pair.trials += 1
            pair.margin, pair.margin_squared = pair.margin + added, pair.margin_squared + added * added


def try_cards(forks: Forks, seat: int, key: int) -> None:
    count = list_offers(forks, forks.fork)
    start, has_base, result, margin = forks.sampler.below(count), False, 0.0, 0.0
    forks.decisions += 1
    for turn in range(count):
        index = (start + turn) % count
        if forks.move_cards[index] == NO_CARD:
            continue
        card = forks.cards[forks.move_cards[index]]
        if card.trials == forks.quota or card.seen_at == forks.decisions:
            continue
        if not has_base:
            play_out(forks, seat, other_move(forks, count), key)
            has_base, result, margin = True, forks.result, forks.margin
        play_out(forks, seat, forks.moves[index], key)
        gain, added = forks.result - result, forks.margin - margin
        card.trials, card.seen_at = card.trials + 1, forks.decisions
        card.gain, card.gain_squared = card.gain + gain, card.gain_squared + gain * gain
        card.margin, card.margin_squared = card.margin + added, card.margin_squared + added * added
        note_pairs(forks, seat, forks.move_cards[index], added)
        forks.open_cards -= card.trials == forks.quota


def fork_games(address: int, first: int, games: int, unused: int, also_unused: int) -> int:
    forks = forks_at(address)
    for number in range(first, first + games):
        if forks.open_cards == 0 or is_raised(forks.job.stop):
            break
        key = branch(forks.job.key, number)
        seat = find_fork(forks, key)
        if seat >= 0:
            try_cards(forks, seat, branch(key, CHANCE_STREAM - 1))
    return 0
