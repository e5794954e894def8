"""How the game plays: skill, kinds of move, length and feel."""

import pandas as pd

from balance import plot
from balance.charts.canvas import finish
from balance.charts.fairness import WINS
from balance.charts.marks import INTERVALS, Dot, dots
from balance.experiments.result_info import ResultInfo
from balance.experiments.tournament import skill_sentence
from balance.findings.difficulty import goal_of
from balance.findings.moves import Worth
from balance.findings.questions import Answers
from balance.stats.intervals import Interval
from balance.stats.measures import TIES, UNFINISHED, Measure
from balance.stats.verdicts import judge_stalls
from balance.studies.phrases import GAMES, among, at_table, figures, level_name, name_of
from balance.studies.sections import Section, Table
from balance.text.wording import hundredths, interval_of, lineup, number, sentences, stalls_sentence, with_range
from sims.errors import listing, players_text

_FEEL = {  # a sentence, and the unit of its figure
    "lead_changes": ("The lead changes hands {}", "times a game"),
    "comeback": ("The side that leads at halfway fails to win {}", GAMES),
    "settled": ("The winner takes the lead for good after {}", "moves in 100"),
    "margin": ("The winner finishes {} ahead of the runner-up", "points"),
    "choices": ("On an average turn a player can choose among {}", "moves"),
}


def skill_section(answers: Answers) -> Section:
    section, runner, skill = Section("skill", "Skill against luck"), answers.runner, answers.skill
    best = lineup([skill.best])
    if not runner.game.has_decisions:
        section.notes.append("As this game is modelled, nobody chooses a move, so there are no strategies to compare.")
    elif runner.game.cooperative and "score" not in runner.game.hooks:
        section.notes.append("The game has no score for search to play for. Give it one to measure skill.")
    elif not skill.finding:
        section.notes.append("Only random bots could be afforded: give the game a heuristic, or raise the effort.")
    elif not runner.is_contest:
        section.say(
            skill.finding,
            "Skill matters:" if skill.finding.interval.low > 0 else "No bot is clearly better than random play:",
            f"the score is {figures(skill.results[skill.best, skill.best])} for {best} bots and",
            f"{figures(skill.results['random', 'random'])} for random ones, with {players_text(runner.main)}.",
        )
    else:
        text, table = skill_sentence(best, skill.finding.interval, skill.fair), at_table(skill.finding.run)
        section.say(skill.finding, text, table and f"That is {table}.")
        ladder = {
            lineup(bots): skill.results.get((bots[0], "random")) for bots in runner.levels.order if len(bots) == 1
        }
        rungs = [
            Dot(bot, *w.interval[:3], remark=hundredths(w.value), mark=skill.fair) for bot, w in ladder.items() if w
        ]
        key = f"One such bot against random ones, in every seat. {INTERVALS} The dashes mark what luck alone gives."
        section.charts.append(finish(dots(None, rungs, WINS, 100), text, ResultInfo(), key))
        rows = [
            [*(lineup([bot]) for bot in pair), figures(w), f"{w.interval.games:,}"] for pair, w in skill.results.items()
        ]
        caption = f"One bot against a table of another; an even match is {hundredths(skill.fair)} in 100"
        section.tables.append(Table(caption, ["Bot", "Against", "Wins", "Games"], rows))
    if weak := [lineup(bots) for bots in runner.levels.order if bots in runner.levels.outclassed]:
        section.notes.append(f"Easily beaten, so nothing is called fair or weak on their word: {listing(weak)}.")
    return section


def worth_sentence(answers: Answers, worth: Worth) -> str:
    (value, low, high, games), run, is_contest = worth.finding.interval, worth.finding.run, answers.runner.is_contest
    leads = {"dominant": "is dominant", "dead weight": "is dead weight for these bots"}
    lead = leads.get(worth.verdict, "is worth most" if low > 0 else "comes top, though not clearly")
    is_share, unit = worth.finding.is_share, "wins in 100" if is_contest else ""
    if low > 0 or high < 0:
        size = Interval(value, low, high, games) if low > 0 else Interval(-value, -high, -low, games)
        loss = f"{'loses' if low > 0 else 'gains'} {with_range(size, is_share, unit)}"
    else:
        loss = sentences("loses at most", f"{number(100 * high, 1)} {unit or 'in 100'}" if is_share else number(high))
    lost = not is_contest and f"of {name_of(run, goal_of(answers.runner))}"
    return sentences(f'"{worth.name}" {lead}: a seat that may not use it', loss, lost, f"{among(run)}.")


def moves_section(answers: Answers) -> Section:
    section, moves, runner = Section("moves", "What each kind of move is worth"), answers.moves, answers.runner
    for worth in moves.worths:
        section.say(worth.finding, worth_sentence(answers, worth))
    if not (moves.worths and moves.rows):
        reason = moves.refusal if runner.game.has_decisions else "There are no moves to choose between."
        section.notes.append(reason or "Forbidding a kind of move changed no game.")
        return section
    frame, first = pd.DataFrame(moves.rows[:12]), moves.worths[0].finding
    frame.attrs.update(bots=first.run.bots, measures=["win share" if runner.is_contest else goal_of(runner)])
    section.charts.append(plot.move_values(frame))
    rows = [[row["kind"], with_range(interval_of(row, "worth"), first.is_share), row["verdict"]] for row in moves.rows]
    caption = f"What a seat loses without each kind, {among(first.run)}; below 0, it gains"
    section.tables.append(Table(caption, ["Kind", "Worth", "Verdict"], rows))
    section.notes.append(
        sentences(
            "Dominant means that a seat loses over half its wins without it, or that it is worth twice any other kind;",
            "where that is so of half the kinds or more, they are merely needed.",
            answers.costing and "A card that stands out in its own section is dominant if a seat surely misses it.",
            moves.unused and f"Forbidding these changed no game, or let none finish: {listing(moves.unused, most=12)}.",
            moves.untried and f"{moves.untried:,} more kinds weren't tried at this effort.",
        )
    )
    return section


def length_section(answers: Answers) -> Section:
    section, cell, found = (
        Section("length", "Length, ties and unfinished games"),
        answers.pace.cell,
        answers.pace.findings,
    )
    unit, stalls = cell.run.game.length_unit, judge_stalls(cell.tally)
    tenth, ninth = (number(cell.tally.interval(name).estimate) for name in ("length_p10", "length_p90"))
    spread = "" if tenth == ninth else f"; 8 games in 10 take from {tenth} to {ninth}"
    section.say(found["length"], f"A game takes {figures(found['length'], unit)} {among(cell.run)}{spread}.")
    if "ties" in found:
        section.say(found["ties"], f"The win is shared in {figures(found['ties'], GAMES)} {among(cell.run)}.")
    section.say(found[UNFINISHED], stalls_sentence(stalls, among(cell.run), judge=False))
    measures: dict[str, str | Measure | None] = {
        f"Length ({unit})": "length",
        "Ties": TIES if answers.runner.is_contest else None,
        "Unfinished": UNFINISHED,
    }
    rows = [
        [str(c.run.players), level_name(c.run), *(figures(c.estimate(m)) if m else "" for m in measures.values())]
        for c in answers.survey.cells
    ]
    section.tables.append(Table("By player count and skill", ["Players", "Bots", *measures], rows))
    if stalls.is_suspected:
        section.notes.append("An unfinished game counts at the length at which it was given up.")
    if spread:
        section.charts.append(plot.lengths(answers.pace.games))
    return section


def feel_section(answers: Answers) -> Section:
    section, pace = Section("feel", "How the game feels"), answers.pace
    for topic, (sentence, unit) in _FEEL.items():
        if finding := pace.findings.get(topic):
            section.say(finding, f"{sentence.format(figures(finding, unit))} {among(finding.run)}.")
    if not answers.runner.is_contest:
        section.notes.append("There are no rivals, so there is no lead to change hands.")
    elif pace.clashes:
        section.notes.append(f"This isn't measured, as the game has a column of its own named {listing(pace.clashes)}.")
    elif "settled" not in pace.findings:
        section.notes.append("No side led before the end of these games. A lead hook can say who is ahead in mid-game.")
    return section
