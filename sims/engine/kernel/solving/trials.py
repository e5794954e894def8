"""Games in which one seat plays a pairing and the others play at random, written down move by move."""

from sims.engine.compiler.addresses import finder
from sims.engine.kernel.calls import ask_game, options_in, play_move, start_position
from sims.engine.kernel.hooks import OVER
from sims.engine.kernel.loop import CHANCE_STREAM
from sims.engine.kernel.records import Job, job_at, new_rng
from sims.engine.kernel.solving.pairing import Pairs, answer
from sims.engine.kernel.solving.perfect import best_options
from sims.engine.kernel.solving.records import Oracle
from sims.engine.kernel.steps import SCORES, SHARES_WON
from sims.engine.memory.records import Address, Link, Many, Record, layout_of
from sims.engine.pieces.rng import Rng, branch

LONGEST_TRIAL = 1000  # moves; a longer game counts as unfinished


class Turn(Record):
    game: int
    made: int
    is_mine: bool
    move: int
    option_count: int


class Ending(Record):
    share: float
    my_score: float
    their_score: float  # the mean of the other seats


class Trials(Record):
    seat: int
    players: int
    position: Address
    pairs: Link[Pairs]
    is_guided: bool  # whether the seat has only the options that `oracle` finds best
    oracle: Link[Oracle]
    most_losses: int  # stop at this many games in which it wins nothing
    work: int  # moves played, and options that the oracle weighed
    endings: Many[Ending]
    turn_count: int
    turn_room: int  # 0 to keep no turns
    turns: Many[Turn]
    option_count: int
    option_room: int  # 0 to keep no options
    options: Many[int]


TURN, ENDING, TRIALS = map(layout_of, (Turn, Ending, Trials))
trials_at = finder(TRIALS)


def _play(trials: Trials, job: Job, game: int, chance: Rng, whims: Rng) -> bool:
    """Gives whether there was room to write the game down."""
    position = trials.position
    seat, made = start_position(job, position, chance), 0
    while seat >= 0 and made < LONGEST_TRIAL:
        options, is_mine = options_in(job, position), seat == trials.seat
        if is_mine and trials.is_guided:
            trials.work += options._count
            options = best_options(trials.oracle, job, position, options)
        move = (
            answer(trials.pairs, position, options, whims) if is_mine else options._items[whims.below(options._count)]
        )
        if trials.turn_room:
            kept = options._count if trials.option_room else 0
            if trials.turn_count == trials.turn_room or trials.option_count + kept > trials.option_room:
                return False
            turn = trials.turns[trials.turn_count]
            turn.game, turn.made, turn.is_mine, turn.move, turn.option_count = game, made, is_mine, move, options._count
            for index in range(kept):
                trials.options[trials.option_count + index] = options._items[index]
            trials.turn_count, trials.option_count = trials.turn_count + 1, trials.option_count + kept
        seat, made, trials.work = play_move(job, position, move, chance), made + 1, trials.work + 1
    ending, total = trials.endings[game], 0.0
    ask_game(job, SHARES_WON, position, 0)
    ending.share = job.numbers[trials.seat] if seat == OVER else 0.0
    ask_game(job, SCORES, position, 0)
    for each in range(trials.players):
        total += job.numbers[each]
    ending.my_score = job.numbers[trials.seat]
    ending.their_score = (total - ending.my_score) / (trials.players - 1)
    return True


def play_trials(address: int, job_address: int, first: int, games: int, most_work: int) -> int:
    """Games `first` onward of the job's seed, with the chance that a run gives them. Gives how many were played."""
    trials, job, chance, whims, losses = trials_at(address), job_at(job_address), new_rng(), new_rng(), 0
    for game in range(games):
        key = branch(job.key, first + game)
        chance._counter, whims._counter = branch(key, CHANCE_STREAM), branch(key, 0)
        if losses == trials.most_losses or trials.work > most_work or not _play(trials, job, game, chance, whims):
            return game
        losses += trials.endings[game].share == 0
    return games
