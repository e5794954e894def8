"""Who wins a game of Campo 4, and the columns that say how."""

import sims

from .cards import FOUL
from .parameters import TURN_ORDER, Rules
from .sets import COLOURS, SEATS, only
from .standings import best_claims, best_of, if_holding_foul, standing
from .table import GOAL_WORTH, State, everyone

DECIDERS = ("own colour", "total", "turn order", "shared", "unfinished")
BY_COLOUR, BY_TOTAL, BY_TURN_ORDER, BY_NOTHING, UNDECIDED = range(len(DECIDERS))


class Columns(sims.Columns):
    reshuffles: int = sims.column("Times that the discard pile became the game deck")
    steals: int = sims.column("Balls stolen")
    blocks: int = sims.column("Steals that were blocked")
    skips: int = sims.column("Turns lost to a referee")
    decided_by: int = sims.label("What set the winner apart from the runner-up", names=DECIDERS)
    won_on_turn_order: bool = sims.column("Whether it took turn order to name the winner")
    goalless: bool = sims.column("Whether every player scored 0")
    foul_decided: bool = sims.column("Whether the foul's penalty changed who won")
    first_goal: int = sims.label("The seat whose goal was complete first, or 0 for none", high=SEATS)
    first_goal_won: bool = sims.column("Whether that seat won, alone or jointly")


def tally(state: State, seat: int) -> tuple[int, int]:
    """A seat's balls of its own colour and in all. Holding the foul costs it one of its own, if it has any."""
    own = state.balls[seat, seat]
    toll = min(own, state.hand[seat, FOUL])
    return own - toll, sum(state.balls[seat, colour] for colour in range(COLOURS)) - toll


def score(state: State, rules: Rules, seat: int) -> float:
    return tally(state, seat)[0]


def tie_break(state: State, rules: Rules, seat: int) -> tuple[int, int, int]:
    return tally(state, seat)[1], state.claim[seat], -seat if rules.tie_break == TURN_ORDER else 0


def lead(state: State, rules: Rules, seat: int) -> float:
    """Scores are so low that the total often says who is ahead. Turn order alone is no lead."""
    return standing(state, seat, if_holding_foul(state, seat)) / GOAL_WORTH


def winners_among(state: State, rules: Rules, level: int) -> int:
    """Who wins, of a set of seats that are level at the top."""
    level = best_claims(state, rules, level)
    return only(sims.lowest_bit(level)) if rules.tie_break == TURN_ORDER else level


def columns(state: State, rules: Rules, row: Columns) -> None:
    row.reshuffles, row.steals, row.blocks, row.skips = state.deck.reshuffles, state.steals, state.blocks, state.skips
    row.first_goal = sims.lowest_bit(state.first_goal) + 1 if state.first_goal else 0
    seats, fouled = everyone(rules), sum(if_holding_foul(state, seat) for seat in range(rules.players))
    level, best = best_of(state, seats, fouled)
    row.goalless = best < GOAL_WORTH
    if not state.over:
        row.decided_by = UNDECIDED
        return
    if sims.count_bits(best_claims(state, rules, level)) > 1:
        row.decided_by = BY_TURN_ORDER if rules.tie_break == TURN_ORDER else BY_NOTHING
    elif sims.count_bits(level) > 1:
        row.decided_by = BY_TOTAL  # for a decider too: recorded runs hold the names, so they can't grow
    else:
        _, second = best_of(state, seats & ~level, fouled)
        row.decided_by = BY_COLOUR if best // GOAL_WORTH > second // GOAL_WORTH else BY_TOTAL
    winners = winners_among(state, rules, level)
    row.won_on_turn_order = row.decided_by == BY_TURN_ORDER
    row.foul_decided = winners != winners_among(state, rules, best_of(state, seats, 0)[0])
    row.first_goal_won = winners & state.first_goal != 0
