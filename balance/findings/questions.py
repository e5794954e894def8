"""Asks all the questions of one game, in order, and draws the verdict from their answers."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from balance.findings import difficulty, exploits, guesswork, pace, remedies, seats, skill
from balance.findings.finding import Change, Finding, Judgement, Section
from balance.findings.moves import Dominant, moves_section
from balance.findings.people import people_section
from balance.findings.study import Study
from balance.findings.survey import Survey, status_of, survey
from balance.findings.tricks import about_bot, own_bots
from balance.runs.replay import Replay
from balance.studies import own_study
from balance.text.wording import capital
from sims.errors import listing

STEPS = ("skill", "seats", "moves", "changes", "the game's own questions", "feel", "guesses", "writing")


@dataclass
class Dossier:
    study: Study
    status: str  # "exploit", "unfair", "undecided" or "fair"
    verdict: str
    judgement: Judgement
    strategies: list[str]  # what each bot that the verdict names does
    highlights: list[Finding]
    changes: list[Change]
    advice: str
    guess: str
    sections: list[Section]
    replays: list[tuple[str, Replay]]


def _changes(study: Study, found: Survey, status: str, cards: list[Dominant]) -> tuple[list[Change], list[Section]]:
    if not study.is_contest:
        return difficulty.difficulty_changes(study, found) if status == "unfair" else [], []
    edits = [change for card in cards[:2] if (change := remedies.card_change(study, card))]
    if not found.tricks and status_of(found.seats + found.roles) != "unfair":
        return edits, []
    changes, section = remedies.seat_changes(study, found)
    return changes[: remedies.MOST_CHANGES - len(edits)] + edits, [section] if section else []


def _how_proved(study: Study, changes: list[Change]) -> str:
    several, whole = len(changes) > 1, any(change.mends_all for change in changes)
    text = f"{'Each was tried alone' if several else 'It was tried'} on fresh games, at every table in the grid above"
    text += f", and against {listing(own_bots(study))}." if own_bots(study) else "."
    text += "" if whole else " No single change that was tried mends everything."
    return text + " Adopt one, then report again." * several


def _why_no_change(study: Study, found: Survey, status: str, was_tried: bool, doubts: list[Finding]) -> str:
    if found.tricks and not study.is_contest and status != "unfair":
        return "No change was tried against the stall. A sweep of the rules that end the game is the place to start."
    if found.tricks or status == "unfair":
        if was_tried:
            return "None of the changes that were tried was shown to mend it without doing other harm."
        return "The game offers no rule to try. Declare one with sims.variant, and the next report will try it."
    if not study.is_contest and len(study.counts) == 1:
        return "How hard it should be is the designer's choice, so no change is proposed."
    if status == "undecided":
        more = "more games" if study.plan.games else "more effort"
        more = "a heuristic bot" if study.random_only else more
        return f"The evidence doesn't decide, so no change is proposed. A report with {more} may settle it."
    if doubts:
        return "The verdict calls for no change, but look into the finding under the grid before you rely on it."
    return "Nothing needs changing, as far as these games can show."


def _cards(study: Study, dominant: list[Dominant]) -> list[Dominant]:
    """A card from a sheet can be too strong. A kind of move that no game can do without is no fault."""
    names = {
        each.name[len(each.cell[0]) + 1 : -len(each.cell[1]) - 1]
        for each in study.game.parameters.values()
        if each.cell
    }
    return [each for each in dominant if each.name in names and study.is_contest]


def compile_dossier(study: Study, playtests: pd.DataFrame | None, begin: Callable[[str], object]) -> Dossier:
    """`begin` is told of each of `STEPS` as it starts. The last is the caller's to do."""
    begin("skill")
    skill_section = skill.skill_section(study)
    begin("seats")
    found = survey(study, seats.PART)
    assert found
    judgement, main = (seats.judge_seats if study.is_contest else difficulty.judge_difficulty)(study, found)
    tricks = exploits.tricks_section(study, found)
    sections = [tricks, main] if found.tricks else [main, *[tricks] * bool(tricks.notes)]
    clauses = [trick.clause for trick in found.tricks[:2]]
    judgement.playtest += exploits.playtest_advice(found)
    verdict_findings = [
        *sorted(judgement.grounds, key=lambda each: each is not judgement.finding),
        *tricks.findings[: len(clauses)],
    ]
    parts = [(judgement.status, judgement.clause)]
    if study.is_contest and found.roles:
        clause, roles = seats.judge_roles(study, found)
        sections.append(roles)
        parts.append((status_of(found.roles), clause))
        verdict_findings += seats.grounds(study, found, roles.findings[0], "roles")
    begin("moves")
    moves, dominant = moves_section(study)
    cards = _cards(study, dominant)
    parts += [("unfair", card.finding.text.rstrip(".")) for card in cards[:1]]
    verdict_findings += [card.finding for card in cards[:1]]
    order = ("unfair", "undecided", "fair")
    parts.sort(key=lambda part: order.index(part[0]))
    status = parts[0][0]
    begin("changes")
    changes, tried = _changes(study, found, status, cards)
    begin("the game's own questions")
    own: list[Section] = getattr(own_study(study.game), "questions", lambda study: [])(study)
    begin("feel")
    run, games = pace.sample(study)
    rest = [pace.length_section(study, found, games), skill_section, pace.feel_section(study, run, games), moves]
    people = [] if playtests is None else [people_section(study, found, playtests)]
    begin("guesses")
    guesswork.ask_again(study, judgement.finding, verdict_findings)
    begin("writing")
    doubts = [each for section in (*people, moves) for each in section.highlights if each not in verdict_findings]
    was_tried = bool(tried or cards) if study.is_contest else bool(difficulty.knobs(study))
    advice = _how_proved(study, changes) if changes else _why_no_change(study, found, status, was_tried, doubts)
    guesses = guesswork.guesses_section(study, judgement.finding, verdict_findings)
    verdict = "; ".join([*clauses, *(clause for _, clause in parts)]) + "."
    return Dossier(
        study,
        "exploit" if found.tricks else status,
        verdict if verdict.startswith(study.game.roles) else capital(verdict),
        judgement,
        [about for bot in dict.fromkeys(trick.bot for trick in found.tricks) if (about := about_bot(study, bot))],
        [*doubts, *(finding for section in own for finding in section.highlights)],
        changes,
        advice,
        guesswork.reversing_guess(study, verdict_findings),
        [*sections, *people, *tried, *own, *rest, guesses],
        pace.replays(study, run, games),
    )
