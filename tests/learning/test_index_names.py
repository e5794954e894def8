from balance.learning.index_names import with_index_named
from sims.engine.contract.loading import load_game


def test_a_place_in_an_array_goes_by_the_name_that_the_game_gives_it():
    labels = "your hand[0]", "your rival's hand[4]", "your balls[1]", "turns"
    named = [with_index_named(load_game("campo4"), label) for label in labels]
    assert named == ["your hand[GOALKEEPER]", "your rival's hand[VAR]", "your balls[1]", "turns"]
