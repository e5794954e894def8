"""A game's first page: the findings that matter most, with no bot, parameter or interval in them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from balance.charts.studies import drawn
from balance.findings.changes import Change
from balance.findings.difficulty import Difficulty
from balance.findings.exploits import Exploit, Strategy
from balance.findings.fairness import Fairness, Judged
from balance.findings.finding import Estimate, Finding
from balance.findings.questions import Answers
from balance.reporting.first_page import FirstPage, words_in
from balance.reporting.overview import overview_chart
from balance.reporting.sections.cards import card_verdict
from balance.reporting.sections.exploits import usual_share
from balance.reporting.sections.guesses import about
from balance.stats.measures import TIES
from balance.stats.verdicts import Side
from balance.studies.phrases import GAMES, plain_level, plain_result, plainly_among, rounded
from balance.studies.sections import Study
from balance.text.wording import capital, hundredths, number, sentences, side_name

LONGEST_TRICK = 30  # words
NOTICEABLE_LENGTH, NOTICEABLE_SHARE = 0.25, 0.1  # of a change in length, and in ties or another share


class Fault(NamedTuple):
    headline: str
    detail: str
    finding: Finding


def _where(answers: Answers, estimate: Estimate) -> str:
    return plainly_among(answers.runner.levels, estimate.run)


def _marked(text: str, finding: Finding) -> str:
    return f"{text} (Rests on a guess.)" if finding.basis == "depends" else text


def _wins(answers: Answers, side: Side, share: Estimate) -> str:
    wins = sentences(side_name(side, first=True), f"wins {rounded(share)} {GAMES}", _where(answers, share))
    return f"{wins}; a fair share is {hundredths(side.fair)}."


def _trick_in_words(strategy: Strategy | None, bots: Iterable[str]) -> str:
    """Its first rule alone, if all are too long; and of that, what comes before the details."""
    rules = strategy.rules if strategy else ""
    first = re.split(r"(?<=\.) ", rules)[0]
    opening = re.match(r"((?:“[^”]*”|[^“:])*): ", first)  # a colon in an option's name begins no details
    forms = ("The trick", rules), ("The trick", f"{opening[1]}." if opening else "")
    for lead, words in (*forms, ("The trick begins", first)):
        if 2 < words_in(words) <= LONGEST_TRICK and not any(name in words for name in [*bots, "_", "mcts"]):
            return f"{lead}: “{words}”"
    return ""


def _exploit(answers: Answers, exploit: Exploit, finding: Finding) -> Fault:
    size, seat, run = rounded(finding), exploit.seat, finding.run
    table = f" at a table of {run.players}" if len(run.game.players) > 1 else ""
    rivals = [bot for bot in run.bots if not exploit.strategy or bot != exploit.strategy.bot]
    against = f"against {plain_level(answers.runner.levels, run.players, tuple(rivals))}{table}"
    stall = f"One player can stall: {size} {GAMES} never end {against}." if seat else ""
    headline, detail = {
        "wins": ("One trick always wins", f"Seat {seat} can force a win."),
        "draws": ("One trick forces a draw", f"Seat {seat} can force a draw."),
        "beats": (
            "One simple trick pays",
            f"{f'From seat {seat}, a' if seat else 'A'} trick wins {size} {GAMES} {against}; {usual_share(exploit)}.",
        ),
        "drags": (
            "The game can be dragged out",
            f"If all use one trick, a game takes {size} {run.game.length_unit}, not {number(exploit.usual, 0)}.",
        ),
        "stalls": (
            "The game can stall",
            stall or sentences(f"{size} {GAMES} never end", _where(answers, finding)) + ".",
        ),
    }[exploit.kind]
    trick = exploit.kind != "drags" and _trick_in_words(exploit.strategy, run.game.bots)
    return Fault(headline, sentences(detail, trick), finding)


def _sizes(answers: Answers, found: Difficulty) -> str:
    worst, standard = found.worst.result, found.worst.standard
    start = f"{capital(plain_result(standard))} at a table of {standard.run.players}"
    return (
        f"{start}, and {'in ' * worst.is_share}{rounded(worst)} at a table of {worst.run.players}."
        if found.worst.gap
        else f"{start}."
    )


def _is_outweighed(answers: Answers) -> bool:
    """Whether the gravest trick merely pays, and by less than the worst seat or role is from its share."""
    if not answers.sure_exploits or (trick := answers.sure_exploits[0][0]).kind != "beats":
        return False
    unfair = (each for each in (answers.main, answers.roles) if isinstance(each, Fairness) and each.status == "unfair")
    sides = (each.whole.verdict.worst for each in unfair)
    return any(abs(side.share.estimate - side.fair) > trick.estimate.value - trick.usual for side in sides)


def faults(answers: Answers) -> Iterator[Fault]:
    """The gravest first. No kind of exploit is told twice, nor two ways in which one strategy wins."""
    by_gravity = reversed(answers.sure_exploits)
    told = {(each.strategy, each.kind in ("stalls", "drags")): (each, finding) for each, finding in by_gravity}
    by_kind = {
        each.kind: (each, finding)
        for each, finding in reversed(answers.sure_exploits)
        if (each, finding) in told.values()
    }
    found_by_hunt = {
        (each.kind, each.seat): (each, finding)
        for each, finding in reversed(answers.sure_exploits)
        if each.strategy and each.strategy.is_found and _trick_in_words(each.strategy, answers.runner.game.bots)
    }
    # What the hunt found is worded for a player; a game's own bot is worded for a programmer.
    chosen = (found_by_hunt.get((each[0].kind, each[0].seat), each) for each in reversed(by_kind.values()))
    tricks = [_exploit(answers, *each) for each in chosen]
    leading = 0 if _is_outweighed(answers) else 1
    yield from tricks[:leading]
    for found in (answers.main, answers.roles):
        if isinstance(found, Fairness) and found.status == "unfair":
            side, finding = found.whole.verdict.worst, found.whole.finding
            growth = (
                found.trend
                and (found.trend.side.who, found.trend.strong.run.players) == (side.who, finding.run.players)
                and "The gap grows with skill."
            )
            headline = f"{side_name(side, first=True)} wins too {'often' if side.verdict == 'favoured' else 'seldom'}"
            yield Fault(headline, sentences(_wins(answers, side, finding), growth), finding)
        elif isinstance(found, Difficulty) and found.status == "unfair":
            yield Fault("Table size changes how hard the game is", _sizes(answers, found), found.finding)
    if ties := answers.ties:
        yield Fault(
            "Most games end in a tie", sentences(f"{rounded(ties)} {GAMES} are tied", _where(answers, ties)) + ".", ties
        )
    for card in answers.cards:
        detail = f"“{card.name}” is too strong: a player who may not use it loses {rounded(card.finding)} wins in 100."
        yield Fault(f"“{card.name}” is too strong", detail, card.finding)
    yield from tricks[leading:]


def _found(answers: Answers) -> Iterator[str]:
    """What is no sure fault, but mustn't be missed."""
    main, levels = answers.main, answers.runner.levels
    for worth in (worth for worth in answers.moves.dominant if worth.finding in answers.doubts):
        yield _marked(f"“{worth.name}” is worth over twice any other kind of move.", worth.finding)
    for card, finding in answers.costing.doubts if answers.costing else ():
        yield from [card_verdict(card)] * (finding in answers.doubts)
    if any(each.disagrees for each in answers.people):
        yield "The playtests disagree with the simulated games, so trust these less."
    if isinstance(main, Fairness) and len(levels.given) == 1 and main.whole.cell.level != levels.given:
        cell = answers.survey.at(answers.runner.main, levels.given)
        side = cell.seats.worst
        yield _wins(answers, side, cell.estimate(side.measure)) + " Those are the players that were asked for."
    if answers.is_faulty:
        return
    for found in (main, answers.roles):
        if isinstance(found, Difficulty):
            yield _marked(_sizes(answers, found), found.finding)
        elif found and found.trend:
            yield f"{_wins(answers, found.trend.side, found.trend.strong)} The gap grows with skill."
        elif found:
            yield _marked(
                f"The least even result: {_wins(answers, found.whole.verdict.worst, found.whole.finding)}",
                found.whole.finding,
            )


def _effect(answers: Answers, change: Change) -> Iterator[str]:
    for found in (answers.main, answers.roles):
        if isinstance(found, Fairness) and found.status == "unfair":
            side, was = found.whole.verdict.worst, found.whole.finding
            now = change.twin_of(found.whole.cell).estimate(side.measure)
            yield f"{side_name(side, first=True)} goes from {rounded(was)} wins in 100 to {rounded(now)}."
        elif isinstance(found, Difficulty) and found.status == "unfair":
            old = found.worst.result
            now = change.twin_of(found.worst.cell).estimate(old.formula.terms[0].measure)
            before = sentences(rounded(old), old.is_share and GAMES)
            yield f"A table of {old.run.players} goes from {before} to {rounded(now)}."
    if ties := answers.ties:
        now = change.after.at(ties.run.players, ties.run.bots[:1]).estimate(TIES)
        yield f"Ties go from {rounded(ties)} {GAMES} to {rounded(now)}."
    for card, worth in change.cards:
        yield f"“{card.name}” goes from being worth {rounded(card.finding)} wins in 100 to {rounded(worth)}."
    if change.fates and all(fate == "stopped" for _, fate in change.fates):
        yield f"It stops {_trouble(change)}."
    if change.status != "unfair" and change.proposal.is_even:
        yield _marked(
            "Every table is then even." if change.status == "fair" else "No table is then clearly uneven.",
            change.outcome.finding,
        )


def _trouble(change: Change) -> str:
    """As the page first spoke of it."""
    return "the trick" if change.fates[0][0].strategy else "the stall"


def _is_uneven(change: Change) -> bool:
    return change.status == "unfair" or (change.status == "undecided" and not change.proposal.is_even)


def _is_far(found: Difficulty) -> bool:
    return found.worst.gap is not None and abs(found.worst.gap.value) > 2 * found.worst.room


def _is_half_trained(answers: Answers, change: Change, outcome: Judged) -> bool:
    is_learned = outcome.cell.run.bots[:1] in answers.runner.levels.learned
    return is_learned and outcome.cell.run.players in change.proposal.half_trained


def _unevenness(answers: Answers, change: Change) -> str:
    outcome = change.outcome
    if isinstance(outcome, Difficulty):
        lead = "The tables still differ." if _is_far(outcome) else "The tables may not be quite alike."
        return f"{lead} {_sizes(answers, outcome)} Nothing that we tried comes nearer."
    side = outcome.verdict.worst
    if abs(side.share.estimate - side.fair) < side.tolerance / 2:
        return sentences("Too few games were played", _where(answers, outcome.finding), "to be sure that it is fair.")
    wins = _wins(answers, side, outcome.finding)
    if _is_half_trained(answers, change, outcome):
        return f"One table may not be even. {wins} That may be these players' fault, and not the game's."
    return f"{'Not every table comes out even' if change.status == 'unfair' else 'One table may not be even'}. {wins}"


def _catches(answers: Answers, change: Change) -> Iterator[str]:
    fates = {fate for _, fate in change.fates}
    if _is_uneven(change):
        yield _unevenness(answers, change)
    if change.new_exploits or "remains" in fates:
        yield "It opens a new trick." if change.new_exploits else f"It doesn't stop {_trouble(change)}."
    elif "undecided" in fates:
        yield f"It isn't shown to stop {_trouble(change)}."
    if change.ties:
        yield f"{rounded(change.ties)} {GAMES} then end in a tie."
    for was, now in change.shifts:
        if abs(now.value - was.value) > (NOTICEABLE_SHARE if was.is_share else NOTICEABLE_LENGTH * was.value):
            is_tie = was.formula.terms[0].measure == TIES
            if not (is_tie and (change.ties or now.value < was.value)):
                yield f"{capital(plain_result(now))}, not {rounded(was)}."


def _in_short(meaning: str) -> str:
    """Without the details after a semicolon, or the choices that a colon lists."""
    lead = meaning.partition(";")[0]
    return lead.partition(":")[0] if words_in(lead.partition(":")[0]) > 2 else lead


def _sure(answers: Answers, shown: list[Finding]) -> Iterator[str]:
    runner, main = answers.runner, shown[0]
    played = f"Computer players played {runner.workers.games_played:,} games; no people did, and fun wasn't measured."
    yield runner.game.caveat if 0 < words_in(runner.game.caveat) <= LONGEST_TRICK else played
    if guess := next((each.overturned_by[0] for each in shown if each.failing), None):
        yield f"The first guess to settle: {_in_short(about(answers, guess))}."
    if answers.main.untrusted and not answers.is_faulty:
        yield "Our players may be too weak to show a fault."
    if main.topic == "trick_beats" and any(
        (bot,) in runner.levels.learned & runner.levels.outclassed for bot in main.run.bots
    ):
        yield "Our players are easily beaten, so that trick may only be good play. A longer report would tell."
    if main.is_share and main.interval.games and main.topic not in ("trick_wins", "trick_draws"):
        error = max(main.interval.high - main.value, main.value - main.interval.low, 0.01)
        yield f"The first figure is good to about {hundredths(error)} in 100."
    if answers.hunted.games and not any(each.strategy for each in answers.exploits.sure):
        yield "We found no trick, which doesn't prove that there is none."


def _verdict(answers: Answers, worst: Fault | None) -> str:
    if worst:
        return worst.headline + (", but that can be mended." if answers.change and answers.change.is_mend else ".")
    if isinstance(answers.main, Difficulty) and not answers.main.worst.gap:
        return "With no rivals, there is only the difficulty to judge."
    if answers.status == "undecided":
        return "We found no clear fault, but can't rule one out."
    fair = "The game is fair" if answers.runner.is_contest else "The game is as hard at every table size"
    return fair + (", with one doubt." if answers.doubts else ".")


def first_page(answers: Answers, study: Study) -> FirstPage:
    wrong, change = list(faults(answers)), answers.change
    page = FirstPage(answers.runner.game.title, answers.status, _verdict(answers, next(iter(wrong), None)))
    page.wrong, page.found = [_marked(fault.detail, fault.finding) for fault in wrong], list(_found(answers))
    shown = [fault.finding for fault in wrong] or answers.grounds
    if study.answer:
        page.question, page.answer = study.question, _marked(study.answer.text, study.answer.finding)
        shown = [*shown, study.answer.finding]
    if change:
        catches = list(_catches(answers, change))
        page.rulebook, page.effect = change.proposal.wording, sentences(*_effect(answers, change))
        # The search's figures for the tables are from other games, so this report's own come first.
        beside = len(catches) == 1 and _is_uneven(change) and change.proposal.side_catch
        page.catch = sentences(*catches[:2], beside) or change.proposal.catch
        shown = [*shown, change.outcome.finding]
    elif wrong:
        page.next_step = "No change that we tried helps."
    elif study.rulebook:
        page.rulebook, page.effect, page.catch = study.rulebook, study.effect, study.catch
        page.verdict = study.verdict if answers.status == "fair" else page.verdict
    page.sure = list(_sure(answers, shown))
    if any(base.setting for base in answers.runner.bases.values()):
        page.sure.insert(0, "This is about changed rules, which are listed below.")
    page.chart = overview_chart(answers) if study.picture is None else drawn(study.picture)
    return page
