import collections

import pytest

import sims
from sims.games.campo4.cards import FORWARD, GOALKEEPER, REFEREE
from sims.games.campo4.notation import BUILD, PASS, SEND_OFF, TAKE_BALL
from sims.games.campo4.scoring import DECIDERS
from tests.games.campo4_table import Table


def test_full_time_ends_a_game_in_which_nobody_builds():
    table = Table(full_time=2).play(*[PASS] * 5)
    assert table.turn == 2
    assert table.narrate(PASS).endswith("time is up, and the game ends")
    assert table.turn == sims.OVER


def test_added_time_runs_from_the_end_of_the_round_of_the_first_goal():
    table = Table([FORWARD], [GOALKEEPER], added_time=1).build(0, 2).play(*[PASS] * 4, BUILD + 1, *[PASS] * 3)
    assert table.turn == 2
    assert table.play(PASS).turn == sims.OVER


def test_the_first_complete_goal_can_part_level_players():
    table = Table([GOALKEEPER], decider="first_goal").build(0, 0, 3).build(2, 3).play(BUILD + 0)
    assert (table.winners, DECIDERS[table.row.decided_by], table.row.won_on_turn_order) == ([2], "total", False)


def test_the_last_ball_can_part_level_players():
    table = Table(players=2, decider="last_ball", full_time=1)
    table.state.ball_deck.empty_into([0] * 4)
    table.state.ball_deck.add(3, 2)
    assert table.play(TAKE_BALL, TAKE_BALL).winners == [1]


@pytest.mark.parametrize("decider", ["penalties", "last_ball", "first_goal"])
def test_a_decider_never_outweighs_a_ball(decider):
    table = Table([GOALKEEPER], decider=decider).give(1, 3).build(0, 0, 3).build(2, 3).play(BUILD + 0)
    assert (table.winners, DECIDERS[table.row.decided_by]) == ([1], "total")


def test_penalties_name_one_winner_and_favour_no_seat():
    tables = (Table(seed=seed, decider="penalties", full_time=1).play(PASS, PASS, PASS) for seed in range(150))
    wins = collections.Counter(tuple(table.winners) for table in tables)
    assert set(wins) == {(0,), (1,), (2,)}
    assert all(abs(count - 50) < 21 for count in wins.values())  # 3.6 standard errors of 5.8


def test_the_whistle_waits_for_its_round_and_then_ends_one_game_in_six_after_each_turn():
    lengths = collections.Counter()
    for seed in range(300):
        table = Table(seed=seed, whistle=2)
        while table.turn != sims.OVER:
            table.play(PASS)
        lengths[table.state.turns] += 1
    assert min(lengths) == 6
    assert abs(lengths[6] - 50) < 23 and abs(lengths[7] - 41.7) < 21  # 3.5 standard errors, of 6.5 and 6


def test_each_player_who_completes_their_own_goal_takes_the_prize():
    table = Table([GOALKEEPER], [GOALKEEPER], goal_prize=2).build(2, 2)
    assert "takes 2 of its colour" in table.narrate(BUILD + 0)
    table.play(BUILD + 1)
    assert (table.balls(0), table.balls(1)) == ([0, 0], [1, 1])
    assert [table.state.ball_deck.count(colour) for colour in range(4)] == [4, 4, 6, 6]


def test_a_goal_that_a_rival_completes_earns_no_prize():
    table = Table([GOALKEEPER], goal_prize=2).build(3, 2).play(BUILD + 1)
    assert (table.balls(0), table.balls(1)) == ([], [])


def test_the_prize_is_only_what_the_ball_deck_still_holds():
    table = Table([GOALKEEPER], goal_prize=3).give(1, *[0] * 5).build(2).play(BUILD + 0)
    assert (table.balls(0), table.state.ball_deck.size) == ([0], 18)


@pytest.mark.parametrize("players", [3, 4])
def test_under_a_decider_every_seat_is_offered_its_neighbour_first(players):
    table = Table(*[[REFEREE]] * players, players=players, decider="penalties", hand_size=2)
    for seat in range(players):
        table.state.seat = seat
        assert table.legal[: players - 1] == [SEND_OFF + (seat + step) % players for step in range(1, players)]


def test_a_decider_changes_the_order_of_the_options_and_not_the_options():
    table, printed = Table(players=3, decider="last_ball"), Table(players=3)
    for _ in table.walk():
        printed.state = table.state
        assert sorted(table.legal) == sorted(printed.legal)
