"""Catrina's parameters: our readings of the rulebook, and changes that might mend the game."""

import sims

PLAYERS = 2
LENGTH_UNIT = "tokens"
FIRST, SECOND, NOBODY = range(3)  # the colours, by who starts
TIE_TAKERS = (NOBODY, FIRST, SECOND)
ORTHOGONAL, DIAGONAL = range(2)
LARGEST_GROUP, ALL_GROUPS, NEIGHBOURS = range(3)
SHARED, TO_CATRINA = range(2)
ALTERNATE, ONE_TWO_TWO = range(2)


class Rules(sims.Rules):
    size: int = sims.printed(
        5, low=3, high=7, step=2, doc="Cells along a side", wording="Play on a board of {value} by {value} cells."
    )
    face_down: bool = sims.printed(False, doc="Tokens are placed face down, as in the rulebook's variation")
    contact: int = sims.reading(
        "orthogonal", choices=("orthogonal", "diagonal"), doc="Whether diagonal tokens connect, and touch the hole"
    )
    capture: int = sims.reading(
        "largest_group",
        choices=("largest_group", "all_groups", "neighbours"),
        doc="What takes the Catrina: the largest group at the hole, all such groups, or the tokens beside it",
    )
    catrina_tie: int = sims.reading("nobody", choices=("nobody", "first", "second"), doc="Who takes a tied Catrina")
    score_tie: int = sims.reading(
        "shared", choices=("shared", "catrina"), doc="Whether a tied game is shared, or goes to the Catrina's owner"
    )
    forgetting: float = sims.assumed(
        0.1,
        low=0,
        high=1,
        plausible=(0.02, 0.3),
        doc="Face down only: the chance, each turn and for each placed token, that a player forgets its colour",
    )
    komi: float = sims.variant(
        0,
        low=-10,
        high=10,
        step=0.5,
        plausible=(0.5, 1, 1.5, 2, 3),
        doc="Points added to the second player's score",
        wording="The second player adds {value} to their final score.",
    )
    turn_order: int = sims.variant(
        "alternate",
        choices=("alternate", "one_two_two"),
        doc="One token a turn; or one on the first turn and the last, and two on all others",
        wording={
            "one_two_two": "The first player places one token. After that, each turn places two, if you have two."
        },
    )
    pie_rule: bool = sims.variant(
        False,
        doc="After the first chosen token, seat 2 may swap colours",
        wording={True: "After the first token is placed, the other player may swap colours instead of placing."},
    )
    random_opening: int = sims.variant(
        0,
        low=0,
        high=23,
        plausible=(1, 2, 4),
        doc="Tokens of each player that are placed at random before play",
        wording="Before play, place {value} of each player's tokens on random cells.",
    )


def conflict(rules: Rules) -> str | None:
    tokens = (rules.size**2 - 1) // 2
    if rules.random_opening >= tokens:
        return f"random_opening is {rules.random_opening}, but with size {rules.size} it can be {tokens - 1} at most."
    return None
