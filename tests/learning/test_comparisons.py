import numpy as np

from balance.learning.comparisons import comparisons_in
from sims.engine.contract.observing import named, with_value

OFFERED, SHOWN, OTHER = (named(code, "") for code in (11, 22, 33))


def relations(offered, shown, other=()):
    sorts = ((OFFERED, offered), (SHOWN, shown), (OTHER, other))
    facts = [(with_value(sort, value), value) for sort, values in sorts for value in values]
    found = comparisons_in(np.array([int(key) for key, _ in facts]), np.arange(len(facts)) < len(offered))
    groups = found.groupby("relation")[["part", "seen"]]
    return sorted([(facts[part - 1][1], facts[seen - 1][1]) for part, seen in rows.to_numpy()] for _, rows in groups)


def test_the_same_word_in_an_option_and_in_view_is_one_relation_for_all_words():
    assert relations(["oak", "ash", "elm"], ["ash", "oak", "yew"]) == [[("oak", "oak"), ("ash", "ash")]]


def test_small_numbers_are_compared_by_size_too():
    assert relations([1, 2], [1, 2, 3]) == [[(1, 1), (2, 2)], [(1, 2), (1, 3), (2, 3)], [(2, 1)]]


def test_one_shared_value_is_taken_for_chance():
    assert relations(["oak", "ash"], ["oak", "yew"], ["ash"]) == []
