"""Asks all the questions of one game, in order."""

from collections import ChainMap
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from balance.findings import difficulty, fairness
from balance.findings.cards import Costing, costing
from balance.findings.changes import Change, proved
from balance.findings.difficulty import Difficulty
from balance.findings.exploits import Exploit, Exploits, Trial, exploits_in, harmless, own_strategies, shown_in_play
from balance.findings.fairness import Fairness, Playtest
from balance.findings.finding import Finding
from balance.findings.inside import Course, course
from balance.findings.learning import Hunted, add_learned_level, hunt_for_exploits
from balance.findings.moves import Moves, Worth, moves
from balance.findings.pace import Pace, pace
from balance.findings.people import Comparison, people_beside_bots
from balance.findings.proposals import Proposal, card_edit, proposals
from balance.findings.runner import Runner
from balance.findings.skill import Skill, choose_levels, rank_levels
from balance.findings.survey import PART, Survey, survey
from balance.runs.replay import Replay
from balance.stats.verdicts import Verdict

MOST_CARDS = 2


@dataclass
class Answers:
    runner: Runner
    skill: Skill
    survey: Survey
    main: Fairness | Difficulty  # are the seats fair; or without rivals, are the table sizes alike?
    roles: Fairness | None
    ties: Finding | None  # if most games end in one
    hunted: Hunted
    exploits: Exploits
    sure_exploits: list[tuple[Exploit, Finding]]
    harmless: list[tuple[Trial, Finding]]
    moves: Moves
    pace: Pace
    people: list[Comparison]
    playtest: Playtest
    proposals: list[Proposal] = field(default_factory=list)
    change: Change | None = None
    trick_replay: Replay | None = None  # of the gravest exploit
    matchups: pd.DataFrame | None = None  # games in which roles meet
    costing: Costing | None = None
    course: Course | None = None

    @property
    def cards(self) -> list[Worth]:
        return [each for each in self.moves.dominant if each.is_card][:MOST_CARDS]

    @property
    def status(self) -> Literal["exploit", "unfair", "undecided", "fair"]:
        statuses = [each.status for each in (self.main, self.roles) if each]
        if self.sure_exploits:
            return "exploit"
        if self.ties or self.cards or "unfair" in statuses:
            return "unfair"
        return "undecided" if "undecided" in statuses else "fair"

    @property
    def is_faulty(self) -> bool:
        return self.status in ("exploit", "unfair")

    @property
    def doubts(self) -> list[Finding]:
        """What is no part of the verdict, but mustn't be missed beside it."""
        moves = [each.finding for each in self.moves.dominant[:1] if each not in self.cards]
        people = [finding for each in self.people if each.disagrees for finding in each.findings]
        cards = [finding for _, finding in self.costing.doubts[:MOST_CARDS]] if self.costing else []
        return people[:2] + cards + [worth for worth in moves if worth.interval.low > 2 * self.moves.next_most]

    @property
    def grounds(self) -> list[Finding]:
        """The findings that make up the verdict, the main one first."""
        others = [finding for _, finding in self.sure_exploits[:2]] + [card.finding for card in self.cards[:1]]
        return [*self.main.grounds, *others, *filter(None, [self.ties]), *(self.roles.grounds if self.roles else ())]


def ask(runner: Runner, given_bots: bool, playtests: pd.DataFrame | None) -> Answers:
    """The steps after "changes" are the caller's to do."""
    runner.begin("learning")
    runner.levels = choose_levels(runner, given_bots)
    add_learned_level(runner)
    runner.begin("skill")
    skill = rank_levels(runner)
    runner.begin("seats")
    found = survey(runner, PART)
    assert found
    runner.begin("exploits")
    hunted = hunt_for_exploits(runner, found)
    strategies = own_strategies(runner) + hunted.strategies
    exploits = exploits_in(runner, found, strategies)
    sure = [(each, runner.find(f"trick_{each.kind}", each.estimate, each.claim)) for each in exploits.sure]
    seats, roles = (
        fairness.fairness(runner, found, what) if runner.is_contest else None for what in ("seats", "roles")
    )
    main: Fairness | Difficulty
    if seats:
        worst = Verdict.joined(each.whole.verdict for each in (seats, roles) if each).worst
        main, playtest, ties = seats, fairness.playtest_for(runner, found, worst), fairness.too_many_ties(runner, found)
    else:
        main = difficulty.difficulty(runner, found)
        playtest, ties = difficulty.playtest_for(runner, main), None
    runner.begin("cards")
    costs = costing(runner)
    runner.begin("moves")
    kinds = moves(runner, costs.faults, costs.sound) if costs else moves(runner)
    people = [] if playtests is None else list(people_beside_bots(runner, found, playtests))
    rest = list(harmless(runner, exploits)), kinds, pace(runner, found), people, playtest
    answers = Answers(runner, skill, found, main, roles, ties, hunted, exploits, sure, *rest, costing=costs)
    answers.trick_replay = shown_in_play(runner, sure[0][0]) if sure else None
    if roles:  # at the smallest table, where the fewest other roles blur a pair's result
        games = runner.frame(runner.run(0.01, min(runner.counts)), 100_000)
        answers.matchups = games if (games["role_1"] != games["role_2"])[games["finished"]].any() else None
    runner.begin("how games unfold")
    answers.course = course(runner)
    runner.begin("changes")
    if answers.is_faulty:
        edits = [
            (costs and costs.fair_price(card.name)) or card_edit(runner, card, answers.moves.next_best)
            for card in answers.cards
        ]
        only_cards = not (sure or ties or any(each and each.status == "unfair" for each in (main, roles)))
        standard = main.model_count if isinstance(main, Difficulty) else runner.counts[0]
        tricks, cards = None if only_cards else strategies, costs.table if costs else None
        answers.proposals = proposals(runner, dict(ChainMap(*edits)), tricks, standard, cards)
        for best in answers.proposals[:1]:
            answers.change = proved(runner, best, found, exploits, strategies, answers.cards)
    return answers
