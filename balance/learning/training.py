"""The course of a training: a survey of the game, the choice of a method, and stages of practice."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from balance.learning.bots import LearnedBot
from balance.learning.brain import EVALUATIONS, Brain, aligned, aligned_copy
from balance.learning.budget import Budget
from balance.learning.lens import Lens
from balance.learning.matches import CHOOSING, affordable, cost_of, play_matches, seated, table_of
from balance.learning.step_costs import seconds_a_step
from balance.learning.surveying import Survey, aim_of, lens_from, stream_key, survey_of
from balance.learning.trainer import BY_LATE_RESULTS, BY_RESULTS, BY_TRIALS, BY_VALUE, BY_VENTURE, Method, Trainer
from balance.learning.ventures import neglected
from balance.runs.cost import seconds_a_game
from balance.runs.spec import Run
from balance.runs.workers import Workers
from sims.engine.checked_play import with_room
from sims.engine.compiler.vectors import LANES
from sims.engine.kernel.learning.records import BIAS_ROW, TO_SCORE, WORTH_ROW
from sims.engine.kernel.learning.survey import SEEN
from sims.engine.pieces.rng import branch
from sims.engine.runtime.bots import register

STAGES = (1 / 8, 1 / 4, 1 / 2, 1.0)
FEW_GAMES = 80_000  # in a whole training. With fewer, results alone may be too noisy to learn from.
ENOUGH_TO_CHOOSE = 1500
GAMES_WORTH = 4000  # a bot can play so many games in the time that it trained for
SHARP, CONTEST_SHARPNESS = 16.0, 4.0
CONTEST = 0.03  # of the budget, to choose between two methods
VENTURES, VENTURE_GAMES, VENTURE_MOVES = 0.3, 5000, 5  # a part of the budget; for each; and the fewest for each seat
SET_IN_ITS_WAYS = 0.8  # the sureness from which more of the same practice finds little that is new
CLEARLY = 0.1  # a difference in merit


def new_brain(lens: Lens, survey: Survey, seed: int, by_value: bool, old: Brain | None = None) -> Brain:
    """Small random weights for the inputs; and, where there is an `old` brain, what it knew."""
    width = old.weights.shape[1] if old else LANES * (2 if by_value else 1)
    random = np.random.default_rng([seed, lens.rows])
    seen = survey.notes[survey.notes["part"] == SEEN]
    active = 2 * len(seen) / max(len(np.unique(seen["decision"])), 1) + 20 * by_value + 1
    weights = aligned(lens.rows, width)
    if old:
        return replace(old, lens=lens, weights=lens.carried(old.lens, old.weights, weights), evaluations=EVALUATIONS)
    weights[lens.input_rows] = random.normal(0, 0.5 / math.sqrt(active), (lens.input_rows.sum(), width))
    weights[BIAS_ROW, :2] = 1
    weights[WORTH_ROW] = random.normal(0, 0.02, width)
    return Brain(lens, weights, by_value, curved=by_value)


def _surveyed(run: Run, workers: Workers, seconds: float) -> Survey:
    """As large a survey as is worth a training of so many seconds."""
    a_game = seconds_a_game(run.game, run.rules, run.seated(workers))
    a_decision = 1e-4 + 20 * seconds_a_step(run)
    games = int(np.clip(seconds / 50 / a_game, 4, 300))
    return survey_of(run, workers, int(np.clip(seconds / 40 / a_decision, 100, 3000)), games)


def train(run: Run, budget: Budget, old: Brain | None = None, seats: int | None = None) -> list[tuple[Brain, int]]:
    """Copies of the brain, with the games that it has played, at each of `STAGES`. For `seats`, see `Trainer`."""
    return with_room(run.game, lambda: list(_Course(run, budget, seats).stages(old)))


class _Course:
    def __init__(self, run: Run, budget: Budget, seats: int | None) -> None:
        self.run, self.budget, self.seats = run, budget, seats
        self.survey = _surveyed(table_of(run, "random"), budget.workers, budget.seconds)
        self.spent, self.games, self.key = 0.0, 0, 0

    def _bot(self, brain: Brain) -> LearnedBot:
        return LearnedBot.of(self.run.game, {self.run.players: brain.hasty()})

    def _trainer(self, brain: Brain, method: Method) -> Trainer:
        table = table_of(self.run, "random") if self.seats is None else self.run
        own = replace(brain, weights=aligned_copy(brain.weights))
        return Trainer(table, own, self.budget.workers, self.survey.moves_a_game, self.seats, method)

    def _practise(self, trainer: Trainer, until: float) -> Brain:
        """`until` so much of the budget is spent."""
        others, games, self.key = self.spent - trainer.spent, trainer.games, branch(self.key, 1)
        while self.spent < until * self.budget.seconds or not trainer.batches:
            trainer.batch(min(self.spent / self.budget.seconds, 1), self.key)
            self.spent = others + trainer.spent
            self.budget.advance_to(self.spent)
        self.games += trainer.games - games
        return trainer.result()

    def _merit(self, bot: LearnedBot, rival: LearnedBot, seconds: float) -> float:
        """Against the fixed table; or else in every other seat, with `rival` in the rest."""
        table, seats = self.run, [seat for seat in range(self.run.players) if (self.seats or 1) >> seat & 1]
        if self.seats is None:
            pair = register(bot), register(bot if aim_of(table) == TO_SCORE else rival)
            table = replace(table, bots=(pair * table.players)[: table.players])
        games = affordable(seconds, cost_of(seated(table, bot, seats[0]), self.budget))
        self.spent += seconds
        return play_matches(table, [bot], seats, games, CHOOSING + self.games, self.budget)[0].promise.mean

    def _edge(self, brain: Brain, other: Brain, part: float) -> float:
        """Half-trained bots are compared with some variety left. It takes `part` of the budget."""
        first, second = (self._bot(replace(each, sharpness=CONTEST_SHARPNESS)) for each in (brain, other))
        seconds = part * self.budget.seconds / 2
        return self._merit(first, second, seconds) - self._merit(second, first, seconds)

    def _venture(self, lens: Lens, urged: int, seconds: float) -> Brain:
        brain, self.key = new_brain(lens, self.survey, self.run.seed, False), branch(self.key, 1)
        trainer = self._trainer(brain, BY_VENTURE._replace(urged=urged))
        while (spent := trainer.spent) < seconds:
            trainer.batch(spent / seconds, self.key)
            self.budget.advance_to(self.spent + trainer.spent)
        self.spent, self.games = self.spent + trainer.spent, self.games + trainer.games
        return trainer.result()

    def _breakthrough(self, brain: Brain) -> Brain | None:
        """A venture that clearly beats `brain`, if any does."""
        if self.survey.moves_a_game < VENTURE_MOVES * self.run.players:
            return None
        seconds, least = VENTURES * self.budget.seconds, VENTURE_GAMES * self.spent / max(self.games, 1)
        facts = neglected(self.survey)[: int(seconds / least)]
        if not facts:
            return None
        ventures = [self._venture(brain.lens, fact, min(seconds / len(facts), 3 * least)) for fact in facts]
        edges = [self._edge(each, brain, CONTEST / len(facts)) for each in ventures]
        return ventures[int(np.argmax(edges))] if max(edges) > CLEARLY else None

    def _better(self, one: Trainer, other: Trainer, until: float) -> Trainer:
        """Each practises until it has had half of all the time, and then they compete."""
        brains = (
            self._practise(one, until / 2 + other.spent / self.budget.seconds),
            self._practise(other, until - CONTEST),
        )
        return one if self._edge(*brains, CONTEST) >= 0 else other

    def _affordable(self, brain: Brain) -> Brain:
        """A small effort is asked for in a hurry, so its bot looks less far ahead."""
        part = self.budget.seconds / (GAMES_WORTH * self.survey.moves_a_game * brain.seconds_a_move)
        return brain.hasty(int(part * brain.evaluations)) if brain.by_value and part < 1 else brain

    def stages(self, old: Brain | None) -> Iterator[tuple[Brain, int]]:
        run, seconds = self.run, self.budget.seconds
        self.key = stream_key(run.seed, 2, self.seats or 0, bool(old))
        by_value = old.by_value if old else self.seats is None and self.survey.allows_lookahead
        is_long = self.survey.is_long(run.players)
        # An answer to a fixed table gains nothing from loose play.
        method = BY_VALUE if by_value else BY_LATE_RESULTS if is_long and self.seats is None else BY_RESULTS
        brain = new_brain(lens_from(self.survey, run, old.lens if old else None), self.survey, run.seed, by_value, old)
        brain = self._practise(self._trainer(brain, method), STAGES[0])
        yield brain, self.games
        # Better players reach other positions, and larger numbers.
        self.survey = _surveyed(table_of(run, self._bot(brain)), self.budget.workers, seconds)
        brain = new_brain(lens_from(self.survey, run, brain.lens), self.survey, run.seed, by_value, brain)
        is_short_of_games = is_long and not by_value and ENOUGH_TO_CHOOSE < self.games / STAGES[0] < FEW_GAMES
        trainer = plain = self._trainer(brain, method)
        if is_short_of_games:
            start = brain if not brain.sees_changes else new_brain(brain.lens, self.survey, run.seed, False)
            trainer = self._trainer(replace(start, sees_changes=False, seconds_a_move=brain.seconds_a_move), BY_TRIALS)
        for stage in STAGES[1:]:
            # Trials give a quick start, but favour quick gains. So they are kept only while they do better.
            if trainer is not plain and stage < 1:
                trainer = self._better(plain, trainer, stage)
            brain = self._practise(trainer, stage)
            if stage == STAGES[-2] and trainer.sureness > SET_IN_ITS_WAYS and (better := self._breakthrough(brain)):
                trainer = plain = self._trainer(brain := better, method)
            yield self._affordable(brain), self.games
