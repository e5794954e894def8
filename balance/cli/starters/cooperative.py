"""Leaky Roof: empty the buckets and patch the roof together, so that no room floods before the storm has passed."""

import sims

PLAYERS = range(1, 5)
COOPERATIVE = True
ROOMS = ("kitchen", "hall", "library", "nursery", "attic")  # in a row, from one end of the house to the other


class Rules(sims.Rules):
    hours: int = sims.printed(15, low=5, high=30, doc="Turns until the storm has passed")
    drips: int = sims.printed(3, low=1, high=5, doc="Rain cards turned after each turn")
    bucket: int = sims.printed(4, low=2, high=8, doc="Drips that a bucket holds")
    actions: int = sims.printed(2, low=1, high=4, doc="Actions in a turn")
    slates: int = sims.variant(2, low=0, high=5, doc="Slates to patch with", wording="Start with {value} slates.")


class Columns(sims.Columns):
    won: bool = sims.column("Whether the house stayed dry")


class State(sims.State):
    rain: sims.Hidden[list[str]]
    water: dict[str, int]
    patched: list[str]  # each slate stops one drip in its room, for every shuffle of the rain
    places: sims.PerSeat[int]
    hour: int


def act(state, rules, seat):
    place = state.places[seat]
    options = ["empty"]
    if place > 0:
        options.append("left")
    if place < len(ROOMS) - 1:
        options.append("right")
    if len(state.patched) < rules.slates:
        options.append("patch")
    action = yield sims.ask(seat, options, "action")
    if action == "empty":
        state.water[ROOMS[place]] = 0
    elif action == "patch":
        state.patched.append(ROOMS[place])
    else:
        state.places[seat] += 1 if action == "right" else -1


@sims.script
def game(state, rules, rng):
    state.water = dict.fromkeys(ROOMS, 0)
    for seat in range(rules.players):
        state.places[seat] = (2 * seat + 1) * len(ROOMS) // (2 * rules.players)
    while state.hour < rules.hours:
        for _ in range(rules.actions):
            yield from act(state, rules, state.hour % rules.players)
        for _ in range(rules.drips):
            if not state.rain:
                state.rain = [room for room in ROOMS for _ in range(3)]
                for room in state.patched:
                    if room in state.rain:
                        state.rain[state.rain.index(room)] = "dry"
                rng.shuffle(state.rain)
            room = state.rain.pop()
            if room != "dry":
                state.water[room] += 1
                if state.water[room] > rules.bucket:
                    return
        state.hour += 1


def score(state, rules, seat):
    """The score is shared, and search plays to raise it."""
    return state.hour


def columns(state, rules, row):
    row.won = state.hour == rules.hours


def heuristic(state, rules, legal, rng):
    """Empty a bucket that is filling, or else head for the fullest."""
    place = state.places[legal.seat]
    if state.water[ROOMS[place]] >= 2:
        return "empty"
    fullest = max(range(len(ROOMS)), key=lambda room: (state.water[ROOMS[room]], -abs(room - place)))
    if fullest == place:
        return "patch" if "patch" in legal else "empty"
    return "right" if fullest > place else "left"
