"""Campo 4 in words, for replays. They show every card, those that the players can't see included."""

from collections.abc import Iterable

from .cards import CARD_NAMES, DISCARDABLE, FOUL, KINDS, copies_in
from .notation import (
    ALLOW,
    BUILD,
    PASS,
    PASS_FOUL,
    RAISE_BARRIER,
    SEND_OFF,
    STEAL,
    TAKE_BALL,
    action_of,
    card_of,
    discarded_by,
    is_discard,
    target_of,
)
from .parameters import FIRST_GOAL, LAST_BALL, PENALTIES, TURN_ORDER, Rules
from .rules import turn
from .scoring import tally
from .sets import COLOURS, has
from .table import State, everyone

COLOUR_NAMES = ("red", "blue", "green", "yellow")


def joined(words: Iterable[str]) -> str:
    *most, last = [*words] or ["nothing"]
    return f"{', '.join(most)} and {last}" if most else last


def named(card: int, copies: int = 1) -> str:
    name = CARD_NAMES[card]
    if copies > 1:
        return f"{copies} {name}{'es' if name.endswith('ch') else 's'}"
    return "the foul" if card == FOUL else f"a {name}"


def listed(counts: Iterable[int]) -> str:
    return joined(named(card, copies) for card, copies in enumerate(counts) if copies)


def taken_blind(before: State, after: State, rival: int) -> int:
    return next(card for card in range(KINDS) if after.hand[rival, card] < before.hand[rival, card])


def play_in_words(before: State, after: State, rules: Rules, move: int) -> str:
    seat, action, target, card = before.seat, action_of(move), target_of(move), named(card_of(move))
    if action == BUILD:
        whose = "its own" if target == seat else f"seat {target + 1}'s"
        won = after.balls[seat, seat] - before.balls[seat, seat]
        prize = f", and takes {won} of its colour from the ball deck as the prize" if won else ""
        return f"turns part {after.parts[target]} of {rules.goal_parts} of {whose} goal with {card}{prize}"
    if action == TAKE_BALL:
        colour = next(each for each in range(COLOURS) if after.balls[seat, each] > before.balls[seat, each])
        return f"takes a {COLOUR_NAMES[colour]} ball from the ball deck with {card}"
    if action == SEND_OFF:
        return f"puts a referee in front of seat {target + 1}"
    if action == RAISE_BARRIER:
        return "puts up a barrier"
    if action == PASS_FOUL:
        return f"takes {named(taken_blind(before, after, target))} blind from seat {target + 1} and gives it the foul"
    holder, ball = target // COLOURS, f"a {COLOUR_NAMES[target % COLOURS]} ball"
    if action == STEAL:
        return f"{'tries to steal' if after.answering else 'steals'} {ball} from seat {holder + 1} with {card}"
    return f"cancels {ball} of {'its own' if holder == seat else f'seat {holder + 1}'} with a VAR"


def drawn_cards(before: State, after: State, move: int) -> list[int]:
    """What the seat in turn drew: its new hand, less what the move left of the old one."""
    drawn = [after.hand[before.seat, card] - before.hand[before.seat, card] for card in range(KINDS)]
    if is_discard(move):
        for card in range(DISCARDABLE):
            drawn[card] += copies_in(discarded_by(move), card)
    elif not before.answering:
        drawn[card_of(move)] += 1
        if action_of(move) == PASS_FOUL:
            drawn[taken_blind(before, after, target_of(move))] -= 1
    return drawn


def describe_move(before: State, after: State, rules: Rules, move: int) -> str:
    who, drawn = f"Seat {before.seat + 1}", drawn_cards(before, after, move)
    if before.answering:
        ball = f"the {COLOUR_NAMES[before.wanted_colour]} ball"
        reply = f"doesn't block, and loses {ball}" if move == ALLOW else f"blocks with {named(card_of(move))}"
        text = f"Seat {before.victim + 1} {reply}"
    elif move == PASS:
        text = f"{who} passes"
    elif is_discard(move):
        text = f"{who} discards {listed(copies_in(discarded_by(move), card) for card in range(DISCARDABLE))}"
    else:
        text = f"{who} {play_in_words(before, after, rules, move)}"
    if any(drawn):
        text += f"; {who.lower()} draws {listed(drawn)}" if before.answering else f", then draws {listed(drawn)}"
    if after.deck.reshuffles > before.deck.reshuffles:
        text += " (the discards are reshuffled)"
    for skipped in range(after.skips - before.skips):
        text += f"; seat {(before.seat + 1 + skipped) % rules.players + 1} loses its turn to the referee"
    why = "every goal is complete" if after.complete == everyone(rules) else "time is up"
    return f"{text}; {why}, and the game ends" if after.over else text


def seat_in_words(state: State, rules: Rules, seat: int) -> str:
    balls = joined(f"{count} {name}" for count, name in zip(state.balls[seat, :], COLOUR_NAMES, strict=True) if count)
    notes = {
        "behind a barrier": state.behind_barrier,
        "facing a referee": state.sent_off,
        "can't pass the foul yet": state.foul_locked,
    }
    facts = [
        f"goal {state.parts[seat]} of {rules.goal_parts}",
        f"balls: {balls}" if state.balls[seat, :].sum() else "no balls",
        f"holds {listed(state.hand[seat, :])}",
        *(note for note, seats in notes.items() if has(seats, seat)),
    ]
    return f"Seat {seat + 1} ({COLOUR_NAMES[seat]}): {'; '.join(facts)}"


def final_count(state: State, rules: Rules) -> list[str]:
    """What the scores leave unsaid: the foul's toll, and how a tie was split."""
    seats = range(rules.players)
    tallies = [tally(state, seat) for seat in seats]
    fouled = [seat for seat in seats if tallies[seat][0] < state.balls[seat, seat]]
    lines = [f"The foul costs seat {seat + 1} a {COLOUR_NAMES[seat]} ball" for seat in fouled]
    best = max(tallies)
    level = [seat for seat in seats if tallies[seat][0] == best[0]]
    if state.over and len(level) > 1:
        names, totals = joined(str(seat + 1) for seat in level), joined(str(tallies[seat][1]) for seat in level)
        lines.append(f"Seats {names} are level on their own colours, so all their balls count: {totals}")
        claims = {seat: state.claim[seat] for seat in seats if tallies[seat] == best}
        favoured = [seat for seat, claim in claims.items() if claim == max(claims.values())]
        if len(favoured) < len(claims):
            how = {PENALTIES: "wins on penalties", LAST_BALL: "gained a ball last", FIRST_GOAL: "had a goal first"}
            lines.append(f"Of those with the most, seat {favoured[0] + 1} {how[rules.decider]}")
        elif len(favoured) > 1 and rules.tie_break == TURN_ORDER:
            lines.append("Of those with the most, the earliest in turn order wins")
    return lines


def describe_state(state: State, rules: Rules) -> str:
    piles = f"Game deck {state.deck.size}, discard pile {state.deck.discarded}, ball deck {state.ball_deck.size}"
    ending = final_count(state, rules) if turn(state, rules) < 0 else []
    return "\n".join([*(seat_in_words(state, rules, seat) for seat in range(rules.players)), piles, *ending])
