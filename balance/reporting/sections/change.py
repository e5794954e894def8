"""The change that is recommended."""

from collections.abc import Iterator

from balance.findings.changes import Change
from balance.findings.difficulty import own_results
from balance.findings.fairness import Judged
from balance.findings.questions import Answers
from balance.reporting.sections.difficulty import difficulty_sentence, results_table
from balance.reporting.sections.exploits import exploit_sentence, strategy_name
from balance.reporting.sections.fairness import judged_sentence, seats_table
from balance.studies.phrases import GAMES, among, figures, name_of
from balance.studies.sections import Section, Table
from balance.text.wording import capital, sentences, setting_text
from sims.errors import listing, players_text

_FATES = {"remains": "does not stop", "undecided": "isn't shown to stop", "stopped": "stops"}


def side_effects(change: Change) -> Iterator[str]:
    for strategy, fate in dict.fromkeys((exploit.strategy, fate) for exploit, fate in change.fates):
        yield f"It {_FATES[fate]} {strategy_name(strategy)}."
    for exploit in change.new_exploits:
        yield f"It brings a new fault. {exploit_sentence(exploit)}"
    if change.ties:
        yield f"Most games then end in a tie: {figures(change.ties, GAMES)} {among(change.ties.run)}."
    for was, now in change.shifts:
        name = capital(name_of(was.run, was.formula.terms[0].measure))
        yield f"{name} goes from {figures(was)} to {figures(now)} {among(now.run)}."


def change_section(answers: Answers, change: Change) -> Section:
    section, outcome, cells = Section("changes", "What the change does"), change.outcome, change.after.cells
    lead = "With the change, on fresh games:"
    section.say(
        outcome.finding, lead, judged_sentence(outcome) if isinstance(outcome, Judged) else difficulty_sentence(outcome)
    )
    for card, worth in change.cards:
        text = f'A seat that may not use "{card.name}" loses {figures(card.finding, "wins in 100")} before'
        section.say(worth, text, f"and {figures(worth)} after, {among(worth.run)}.")
    catch = change.proposal.catch and f"The search, on games of its own, found a catch. {change.proposal.catch}"
    section.notes += filter(None, [sentences(*side_effects(change), catch)])
    section.notes.append(f"To simulate the change, set these rules: {setting_text(change.proposal.rules)}.")
    if panels := [each for each in change.proposal.sittings if each.others]:
        bots = listing(f"{each.bots} with {players_text(each.run.players)}" for each in panels)
        section.notes.append(
            f"One learned bot may take to picking on one seat, so several that trained apart shared the games: {bots}."
        )
    if isinstance(outcome, Judged):
        section.tables.append(seats_table("Games won in 100, after the change", cells, max(answers.runner.counts)))
    else:
        section.tables.append(results_table("Results after the change", cells, own_results(answers.runner)))
    if rows := [[setting_text(each.rules), each.wording, each.catch] for each in answers.proposals[1:]]:
        section.tables.append(Table("The changes that came next", ["Rules", "In the rulebook", "The catch"], rows))
    return section


def advice(answers: Answers) -> str:
    runner = answers.runner
    if answers.change:
        tried = "The change on the first page was tried on fresh games, at every table in the grid."
        return sentences(tried, not answers.change.is_mend and "Nothing that was tried mends everything.")
    if answers.is_faulty:
        return "No change that was tried helps. Declare a rule of your own with sims.variant, and it will be tried too."
    if not runner.is_contest and len(runner.counts) == 1:
        return "How hard it should be is the designer's choice, so no change is proposed."
    if answers.status == "undecided":
        more = "a better bot" if answers.main.untrusted else "more games" if runner.plan.games else "more effort"
        return f"The evidence doesn't decide, so no change is proposed. A report with {more} may settle it."
    if answers.doubts:
        return "The verdict calls for no change, but look into the finding beside it before you rely on it."
    return "Nothing needs changing, as far as these games can show."
