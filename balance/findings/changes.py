"""The one change that a report recommends, and what it does on fresh games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from balance.experiments.mending.levels import LEARNED
from balance.findings.difficulty import Difficulty, difficulty, goal_of
from balance.findings.exploits import Exploit, Exploits, Fate, Strategy, exploits_in
from balance.findings.fairness import Judged, judged, too_many_ties
from balance.findings.finding import Estimate, Finding
from balance.findings.learning import trained_on
from balance.findings.moves import Worth, worth_of
from balance.findings.proposals import Proposal
from balance.findings.runner import Runner
from balance.findings.survey import Cell, Survey, survey
from balance.runs.spec import FRESH
from balance.stats.intervals import is_beyond
from balance.stats.measures import TIES, Measure
from balance.stats.verdicts import Status

PART = 0.12


@dataclass(frozen=True)
class Change:
    proposal: Proposal
    after: Survey
    outcome: Judged | Difficulty
    fates: list[tuple[Exploit, Fate]]
    new_exploits: list[Exploit]
    ties: Finding | None  # if most games still end in one
    cards: list[tuple[Worth, Finding]]  # what each dominant card is worth after
    shifts: list[tuple[Estimate, Estimate]]  # what else clearly moves: before and after

    @property
    def status(self) -> Status:
        return (self.outcome.verdict if isinstance(self.outcome, Judged) else self.outcome).status

    def twin_of(self, cell: Cell) -> Cell:
        """The same table, after the change."""
        return self.after.at(cell.run.players, cell.level)

    @property
    def is_mend(self) -> bool:
        """The search must say so, and these games must not contradict it."""
        remains = any(fate == "remains" for _, fate in self.fates)
        return self.proposal.is_mend and not (self.status == "unfair" or remains or self.new_exploits or self.ties)


def _shifts(runner: Runner, before: Survey, after: Survey, players: int) -> Iterator[tuple[Estimate, Estimate]]:
    """A level score is no good if the table then never wins, nor are even seats if they then always tie."""
    old, new = (each.at(players, runner.levels.usual) for each in (before, after))
    own = [line.name for line in new.run.outputs[2:] if line.dtype == "bool" and line.name != goal_of(runner)]
    measures: Sequence[str | Measure] = ["length", TIES] if runner.is_contest else ["length", *own]
    for was, now in ((old.estimate(measure), new.estimate(measure)) for measure in measures):
        if is_beyond(runner.evaluate(now.formula - was.formula).interval, 0.01 if was.is_share else 0.02 * was.value):
            yield was, now


def _best_played(runner: Runner, cell: Cell, proposal: Proposal) -> Cell:
    """With the search's own fresh games at that table, where they are more, or are those of several learned bots."""
    level = LEARNED if cell.level == runner.levels.taught else cell.level
    for each in proposal.sittings:
        if each.tally and (each.run.players, each.level) == (cell.run.players, level):
            is_larger = each.run.bots == cell.run.bots and each.games > cell.tally.games
            return replace(cell, tally=each.tally) if is_larger or each.others else cell
    return cell


def proved(
    runner: Runner,
    proposal: Proposal,
    before: Survey,
    exploits: Exploits,
    strategies: Sequence[Strategy],
    cards: Sequence[Worth],
) -> Change | None:
    """None if the proposal makes no game at some player count, or a surely less fair one."""
    if not all(runner.tried(base, proposal.rules) for base in runner.bases.values()):
        return None
    after = survey(runner, PART, proposal.rules, FRESH, trained_on(runner, proposal.rules, proposal.learned))
    assert after
    if runner.is_contest:
        after = Survey([_best_played(runner, cell, proposal) for cell in after.cells])
    if (
        runner.is_contest
        and after.sides.status == "unfair"
        and after.sides.worst.edge.low > before.sides.worst.edge.high
    ):
        return None
    now, worths = exploits_in(runner, after, strategies), []
    for card in cards:
        run = after.at(runner.main, card.finding.run.bots[:1]).run
        worth = runner.evaluate(worth_of(runner, run, card.kind))
        worths.append((card, runner.find("change", worth)))
    outcome = judged(runner, after, after.sides, "change") if runner.is_contest else difficulty(runner, after, "change")
    fates = [(old, now.fate_of(old)) for old in exploits.sure]
    ties = too_many_ties(runner, after) if runner.is_contest else None
    shifts = list(_shifts(runner, before, after, runner.main if runner.is_contest else runner.counts[-1]))
    return Change(proposal, after, outcome, fates, now.worse_than(exploits), ties, worths, shifts)
