"""Looks for a trick: at most five rules that a person could follow, each added once play shows that it helps."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from balance.learning.bots import Maxim, RuleBot, Sentences
from balance.learning.budget import Budget
from balance.learning.glossary import glossary_of
from balance.learning.imitation import Choices
from balance.learning.matches import (
    CHOOSING,
    FEWEST_GAMES,
    Outcome,
    affordable,
    cost_of,
    play_matches,
    seated,
    table_of,
)
from balance.learning.step_costs import seconds_a_step, step_costs
from balance.learning.surveying import survey_of
from balance.runs.spec import Run
from balance.text.wording import hundredths, number
from sims.engine.runtime.bots import Bot

MOST_RULES = 5
PROPOSED = 5  # of each sort, at each step
UNGUIDED = 24  # rules that are tried although no good bot suggests them
FEWEST_A_ROUND, MOST_GAMES_A_ROUND = 4, 6000
FEWEST_RIVALS = 12  # at each step, however small the budget
A_MATCH = 3e-4  # seconds to set one up and sum it
Trick = tuple[Maxim, ...]


def to_win(record: Outcome) -> float:
    return record.promise.mean


def to_stall(record: Outcome) -> float:
    """Longer games show the way, until some don't end."""
    return record.unfinished.mean + 0.05 * math.log1p(max(record.length.mean, 0))


class TrickSearch:
    """For `seats` of a run's table, one at a time. `teacher` is a good bot, whose choices suggest rules."""

    def __init__(self, run: Run, seats: Sequence[int], teacher: Bot | str, budget: Budget) -> None:
        self.run, self.seats, self.budget, self.games = run, seats, budget, 0
        watched = table_of(run, teacher) if len(seats) > 1 else seated(run, teacher, seats[0])
        games = affordable(budget.seconds / 20, cost_of(watched, budget), 400) // 2
        decisions = int(np.clip(budget.seconds / (2e-3 + 200 * seconds_a_step(run)), 100, 2500))
        survey = survey_of(watched, budget.workers, decisions, games, sum(1 << seat for seat in seats))
        self._leads, self.glossary = survey.leads, glossary_of(watched, budget.workers)
        self._choices = Choices(survey, self.glossary)
        own_move = seconds_a_step(run) * (survey.options / 2 + 1) + step_costs(run)["decisions"] / 2 + 2e-7
        self._a_move = (
            own_move / run.players + step_costs(run)["real_moves"] + cost_of(run, budget) / survey.moves_a_game
        )
        fewest = 2 * len(seats) + 1.5 * max(FEWEST_A_ROUND, len(seats))
        self._least_cost = fewest * survey.moves_a_game * self._a_move + 2.5 * len(seats) * A_MATCH  # of one rival
        self._moves_a_length = survey.moves_a_game / max(self._play([()], FEWEST_GAMES)[0].length.mean, 1)

    def bot(self, trick: Trick) -> RuleBot:
        bot = RuleBot.of(self.run.game, trick, self._leads)
        return replace(bot, strategy=Sentences(map(self.glossary.sentence, trick)))

    def _play(self, tricks: Sequence[Trick], games: int) -> list[Outcome]:
        first, self.games = CHOOSING + self.games, self.games + games * len(tricks)
        return play_matches(self.run, list(map(self.bot, tricks)), self.seats, games, first, self.budget)

    def _race(self, held: Trick, rivals: Sequence[Trick], seconds: float, aim: Callable[[Outcome], float]) -> Trick:
        """Drops the worst two thirds at each round. Gives `held` unless the winner is clearly better."""
        rivals = [each for each in dict.fromkeys(rivals) if each != held]
        rivals = rivals[: max(int(seconds / self._least_cost), FEWEST_RIVALS)]
        rounds = max(math.ceil(math.log(max(len(rivals), 1), 3)), 0) + 1
        records = dict(zip([held, *rivals], self._play([held, *rivals], 2 * len(self.seats)), strict=True))
        while rivals:
            field = [held, *rivals]
            costs = [(records[each].length.mean * self._moves_a_length + 1) * self._a_move for each in field]
            games = int(np.clip(seconds / rounds / sum(costs), FEWEST_A_ROUND, MOST_GAMES_A_ROUND))
            latest = dict(zip(field, self._play(field, games), strict=True))
            self.budget.spend(games * sum(costs))
            if len(rivals) == 1:  # judged on this round alone, as luck in the earlier ones brought it here
                new, old = latest[rivals[0]], latest[held]
                doubt = math.hypot(*(each.share.high - each.share.estimate for each in (new, old))) / 2
                needed = 0.02 if aim is to_stall else doubt + 0.003
                return rivals[0] if aim(new) - aim(old) > needed * (len(rivals[0]) >= len(held) or -0.3) else held
            records |= {each: records[each] + latest[each] for each in field}
            rivals = sorted(rivals, key=lambda each: -aim(records[each]))[: -(-len(rivals) // 3)]
        return held

    def _variations(self, trick: Trick) -> Iterator[Trick]:
        """Each rule left out, or moved up, or with its condition shifted."""
        for place, rule in enumerate(trick):
            before, after = trick[:place], trick[place + 1 :]
            yield (*before, *after)
            if place:
                yield (*before[:-1], rule, before[-1], *after)
            if rule.test:
                bounds = self._choices.bounds_of(rule.test_key)
                at = int(np.searchsorted(bounds, rule.bound))
                for near in {min(max(at + shift, 0), len(bounds) - 1) for shift in (-6, -3, -1, 1, 3, 6)}:
                    yield (*before, rule._replace(bound=bounds[near]), *after)

    def best(self, share: float = 1.0, aim: Callable[[Outcome], float] = to_win) -> Trick:
        """The best found with `share` of the budget."""
        trick: Trick = ()
        seconds, failures = share * self.budget.seconds / (MOST_RULES + 2), 0
        for step in range(MOST_RULES + 2):
            rivals = list(self._variations(trick))
            if len(trick) < MOST_RULES:
                rivals += self._choices.proposals(trick, PROPOSED) if aim is to_win else []
                rivals += self._choices.likenesses(MOST_RULES) if aim is to_win and step == 0 else []
                unguided = [rule for rule in self._choices.rules if rule not in trick]
                start = UNGUIDED * failures if len(unguided) > UNGUIDED * failures else 0
                rivals += [
                    (rule, *trick) for rule in unguided[start : start + UNGUIDED // (1 + (step > 1 and aim is to_win))]
                ]
            better = self._race(trick, rivals, seconds, aim)
            if better == trick and (failures := failures + 1) > 1:
                break
            trick = better
        return trick


def with_verdict(rules: Sequence[str], own: Outcome, whole: Outcome, baseline: Outcome, where: str) -> Sentences:
    """The rules, and then what they win; `whole` is the record of the bot that they stand for."""
    mine, best, base = (each.share.estimate for each in (own, whole, baseline))
    told = [
        f"win {hundredths(each)} games in 100" if own.is_share else f"score {number(each)}" for each in (mine, best)
    ]
    if not rules:
        return Sentences(["No few rules that we tried did clearly better than playing at random."])
    verdict = f"Played alone {where}, with any other choice made at random, these rules {told[0]}"
    if own is whole or best <= base:
        verdict += "."
    elif mine - base >= (best - base) / 2:
        verdict += ", which keeps half of the bot's edge or more."
    else:
        verdict += ". They don't keep half of the bot's edge, so there is more to its play."
    if len(rules) < MOST_RULES:
        return Sentences([*rules, verdict])
    return Sentences([*rules[:-1], f"{rules[-1]} {verdict}"])
