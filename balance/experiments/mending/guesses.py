"""How a game that was levelled across its table sizes holds up for weaker and stronger groups."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from balance.experiments.mending.case import BEFORE, Case
from balance.experiments.mending.levels import at_level
from balance.experiments.sensitivity import under
from balance.experiments.tallying import tallies
from balance.learning.budget import Budget
from balance.learning.matches import affordable, cost_of
from balance.runs.spec import Run
from balance.text.wording import hundredths, number, setting_text
from sims.errors import listing


def _results(runs: Sequence[Run], measure: str, budget: Budget) -> list[float]:
    games = affordable(budget.seconds, cost_of(runs[-1], budget) * len(runs))
    sized = [replace(run, games=games, first=BEFORE) for run in runs]
    return [tally.interval(measure).estimate for tally in tallies(budget.workers, sized, [measure])]


def under_other_guesses(case: Case, changes: Mapping[str, Any], budget: Budget) -> Iterator[str]:
    """A sentence for each plausible value of the guessed number that moves the first table's result most."""
    plan, (measure,) = case.plan.changed(changes), case.target
    runs = [at_level(plan.with_bots("random").run(n, games=1), table.levels[0]) for n, table in case.tables.items()]
    guesses = [each for each in plan.game.parameters.values() if each.origin == "assumed" and not each.choices]
    tries = [
        (each.name, value, run)
        for each in guesses
        if each.name not in plan.rules.counted and not each.cell
        for value in each.alternatives(runs[0].players)
        if (run := under(runs[0], {each.name: value}))
    ]
    if not tries:
        return
    usual, *results = _results([runs[0], *(run for _, _, run in tries)], measure, budget.part(0.5))
    name = max(zip(tries, results, strict=True), key=lambda each: abs(each[1] - usual))[0][0]
    is_share = case.standard.before[case.standard.levels[0]].schema.is_share(measure)
    for guess in ({name: value} for other, value, _ in tries if other == name):
        if tables := [changed for run in runs if (changed := under(run, guess))]:
            figures = listing(map(hundredths if is_share else number, _results(tables, measure, budget.part(0.25))))
            counts = listing(run.players for run in tables)
            yield f"If {setting_text(guess)}, {measure} is about {figures}{' in 100' * is_share} for {counts} players."
