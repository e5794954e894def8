"""Asks every finding again under each other reading and assumption."""

from collections.abc import Sequence
from dataclasses import replace

from balance.experiments.sensitivity import Guess, other_guesses, under
from balance.findings.finding import Finding
from balance.findings.formula import Formula
from balance.findings.runner import Key, Runner, key_of
from balance.runs.cost import round_down
from balance.runs.rules import find_parameter
from balance.runs.spec import Run

PARTS = (0.08, 0.24)  # a first look at everything, then a closer one at what is still open
FEWEST_GAMES, MOST_GAMES = 12, 100_000
MAIN_WEIGHT, GROUND_WEIGHT = 8, 4  # the shares for the runs of the verdict's main finding, and of its other grounds


def _guesses(runner: Runner, finding: Finding) -> list[Guess]:
    """Not those that the finding sets itself."""
    runs = [term.run for term in finding.formula.terms]
    own = {
        name for run in runs for name, now in run.setting.items() if runner.bases[run.players].setting.get(name) != now
    }
    guesses = other_guesses(runner.plan.rules, runs[0].players)
    return [guess for guess in guesses if find_parameter(runner.game, guess.name)[0].name not in own]


def _look(runner: Runner, asked: dict[Finding, list[Guess]], part: float, shares: dict[Finding, int]) -> None:
    """Share `part` of the budget among the runs that the questions need, and answer them."""
    needs: dict[Key, tuple[Run, float, set[Guess]]] = {}
    for finding in sorted(asked, key=lambda finding: shares.get(finding, 1)):
        for term in finding.formula.terms:
            weight = runner.cost(term.run.players, term.run.bots) ** 0.3 * shares.get(finding, 1)
            guesses = needs[key][2] if (key := key_of(term.run)) in needs else set()
            needs[key] = term.run, weight, guesses | set(asked[finding])
    seconds = runner.effort.seconds * part / (sum(weight * len(guesses) for _, weight, guesses in needs.values()) or 1)
    games = {
        key: max(FEWEST_GAMES, round_down(seconds * weight / runner.cost(run.players, run.bots)))
        for key, (run, weight, _) in needs.items()
    }
    changed: dict[tuple[Key, Guess], Run | None] = {}

    def again(formula: Formula, guess: Guess) -> Formula | None:
        most = min(runner.plan.games or MOST_GAMES, MOST_GAMES, *(games[key_of(term.run)] for term in formula.terms))
        terms = []
        for term in formula.terms:
            if (key := (key_of(term.run), guess)) not in changed:
                changed[key] = under(term.run, {guess.name: guess.value})
            if not (run := changed[key]):
                return None
            terms.append(replace(term, run=replace(run, games=most)))
        return Formula(tuple(terms), formula.constant)

    for finding, wanted in asked.items():
        valid = {guess: each for guess in wanted if (each := again(finding.formula, guess))}
        runner.play(list(valid.values()))
        for guess, formula in valid.items():
            # To hold, a claim must hold under each guess. To fail it need fail under one, which luck alone could
            # bring about among so many: so that interval is widened.
            finding.under_guesses[guess] = runner.evaluate(formula).interval
            wide = runner.evaluate(formula, len(PARTS) * len(finding.under_guesses.keys() | valid.keys())).interval
            if wide.low > finding.claim[1] or wide.high < finding.claim[0]:
                finding.failing.add(guess)


def ask_again(runner: Runner, grounds: Sequence[Finding]) -> None:
    """`grounds` are the findings that make up the verdict, the main one first."""
    asked = {finding: _guesses(runner, finding) for finding in runner.findings}
    for finding in runner.findings:  # a bot that trained under one set of rules is a weak judge of another
        if any((bot,) in runner.levels.learned for term in finding.formula.terms for bot in term.run.bots):
            finding.unasked = asked.pop(finding)
    grounds = [finding for finding in grounds if finding in asked]
    shares = dict.fromkeys(grounds, GROUND_WEIGHT) | dict.fromkeys(grounds[:1], MAIN_WEIGHT)
    _look(runner, asked, PARTS[0], shares)
    unsettled = [finding for finding in asked if finding in shares or not finding.failing]
    still_open = {each: [guess for guess in each.left_open_by if guess not in each.failing] for each in unsettled}
    _look(runner, still_open, PARTS[1], shares)
