"""What holds in every position of Campo 4, under any parameters in range."""

import itertools
from collections import Counter
from typing import Any

import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from sims.engine.memory import plain
from sims.errors import BalanceError
from sims.games import campo4
from sims.games.campo4.cards import BARRIER, BENCH, DEFENDER, FORWARD, FOUL, GOALKEEPER, KINDS, REFEREE, VAR
from sims.games.campo4.notation import (
    ALLOW,
    BLOCK,
    BUILD,
    PASS,
    PASS_FOUL,
    RAISE_BARRIER,
    SEND_OFF,
    TAKE_BALL,
    WITH_BENCH,
)
from sims.games.campo4.parameters import REMOVED, deck_mix
from sims.games.campo4.sets import COLOURS, ball_at, has
from sims.games.campo4.table import GOAL_WORTH
from tests.games.campo4_table import GAME, Table, cancel, discard, steal

SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
SETTINGS = st.fixed_dictionaries(
    {name: st.sampled_from(each.all_values() or []) for name, each in GAME.parameters.items() if name != "max_turns"}
    | {"max_turns": st.integers(1, 60).map(lambda fewer: 121 - 2 * fewer)}
    | {"players": st.sampled_from(GAME.players), "seed": st.integers(0, 2**32)}
)
BOTS = st.sampled_from(["random", *GAME.bots])


def dealt(setting: dict[str, Any]) -> Table:
    try:
        return Table(**setting)
    except BalanceError:
        reject()


def assert_nothing_made_or_lost(state: Any, rules: Any) -> None:
    on_table = {REFEREE: state.sent_off.bit_count(), BARRIER: state.behind_barrier.bit_count()}
    for card, copies in enumerate(deck_mix(rules)):
        piles = state.deck.count(card) + state.deck.count_discarded(card)
        assert piles + state.hand[:, card].sum() + on_table.get(card, 0) == copies
    for colour in range(COLOURS):
        removed = rules.unused_colours == REMOVED and colour >= rules.players
        assert state.ball_deck.count(colour) + state.balls[:, colour].sum() == rules.balls_per_colour * (not removed)
    assert state.hand.min() >= 0 and state.balls.min() >= 0 and state.deck.count_discarded(FOUL) == 0
    assert state.hand.sum(axis=1).max() <= rules.hand_size and state.parts.max() <= rules.goal_parts


def assert_summaries_agree(state: Any, rules: Any) -> None:
    seats = range(rules.players)
    for seat in seats:
        assert divmod(state.worth[seat], GOAL_WORTH) == (state.balls[seat, seat], state.balls[seat, :].sum())
    assert state.parts_turned == state.parts.sum()
    assert list(state.out_of_deck) == list(state.balls.sum(axis=0))
    assert state.balls_out == sum(1 << ball_at(*place) for place in zip(*state.balls.nonzero(), strict=True))
    assert state.complete == sum(1 << seat for seat in seats if state.parts[seat] == rules.goal_parts)
    assert state.over or state.empty_handed == sum(1 << seat for seat in seats if state.hand[seat].sum() == 0)


def options_one_by_one(table: Table) -> list[int]:
    """The options, worked out the slow and obvious way."""
    state, rules, me = table.state, table.rules, table.turn
    hand = table.hand(me)

    def ways(card: int, play: int) -> list[int]:
        return [play] * (card in hand) + [play + WITH_BENCH] * (BENCH in hand)

    if state.answering:
        return [ALLOW, *ways(GOALKEEPER, BLOCK)]
    rivals = [seat for seat in range(rules.players) if seat != me]
    exposed = [seat for seat in rivals if not has(state.behind_barrier, seat)]
    options = ways(FORWARD, TAKE_BALL) if state.ball_deck.size else []
    for seat in exposed if state.parts[me] == rules.goal_parts else [me]:
        options += ways(GOALKEEPER, BUILD + seat) if state.parts[seat] < rules.goal_parts else []
    options += [
        move for seat in exposed for each in set(table.balls(seat)) for move in ways(DEFENDER, steal(seat, each))
    ]
    if REFEREE in hand:
        options += [SEND_OFF + seat for seat in exposed if not has(state.sent_off, seat)]
    if VAR in hand:
        options += [cancel(seat, colour) for seat in [me, *exposed] for colour in set(table.balls(seat))]
    if BARRIER in hand:
        options.append(RAISE_BARRIER)
    if FOUL in hand and not state.foul_locked:
        options += [PASS_FOUL + seat for seat in rivals if table.hand(seat)]
    loose = [card for card in hand if card != FOUL]
    options += {discard(*cards) for size in range(len(loose)) for cards in itertools.combinations(loose, size + 1)}
    return [*options, PASS] if rules.free_pass or not options else options


@settings(SEEDED, max_examples=50)
@given(SETTINGS, BOTS)
def test_no_card_or_ball_is_ever_made_or_lost(setting: dict[str, Any], bot: str) -> None:
    table = dealt(setting)
    for _ in itertools.chain(table.walk(bot), ["the end"]):
        assert_nothing_made_or_lost(table.state, table.rules)
        assert_summaries_agree(table.state, table.rules)
    assert table.state.turns <= table.rules.max_turns


@settings(SEEDED, max_examples=30)
@given(SETTINGS)
def test_the_options_are_exactly_those_of_the_rules(setting: dict[str, Any]) -> None:
    table = dealt(setting)
    for _ in table.walk():
        assert sorted(table.legal) == sorted(options_one_by_one(table))
        assert campo4.playout_move(table.state, table.rules, table.rng) in table.legal


@settings(SEEDED, max_examples=12)
@given(SETTINGS)
def test_a_redeal_changes_only_what_the_seat_cannot_see(setting: dict[str, Any]) -> None:
    table = dealt(setting)
    for _ in table.walk():
        real, guess, seat = table.state, plain.snapshot(table.state), table.turn
        campo4.redeal(guess, table.rules, seat, table.rng)
        assert_nothing_made_or_lost(guess, table.rules)
        assert list(guess.hand[seat]) == list(real.hand[seat])
        assert list(guess.hand.sum(axis=1)) == list(real.hand.sum(axis=1))
        assert all(guess.deck.count_discarded(card) == real.deck.count_discarded(card) for card in range(KINDS))
        for name in set(GAME.state_layout.public_names) - {"hand", "deck"}:
            assert repr(getattr(guess, name)) == repr(getattr(real, name))


@pytest.mark.parametrize(
    "table",
    [
        Table([BENCH, DEFENDER, VAR, VAR, FOUL], hand_size=5).give(1, 0, 1),
        Table([GOALKEEPER, GOALKEEPER, REFEREE], free_pass=False).build(3),
        Table([DEFENDER], [GOALKEEPER, BENCH]).build(0, 3).give(1, 1).play(steal(1, 1)),
    ],
    ids=["a large hand", "no free pass", "a block"],
)
def test_random_picks_each_option_as_often(table: Table) -> None:
    picks = Counter(table.choice("random") for _ in range(200 * len(table.legal)))
    assert set(picks) == set(table.legal)
    assert chisquare(list(picks.values())).pvalue > 0.001
