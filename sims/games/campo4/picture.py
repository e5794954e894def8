"""Campo 4's table: a strip of pitch for each seat, with its goal, its balls and its hand."""

import sims

from .cards import CARD_NAMES, DISCARDABLE, FOUL, KINDS, copies_in
from .notation import ALLOW, card_of, discarded_by, is_discard
from .parameters import Rules
from .rules import turn
from .sets import COLOURS, has
from .table import State
from .text import COLOUR_NAMES

WIDTH, STRIP, TOP, CARD = 440, 92, 34, 54
PAINTS = ("#d55e00", "#3d9be0", "#8fd694", "#f0e442")
CHALK, INK = "#f4fbf4", "#14261a"
# A sign for each kind of card, drawn around the origin.
SIGNS = (
    '<path d="M-8 11v-9l-5-6 3-2 4 4v-9h3v-2h3v2h3v1h3v4h3v17z" fill="#e69f00"/>',
    '<path d="M0-12l11 4v8q-1 9-11 13q-10-4-11-13v-8z" fill="#0072b2"/>',
    '<path d="M0-12l11 12h-6v12h-10v-12h-6z" fill="#d55e00"/>',
    f'<path d="M-4-6h17v6h-9a8 8 0 1 1-8-6z" fill="{INK}"/>',
    f'<path d="M-12-9h24v15h-24zM0 6v5M-6 11h12" fill="#9fd3f5" stroke="{INK}" stroke-width="2"/>',
    '<path d="M-13-7h26M-13 1h26M-9-7v17M9-7v17" stroke="#8a5a2b" stroke-width="4"/>',
    '<path d="M-9-10v21M0-10v21M9-10v21" stroke="#6b6b6b" stroke-width="6" stroke-linecap="round"/>',
    '<rect x="-8" y="-11" width="16" height="22" rx="2" fill="#c1121f" transform="rotate(12)"/>',
)


def words(x: float, y: float, text: object, size: int = 12, colour: str = CHALK, anchor: str = "start") -> str:
    return f'<text x="{x:g}" y="{y:g}" font-size="{size}" fill="{colour}" text-anchor="{anchor}">{text}</text>'


def uses(move: int, card: int) -> bool:
    if is_discard(move):
        return card < DISCARDABLE and copies_in(discarded_by(move), card) > 0
    return move != ALLOW and card_of(move) == card


def card_at(x: float, card: int | None, options: list[int]) -> str:
    outline = f'<rect x="{1 - CARD // 2}" width="{CARD - 2}" height="72" rx="5" stroke="{INK}"'
    if card is None:
        back = f'{outline} fill="#1d4e75"/><circle cy="36" r="13" fill="none" stroke="{CHALK}"/>'
        return f'<g transform="translate({x:.0f} 8)">{back}</g>'
    moves = "|".join(str(move) for move in options if uses(move, card))
    face = f'{outline} fill="#fffdf5"/><g transform="translate(0 28)">{SIGNS[card]}</g>'
    label = words(0, 62, CARD_NAMES[card], 9, INK, "middle")
    return f'<g transform="translate({x:.0f} 8)" data-option="{moves}">{face}{label}</g>'


def hand(state: State, owner: int, seat: int | None, options: list[int]) -> str:
    cards: list[int | None] = [card for card in range(KINDS) for _ in range(state.hand[owner, card])]
    if seat not in (None, owner):
        cards = sorted((FOUL if card == FOUL and state.foul_shown else None for card in cards), key=bool)
    step = min(CARD + 2, 130 / max(len(cards) - 1, 1))
    return "".join(card_at(272 + step * n, card, options if owner == seat else []) for n, card in enumerate(cards))


def goal(state: State, rules: Rules, owner: int) -> str:
    """A net with a panel for each part, painted once that part is turned."""
    width = 72 / rules.goal_parts
    return "".join(
        f'<rect x="{12 + part * width:.0f}" y="30" width="{width:.0f}" height="28" stroke="{CHALK}" '
        + (f'fill="{PAINTS[owner]}"/>' if part < state.parts[owner] else 'fill="none" stroke-dasharray="3 3"/>')
        for part in range(rules.goal_parts)
    )


def balls(state: State, owner: int) -> str:
    return "".join(
        f'<g><title>{COLOUR_NAMES[colour]} balls</title><circle cx="{112 + 34 * colour}" cy="40" r="13" '
        f'fill="{PAINTS[colour]}" stroke="{CHALK}" stroke-width="{3 if colour == owner else 1}"/>'
        f"{words(112 + 34 * colour, 45, state.balls[owner, colour], 14, INK, 'middle')}"
        f"{words(112 + 34 * colour, 64, COLOUR_NAMES[colour], 9, CHALK, 'middle')}</g>"
        for colour in range(COLOURS)
        if state.balls[owner, colour]
    )


def strip(state: State, rules: Rules, owner: int, seat: int | None, options: list[int]) -> str:
    name = f"Seat {owner + 1}, {COLOUR_NAMES[owner]}{' (you)' if owner == seat else ''}"
    marks = {"barrier": state.behind_barrier, "referee": state.sent_off, "keeps the foul": state.foul_locked}
    notes = [note for note, seats in marks.items() if has(seats, owner)]
    if state.answering and state.victim == owner:
        notes.append(f"seat {state.seat + 1} wants a {COLOUR_NAMES[state.wanted_colour]} ball")
    edge = f'stroke="{CHALK}" stroke-width="2"' if turn(state, rules) == owner else ""
    return (
        f'<g transform="translate(0 {TOP + STRIP * owner})">'
        f'<rect x="4" width="{WIDTH - 8}" height="{STRIP - 4}" rx="6" fill="#27693a" {edge}/>'
        f"{words(12, 19, name, 13)}{goal(state, rules, owner)}{balls(state, owner)}"
        f"{words(12, 80, '; '.join(notes), 11, '#ffe9a8')}{hand(state, owner, seat, options)}</g>"
    )


@sims.picture
def picture(state: State, rules: Rules, seat: int | None, options: list[int]) -> str:
    height = TOP + STRIP * rules.players
    piles = f"Deck {state.deck.size} · Discards {state.deck.discarded} · Ball deck {state.ball_deck.size}"
    strips = "".join(strip(state, rules, owner, seat, options) for owner in range(rules.players))
    return (
        f'<svg viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" font-family="sans-serif"><desc>The table</desc>'
        f'<rect width="{WIDTH}" height="{height}" rx="10" fill="#1b4d2a"/>{words(12, 22, piles, 13)}{strips}</svg>'
    )
