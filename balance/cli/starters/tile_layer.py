"""Mosaic Floor: lay a tile beside the others, and score for the patch of its colour that it joins."""

import sims

PLAYERS = range(2, 5)
COLOURS = ("ochre", "slate", "moss", "chalk")


class Rules(sims.Rules):
    tiles: int = sims.printed(6, low=3, high=10, doc="Tiles of each colour")
    on_offer: int = sims.printed(2, low=1, high=4, doc="Tiles to choose from")
    width: int = sims.printed(5, low=3, high=9, doc="Squares along each side of the floor")
    head_start: sims.PerSeat[int] = sims.variant(
        0, low=0, high=5, doc="Points to start with", wording="Seat {seat} starts with {value} points."
    )


class State(sims.State):
    bag: sims.Hidden[list[str]]
    offer: list[str]
    floor: dict[tuple[int, int], str]
    points: sims.PerSeat[int]


def beside(square):
    row, column = square
    return [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]


def free_squares(state, rules):
    squares = [(row, column) for row in range(rules.width) for column in range(rules.width)]
    return [each for each in squares if each not in state.floor and any(near in state.floor for near in beside(each))]


def patch_size(floor, square, colour):
    """How many tiles of one colour would be joined, with one more on `square`."""
    patch = [square]
    for inside in patch:  # the list grows as it is read
        patch += [near for near in beside(inside) if floor.get(near) == colour and near not in patch]
    return len(patch)


@sims.script
def game(state, rules, rng):
    state.bag = [colour for colour in COLOURS for _ in range(rules.tiles)]
    rng.shuffle(state.bag)
    state.floor[rules.width // 2, rules.width // 2] = state.bag.pop()
    state.points[:] = rules.head_start
    rounds = min(len(state.bag), rules.width**2 - 1) // rules.players
    for _ in range(rounds):
        for seat in range(rules.players):
            while state.bag and len(state.offer) < rules.on_offer:
                state.offer.append(state.bag.pop())
            options = [(colour, square) for square in free_squares(state, rules) for colour in state.offer]
            colour, square = yield sims.ask(seat, options, "lay")
            state.points[seat] += patch_size(state.floor, square, colour)
            state.offer.remove(colour)
            state.floor[square] = colour


def score(state, rules, seat):
    return state.points[seat]


def heuristic(state, rules, legal, rng):
    """Take the most points on offer."""
    sizes = [patch_size(state.floor, square, colour) for colour, square in legal]
    most = max(sizes)
    return rng.choice([option for place, option in enumerate(legal) if sizes[place] == most])
