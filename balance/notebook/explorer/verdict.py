"""The verdict in words, with all that it must not be read without."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from balance.experiments.result_info import ResultInfo
from balance.notebook.explorer.question import Question, Stage, tally_of
from balance.notebook.widgets import markup
from balance.runs.rules import RuleSet
from balance.stats.intervals import TOLERANCE
from balance.stats.measures import GAP, is_win
from balance.stats.verdicts import judge_roles, judge_seats, judge_stalls
from balance.studies.phrases import result_clause
from balance.text.wording import capital, hundredths, sentences, stalls_sentence, verdict_sentence, with_range
from sims.engine.checked_play import route_of
from sims.engine.contract.game import Game
from sims.engine.contract.parameters import GUESSES

SECOND_OPINION = 2000  # games; few, as only a plain fault is worth an objection
_JUDGES = judge_seats, judge_roles


def blind_to_roles(question: Question, measure: str) -> str:
    """HTML: a warning for a chart of seats, which stay even however strong a role is if the roles are dealt."""
    if not question.game.roles or not (is_win(measure) or measure == GAP):
        return ""
    words = "This measures seats, not roles. To see what a rule does to the roles, measure the gap between them."
    return markup.element(words, "caution")


def _objections(question: Question, games: int, found_fair: Collection[object]) -> Iterator[str]:
    """What the game's other bots find. They may know a trick that those at the table never play."""
    for bot in question.game.bots:
        if set(question.bots) != {bot}:
            tally = tally_of(replace(question, bots=(bot,)).played(min(games, SECOND_OPINION)))
            if (stalls := judge_stalls(tally)).is_sure:
                yield f"With {bot} bots: {stalls_sentence(stalls)}"
                continue
            for judge in _JUDGES:
                if judge in found_fair and (found := judge(tally)).status == "unfair":
                    yield f"With {bot} bots: {verdict_sentence(found)}"


def _fairness(stage: Stage, who: str) -> list[str]:
    found = {judge: verdict for judge in _JUDGES if (verdict := judge(stage.tally))}
    fair = [judge for judge in found if found[judge].status == "fair"]
    said = [verdict_sentence(found[judge]) for judge in sorted(found, key=fair.__contains__)]  # a fault comes first
    if len(set(stage.question.bots)) > 1:
        return [*said, "The seats have different bots, so this measures skill as well as the seat."]
    if fair and not stage.is_rough and (objections := list(_objections(stage.question, stage.games, fair))):
        return ["It depends on who plays.", *objections, f"With {who}: {said[0]}", *said[1:]]
    return said


def success_sentence(stage: Stage) -> str:
    """For a game in which no seat plays against another."""
    name, tally = stage.question.main_measure, stage.tally
    run, is_share = stage.question.plan().run(stage.question.players, games=1), tally.schema.is_share(name)
    value, bracket, ends = with_range(tally.interval(name), is_share).replace(" in 100", "").partition(" (")
    return capital(f"{result_clause(run, tally.schema.measure(name), value, is_share)}{bracket}{ends}.")


def _conditions(question: Question) -> str:
    game, counted = question.game, RuleSet.of(question.game, question.rules).counted
    is_random = set(question.bots) == {"random"}
    return sentences(
        question.is_contest and f"Fair means within {hundredths(TOLERANCE)} games in 100 of an even share.",
        game.has_decisions
        and ("Random play hides most imbalance: try other bots." if is_random else "Other bots may disagree."),
        any(each.origin in GUESSES and name not in counted for name, each in game.parameters.items())
        and "Some of the rules are guesses, and their list says which.",
        game.caveat,
    )


def _why_slow(game: Game) -> str:
    """The engine's warning would land under some other cell, or in the app nowhere."""
    if (obstacle := route_of(game).obstacle) is None:
        return ""
    place = game.source.place(obstacle.filename, obstacle.line) if obstacle.line else ""
    return markup.notes([f"This game is played in plain Python, which is sound but slow. {place}\n{obstacle.message}"])


def provisional(stage: Stage) -> str:
    return "" if stage.is_last else markup.element("Provisional", "provisional", "span")


def verdict(stage: Stage) -> str:
    """HTML: the findings, then how many games and which bots they come from."""
    stalls, who, played = judge_stalls(stage.tally), ResultInfo.of(stage.frame).played_by, len(stage.frame)
    findings = _fairness(stage, who) if stage.question.is_contest else [success_sentence(stage)]
    if stage.is_rough:
        games = f" A rough answer while the game is compiled, from its first {played:,} games"
    else:
        games = f"{played:,} games" if stage.is_last else f" {played:,} of {stage.total:,} games so far"
    small_print = sentences(
        games + (f", played by {who}." if who else "."),
        not stalls.is_suspected and stalls_sentence(stalls),
        not stage.question.is_contest and "No seat plays against another.",
        "The true figure is very likely within its brackets, which hold a 95% interval.",
        _conditions(stage.question),
    )
    return (
        markup.element(stalls_sentence(stalls) if stalls.is_suspected else "", "finding")
        + "".join(markup.element(each, "finding") for each in findings)
        + provisional(stage)
        + markup.element(small_print, "note", "span")
        + ("" if stage.is_rough else _why_slow(stage.question.game))
    )
