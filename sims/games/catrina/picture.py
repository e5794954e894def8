"""Catrina's board: marigolds against violets, with a sugar skull in the hole."""

import math

import sims

from .board import STRIDE, has, hole_cell
from .parameters import FIRST, NOBODY, SECOND, Rules
from .rules import State, seat_of

CELL, MARGIN, LEGEND = 64, 12, 30
FLOWERS = (("#f2a007", "#7a3b00", 10), ("#7b52c4", "#ffe9a8", 5))  # by seat: petals, heart, and how many petals
INK, BONE = "#2b1b3d", "#fdf8ee"
SKULL = (
    f'<path d="M-17 4a19 20 0 1 1 34 0q-1 6-7 8v9h-20v-9q-6-2-7-8z" fill="{BONE}"/>'
    f'<g fill="{INK}" stroke="#e0457b" stroke-width="2">'
    '<circle cx="-8" cy="-4" r="5"/><circle cx="8" cy="-4" r="5"/></g>'
    f'<path d="M0 3l3 6h-6z" fill="{INK}"/><path d="M-5 14v7M0 14v7M5 14v7" stroke="{INK}"/>'
    '<circle cy="-16" r="3" fill="#1aa39a"/>'
)
FACE_DOWN = f'<circle r="24" fill="#6f6580" stroke="{BONE}" stroke-dasharray="3 4"/>'


def flower(seat: int) -> str:
    """The two differ in shape as well as in colour."""
    colour, heart, petals = FLOWERS[seat]
    size = 4 + 36 / petals
    turns = (2 * math.pi * petal / petals for petal in range(petals))
    ring = "".join(
        f'<circle cx="{(25 - size) * math.sin(turn):.0f}" cy="{(size - 25) * math.cos(turn):.0f}" r="{size:.0f}"/>'
        for turn in turns
    )
    return f'<g fill="{colour}">{ring}<circle r="14"/></g><circle r="6" fill="{heart}"/>'


def contents(state: State, rules: Rules, cell: int, forgotten: int) -> str:
    if cell == hole_cell(rules.size):
        is_taken = state.free == 0 and state.owner != NOBODY
        return (f'<circle r="28" fill="{FLOWERS[seat_of(state, state.owner)][0]}"/>' if is_taken else "") + SKULL
    if has(state.free, cell):
        return ""
    if has(forgotten, cell):
        return FACE_DOWN
    return f'<use href="#catrina-{seat_of(state, FIRST if has(state.first, cell) else SECOND)}"/>'


@sims.picture
def picture(state: State, rules: Rules, seat: int | None, options: list[int]) -> str:
    forgotten = 0 if seat is None else (state.forgotten_by_1, state.forgotten_by_2)[seat]
    side = CELL * rules.size + 2 * MARGIN
    parts = [f'<defs><g id="catrina-0">{flower(0)}</g><g id="catrina-1">{flower(1)}</g></defs>']
    parts.append(f'<rect width="{side}" height="{side + LEGEND}" rx="12" fill="{INK}"/>')
    for row in range(rules.size):
        for column in range(rules.size):
            cell, x, y = STRIDE * row + column, MARGIN + CELL * column + CELL // 2, MARGIN + CELL * row + CELL // 2
            ground = "none" if cell == hole_cell(rules.size) else "#5a4775" if cell in options else "#42305a"
            square = f'<rect x="-30" y="-30" width="60" height="60" rx="8" fill="{ground}"/>'
            inside = contents(state, rules, cell, forgotten)
            parts.append(f'<g transform="translate({x} {y})" data-option="{cell}">{square}{inside}</g>')
    for each in range(2):
        x, name = MARGIN + 14 + each * (side // 2 - 8), "You" if each == seat else f"Seat {each + 1}"
        parts.append(f'<use href="#catrina-{each}" transform="translate({x} {side + 9}) scale(.42)"/>')
        parts.append(f'<text x="{x + 16}" y="{side + 14}" fill="{BONE}" font-size="14">{name}</text>')
    frame = f'viewBox="0 0 {side} {side + LEGEND}" width="{min(side, 380)}" font-family="sans-serif"'
    return f"<svg {frame} ><desc>The board</desc>{''.join(parts)}</svg>"
