"""Campo 4's parameters. The rulebook counts only the goalkeepers, so the rest of the deck is a guess."""

import sims

PLAYERS = range(2, 5)
DEFAULT_PLAYERS = 4
LENGTH_UNIT = "turns"
MOST_TURNS = 100_000
MOVE_LIMIT = 2 * MOST_TURNS + 1  # a turn is at most a steal and its answer
MOST_CARDS = 20 + 2 * 25 + 4 * 12 + 1
MOST_OF_A_COLOUR = 12

TURN_ORDER, SHARED = range(2)
STAY, REMOVED = range(2)
COMPLETE_GOAL, NEVER, ALWAYS = range(3)
IMMEDIATE, FINISH_ROUND = range(2)
NO_DECIDER, PENALTIES, LAST_BALL, FIRST_GOAL = range(4)


class Rules(sims.Rules):
    goalkeepers: int = sims.printed(
        {2: 5, 3: 8, 4: 10},
        low=0,
        high=20,
        doc="Goalkeepers in the game deck",
        wording="Shuffle {value} goalkeepers into the game deck.",
    )
    hand_size: int = sims.printed(
        3,
        low=2,
        high=5,
        doc="Cards in a full hand",
        wording="Start with {value} cards, and draw back up to {value} as your turn ends.",
    )
    goal_parts: int = sims.printed(
        3,
        low=1,
        high=5,
        doc="Parts to turn before a goal is complete",
        wording="The number of parts in each goal is {value}.",
    )
    tie_break: int = sims.printed(
        "turn_order",
        choices=("turn_order", "shared"),
        plausible=("shared",),
        doc="Who wins among players level on their own colour and on total balls: the earliest seat, or all of them",
        wording={
            "turn_order": "Of players level on their own colour and on total balls, the one who played first wins.",
            "shared": "Players level on their own colour and on total balls share the win.",
        },
    )
    forwards: int = sims.assumed(
        14, low=0, high=25, plausible=(10, 18), doc="Forwards in the game deck", wording="Play with {value} forwards."
    )
    defenders: int = sims.assumed(
        9, low=0, high=25, plausible=(6, 12), doc="Defenders in the game deck", wording="Play with {value} defenders."
    )
    referees: int = sims.assumed(
        4, low=0, high=12, plausible=(2, 6), doc="Referees in the game deck", wording="Play with {value} referees."
    )
    vars: int = sims.assumed(
        4, low=0, high=12, plausible=(2, 6), doc="VAR cards in the game deck", wording="Play with {value} VAR cards."
    )
    benches: int = sims.assumed(
        4, low=0, high=12, plausible=(2, 6), doc="Benches in the game deck", wording="Play with {value} benches."
    )
    barriers: int = sims.assumed(
        4, low=0, high=12, plausible=(2, 6), doc="Barriers in the game deck", wording="Play with {value} barriers."
    )
    fouls: int = sims.assumed(
        1,
        low=0,
        high=1,
        plausible=(0, 1),
        doc="Fouls in the game deck",
        wording={0: "Leave the foul in the box.", 1: "Shuffle the foul into the game deck."},
    )
    balls_per_colour: int = sims.assumed(
        6,
        low=1,
        high=MOST_OF_A_COLOUR,
        plausible=(4, 8),
        doc="Balls of each of the four colours",
        wording="The ball deck has {value} of each colour.",
    )
    unused_colours: int = sims.reading(
        "stay",
        choices=("stay", "removed"),
        plausible=("stay", "removed"),
        doc="Whether the colours that nobody plays stay in the ball deck",
        wording={
            "stay": "Use the balls of all four colours, however many are playing.",
            "removed": "Leave the balls of any colour that nobody is playing in the box.",
        },
    )
    keeper_blocks: int = sims.reading(
        "complete_goal",
        choices=("complete_goal", "never", "always"),
        plausible=("never", "always"),
        doc="When a goalkeeper or a bench may block a steal; the rulebook says both that it can and that it can't",
        wording={
            "complete_goal": "A goalkeeper blocks a steal once your goal is complete (with 2 players, either goal).",
            "never": "No goalkeeper or bench can block a steal.",
            "always": "A goalkeeper or a bench can block a steal, even before your goal is complete.",
        },
    )
    free_pass: bool = sims.reading(
        True,
        plausible=(True, False),
        doc="Whether a player may pass by discarding no cards",
        wording={
            True: "You may pass without playing or discarding.",
            False: "On your turn you must play a card or discard at least one, if you can.",
        },
    )
    ending: int = sims.reading(
        "immediate",
        choices=("immediate", "finish_round"),
        plausible=("immediate", "finish_round"),
        doc="Whether the last goal part ends the game at once, or the round is played out",
        wording={
            "immediate": "Stop as soon as the last goal part is turned.",
            "finish_round": "After the last goal part is turned, play on until everyone has had as many turns.",
        },
    )
    max_turns: int = sims.assumed(
        1000,
        low=1,
        high=MOST_TURNS,
        plausible=(500, 2000),
        doc="Turns after which a game is given up as unfinished",
    )
    decider: int = sims.variant(
        "none",
        choices=("none", "penalties", "last_ball", "first_goal"),
        doc="What parts players level on their own colour and on total balls, before tie_break does",
        wording={
            "penalties": "Players who finish level go to penalties: shuffle one ball of each of their colours, "
            "and draw the winner's.",
            "last_ball": "Of players who finish level, the one who last gained a ball wins.",
            "first_goal": "Of players who finish level, the one whose goal was complete first wins.",
        },
    )
    full_time: int = sims.variant(
        0,
        low=0,
        high=60,
        plausible=(15, 20, 30),
        doc="Rounds after which the game ends, though some goals aren't complete; 0 is never",
        wording="The game ends after round {value} at the latest.",
    )
    added_time: int = sims.variant(
        0,
        low=0,
        high=40,
        plausible=(5, 10, 15),
        doc="Rounds that may follow the one in which the first goal is completed; 0 is any number",
        wording="Once a goal is complete, finish the round and play at most {value} more.",
    )
    whistle: int = sims.variant(
        0,
        low=0,
        high=60,
        plausible=(15, 20, 30),
        doc="The round from whose end a die is rolled after every turn, until a six ends the game; 0 is never",
        wording="Roll a die after round {value}, and after every later turn: a six ends the game.",
    )
    goal_prize: int = sims.variant(
        0,
        low=0,
        high=3,
        plausible=(1, 2),
        doc="Balls of their own colour that every player who completes their own goal takes from the ball deck",
        wording="Whoever completes their own goal takes {value} of their colour from the ball deck, and shuffles it.",
    )


def deck_mix(rules: Rules) -> tuple[int, ...]:
    """The copies of each kind of card, in the order of `cards`."""
    return (
        rules.goalkeepers,
        rules.defenders,
        rules.forwards,
        rules.referees,
        rules.vars,
        rules.benches,
        rules.barriers,
        rules.fouls,
    )


def conflict(rules: Rules) -> str | None:
    if rules.goalkeepers + rules.benches == 0:
        return "goalkeepers and benches are both 0, so no goal could ever be built."
    cards, dealt = sum(deck_mix(rules)), rules.players * rules.hand_size
    if cards < dealt:
        return f"hand_size is {rules.hand_size}, so the deal takes {dealt} cards, but the deck has only {cards}."
    return None
