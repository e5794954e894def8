"""What can be changed in Big Bazar: the box, a handicap, and the people at the table."""

import sims

MOST_COLOURS, MOST_PER_COLOUR, MOST_BOMBS = 5, 20, 10
MOST_CARDS = MOST_COLOURS * (MOST_PER_COLOUR + 1) + MOST_BOMBS

# How long each question takes to think about, against the average one. These are guesses: what can be read off the
# picture is quick, and what has to be searched for in memory is slow. `question_contrast` scales the differences.
QUESTIONS = {
    "colour": 0.4,
    "first letter": 0.6,
    "accessory": 0.7,
    "sound": 0.8,
    "legs": 0.9,
    "heaviest": 1.0,
    "habitat": 1.2,
    "family": 1.3,
    "last letter": 1.4,
    "rhyme": 1.7,
}
QUESTION_COUNT = len(QUESTIONS)


class Rules(sims.Rules):
    bombs: int = sims.printed(
        5,
        low=0,
        high=MOST_BOMBS,
        plausible=(0, 10),
        doc="Bomb cards in the deck",
        wording="The number of Bomb cards to shuffle into the deck is {value}.",
    )
    colours: int = sims.assumed(
        5,
        low=2,
        high=MOST_COLOURS,
        plausible=(3, 4),
        doc="Colours in the deck, each with one Colour card and one token",
        wording="Play with the cards of {value} colours, and as many tokens.",
    )
    cards_per_colour: int = sims.assumed(
        10,
        low=4,
        high=MOST_PER_COLOUR,
        plausible=(8, 12),
        doc="Picture cards of each colour",
        wording="Play with {value} picture cards of each colour.",
    )
    bomb_points: int = sims.reading(
        1,
        low=0,
        high=1,
        plausible=(0, 1),
        doc="What a bomb scores for the player who flips it",
        wording={0: "Bombs don't count in your final score.", 1: "Each bomb that you flip counts as a card won."},
    )
    head_start: sims.PerSeat[int] = sims.variant(
        0,
        low=0,
        high=50,
        plausible=(1, 5, 10),
        doc="Cards added to a seat's score",
        wording="The player in seat {seat} adds {value} to their count of cards.",
    )
    wins_ties: sims.PerSeat[bool] = sims.variant(
        False,
        doc="Whether a seat wins a tie alone, which is worth half a card",
        wording={True: "The player in seat {seat} wins any tie that they are in."},
    )
    slowness: sims.PerSeat[float] = sims.assumed(
        1,
        low=0.5,
        high=4,
        plausible=(1.5, 1.8),
        doc="A factor on a seat's answer times: 1 for an adult, about 1.5 at age 12 and 1.8 at age 10",
    )
    error_rate: sims.PerSeat[float] = sims.assumed(
        0.1,
        low=0,
        high=0.5,
        plausible=(0.03, 0.25),
        doc="A seat's chance of a wrong answer to an average question that has not just changed",
    )
    flipper_edge_ms: float = sims.assumed(
        0,
        low=0,
        high=1000,
        plausible=(100, 250),
        doc="Milliseconds by which the player who flips a card sees it first, in the duel that it starts",
    )
    naming_ms: float = sims.assumed(
        742,
        low=200,
        high=2000,
        plausible=(600, 1000),
        doc="Mean milliseconds to see a picture and say a word, with no thinking",
    )
    thinking_ms: float = sims.assumed(
        1200,
        low=0,
        high=5000,
        plausible=(600, 2400),
        doc="Mean milliseconds of thought that an average question takes",
    )
    thinking_spread: float = sims.assumed(
        0.6,
        low=0,
        high=1.5,
        plausible=(0.3, 0.9),
        doc="How much thinking time varies from one answer to the next: the standard deviation of its logarithm",
    )
    question_contrast: float = sims.assumed(
        1,
        low=0,
        high=1.5,
        plausible=(0, 1.5),
        doc="How much the ten questions differ: at 0 they are alike, and at 1 a rhyme is 4 times as hard as a colour",
    )
    switch_ms: float = sims.assumed(
        200,
        low=0,
        high=2000,
        plausible=(94, 310),
        doc="Extra milliseconds when a colour's question has changed since its last duel",
    )
    switch_errors: float = sims.assumed(
        1.5,
        low=1,
        high=4,
        plausible=(1.2, 2.5),
        doc="A factor on the chance of a wrong answer when a colour's question has changed since its last duel",
    )

    flips: int = sims.derived()
    difficulty: sims.Array[float] = sims.derived(QUESTION_COUNT)


def derive(rules: Rules) -> None:
    cards = rules.colours * (rules.cards_per_colour + 1) + rules.bombs
    rules.flips = cards - cards % rules.players
    for question, difficulty in enumerate(QUESTIONS.values()):
        rules.difficulty[question] = 1 + rules.question_contrast * (difficulty - 1)
