import pytest

import balance
from balance import BalanceError


def test_walking_tic_tac_toe_finds_every_game_and_position():
    endings = {}

    def games_from(position):
        board = str(position)
        if board not in endings:
            endings[board] = sum(games_from(position.play(option)) for option in position.options) or 1
        return endings[board]

    assert games_from(balance.start("tic_tac_toe")) == 255_168
    assert len(endings) == 5478


def test_playing_and_replacing_leave_a_position_as_it_was():
    position = balance.start("pig", players=3)
    nearly = position.replace(banked=[95, 7, 0], at_risk=5)
    end = nearly.play(1)
    assert (end.over, end.seat, end.options, end.scores) == (True, None, [], (100, 7, 0))
    assert (nearly.seat, nearly.options, nearly.scores) == (1, [1], (95, 7, 0))
    assert (position.options, position.scores) == ([1, 0], (0, 0, 0))


def test_a_position_has_the_dice_of_the_first_game_of_its_seed():
    frame = balance.simulate("pig", games=1, seed=5)
    position = balance.start("pig", seed=5)
    for step in balance.replay(frame, 0).steps:
        position = position.play(int("banks" in step.text))
    assert position.over and position.scores == (frame.score_1[0], frame.score_2[0])


def test_search_is_asked_and_takes_the_win():
    position = balance.start("tic_tac_toe").play(0).play(3).play(1).play(4)
    assert position.ask("mcts:100") == 2


def test_the_state_can_only_be_read():
    with pytest.raises(TypeError, match="can't be changed"):
        balance.start("pig").state.at_risk = 3


@pytest.mark.parametrize(
    "slip, words",
    [
        (lambda position: position.play(7), "seat 1 may play 1 or 0"),
        (lambda position: position.replace(at_riks=1), "Did you mean 'at_risk'"),
        (lambda position: position.replace(banked=[1, 2, 3]), "holds 2 numbers"),
        (lambda position: position.replace(banked=[1.5, 2]), "whole numbers"),
        (lambda position: position.replace(banked=100).ask("random"), "game is over"),
    ],
)
def test_a_slip_is_named(slip, words):
    with pytest.raises(BalanceError, match=words):
        slip(balance.start("pig"))


def test_a_fault_in_a_position_names_the_games_line():
    with pytest.raises(balance.GameError, match="turn"):
        balance.start("pig").replace(seat=5)
