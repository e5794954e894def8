"""Positions by their fingerprints: 64 bits of all in them that bears on play."""

from sims.engine.compiler.addresses import call
from sims.engine.compiler.instructions import folded_product, signed, wrapping_add
from sims.engine.kernel.calls import copy_position
from sims.engine.kernel.records import Job
from sims.engine.kernel.solving.listed_steps import FINGERPRINT, LISTED_PLAY, UNTIMED_PLAY
from sims.engine.kernel.solving.records import Lister, Table, listed_at, words_at
from sims.engine.memory.records import Address
from sims.engine.pieces.decks import deck_layout

MADE, LAST_MOVE, EARLIER_MOVE = range(3)  # a position's first words
_SIZE, _DISCARDED, _UNDER, _CARDS = (
    deck_layout(1).offset(name) // 8 for name in ("size", "discarded", "_under", "_cards")
)
_SALT, _ODD = signed(0xD6E8FEB86659FD93), signed(0x9FB21C651E98DF25)


def mixed(key: int, word: int) -> int:
    return folded_product(wrapping_add(key, _SALT) ^ word, _ODD)


def _pile_key(position: Address, start: int, stop: int) -> int:
    """The same for the same cards in any order."""
    words, total = words_at(position).at, 0
    for place in range(start, stop):
        total = wrapping_add(total, mixed(mixed(0, words[place]), 0))
    return total


def key_of(lister: Lister, job: Job, position: Address) -> int:
    words = words_at(position).at
    key = mixed(0, words[MADE]) if lister.timed else 0
    if lister.by_hook:
        return mixed(key, call(lister.program, FINGERPRINT, job, position, lister.whole, 0))
    for index in range(lister.word_count):
        key = mixed(key, words[lister.words[index]] & lister.masks[index])
    for index in range(lister.deck_count):
        deck = lister.decks[index]
        cards, under = deck + _CARDS, words[deck + _UNDER]
        for place in range(cards, cards + under):
            key = mixed(key, words[place])
        key = mixed(key, _pile_key(position, cards + under, cards + words[deck + _SIZE]))
        discards = cards + lister.capacities[index]
        key = mixed(key, _pile_key(position, discards, discards + words[deck + _DISCARDED]))
    return key


def play_outcome(lister: Lister, job: Job, child: Address, position: Address, move: int, outcome: int) -> int:
    """Make `child` the position after one outcome of a move. Gives the next seat."""
    listed_at(lister.rng)._begin(outcome)
    copy_position(job, child, position)
    return call(lister.program, LISTED_PLAY if lister.timed else UNTIMED_PLAY, job, child, move, lister.rng)


def slot_of(table: Table, key: int) -> int:
    """The slot that holds the key's entry, or the empty one that would."""
    slot = key & table.mask
    while table.slots[slot] != 0 and table.entries[table.slots[slot]].key != key:
        slot = slot + 1 & table.mask
    return slot


def fill_slots(table: Table) -> None:
    for entry in range(1, table.count):
        slot = table.entries[entry].key & table.mask
        while table.slots[slot] != 0:
            slot = slot + 1 & table.mask
        table.slots[slot] = entry
