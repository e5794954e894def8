"""The verdict in words, with all that it must not be read without."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import pandas as pd

from balance.experiments.advantage import role_advantage, seat_advantage
from balance.experiments.summary import summary
from balance.notebook.explorer.question import Question, Stage
from balance.notebook.widgets import markup
from balance.runs.rules import RuleSet
from balance.stats.intervals import TOLERANCE, UNFAIR
from balance.stats.measures import GAP, UNFINISHED, is_win
from balance.text.wording import (
    advantage_sentence,
    capital,
    hundredths,
    interval_of,
    measure_name,
    who_played,
    with_range,
)
from sims.engine.contract.parameters import GUESSES
from sims.engine.runtime.results import outputs

SECOND_OPINION = 2000  # games; few, as only a plain fault is worth an objection
STALLS = 0.01  # from this share up, unfinished games come before any word on fairness


def is_contest(question: Question) -> bool:
    return not question.game.cooperative and question.players > 1


def main_measures(question: Question) -> list[str]:
    """What stands in for win shares where no seat plays against another: rates of success, or else a score."""
    lines = [line for line in outputs(question.game, question.players)[2:] if line.quantity and line.name != "win_1"]
    successes = [line.name for line in lines if line.dtype == "bool"]
    shares = [line.name for line in lines if line.share]
    return list(dict.fromkeys(successes + shares)) or [line.name for line in lines[:1]] or ["length"]


def blind_to_roles(question: Question, measure: str) -> str:
    """HTML: a warning for a chart of seats, which stay even however strong a role is if the roles are dealt."""
    if not question.game.roles or not (is_win(measure) or measure == GAP):
        return ""
    words = "This measures seats, not roles. To see what a rule does to the roles, change it and read the verdict."
    return markup.element(words, "caution")


def advantages(question: Question, frame: pd.DataFrame) -> dict[str, pd.DataFrame]:
    tables = {"seat": seat_advantage(frame)}
    if question.game.roles and frame["finished"].any():
        tables["role"] = role_advantage(frame)
    return tables


def _objections(question: Question, games: int, look_fair: Collection[str]) -> Iterator[str]:
    """What the game's other bots find. They may know a trick that those at the table never play."""
    for bot in question.game.bots:
        if set(question.bots) != {bot}:
            frame = replace(question, bots=(bot,)).played(min(games, SECOND_OPINION))
            if _stalls(frame):
                yield f"With {bot} bots: {_unfinished(frame)}"
                continue
            for kind, table in advantages(question, frame).items():
                if kind in look_fair and table["verdict"].isin(UNFAIR).any():
                    yield f"With {bot} bots: {advantage_sentence(table)}"


def _fairness(stage: Stage) -> list[str]:
    found = advantages(stage.question, stage.frame)
    look_fair = [kind for kind, table in found.items() if (table["verdict"] == "fair").all()]
    tables = [found[kind] for kind in sorted(found, key=look_fair.__contains__)]  # a fault comes before a reassurance
    said = [sentence for table in tables for sentence in (advantage_sentence(table), *table.attrs.get("notes", ()))]
    if len(set(stage.question.bots)) > 1:
        return [*said, "The seats have different bots, so this measures skill as well as the seat."]
    if look_fair and (objections := list(_objections(stage.question, stage.games, look_fair))):
        return ["It depends on who plays.", *objections, f"With {who_played(stage.frame.attrs)}: {said[0]}", *said[1:]]
    return said


def _success(stage: Stage) -> list[str]:
    names = main_measures(stage.question)[:2]
    table = summary(stage.frame, measures=names)
    rows = table[table["measure"].isin(names)].to_dict("records")
    figures = [(row["measure"], with_range(interval_of(row), row["measure"] in table.attrs["shares"])) for row in rows]
    said = "; ".join(f"{measure_name(name)} is {figure}" for name, figure in figures)
    return [f"No seat plays against another. {capital(said)}."]


def _stalls(frame: pd.DataFrame) -> bool:
    return bool(1 - frame["finished"].mean() >= STALLS)


def _unfinished(frame: pd.DataFrame) -> str:
    if frame["finished"].all():
        return "Every game finished."
    rate = summary(frame[["players", "finished"]], measures=UNFINISHED).iloc[0]
    return f"Unfinished, with no winner: {with_range(interval_of(rate), unit='games in 100')}."


def _conditions(stage: Stage) -> list[str]:
    question, game = stage.question, stage.question.game
    if is_contest(question):
        said = [f"Fair means within {hundredths(TOLERANCE)} games in 100 of an even share."]
    else:
        names = main_measures(question)[:2]
        said = [f"{each.name}: {each.doc.rstrip('.')}." for each in game.columns if each.name in names and each.doc]
    if game.has_decisions:
        hidden = set(question.bots) == {"random"}
        said += ["Random play hides most imbalance: try other bots." if hidden else "Other bots may disagree."]
    counted = RuleSet.of(game, question.rules).counted
    if any(each.origin in GUESSES and name not in counted for name, each in game.parameters.items()):
        said += ["Some of the rules are guesses, and their list says which."]
    return [*said, game.caveat]


def provisional(stage: Stage) -> str:
    return "" if stage.is_last else markup.element("Provisional", "provisional", "span")


def verdict(stage: Stage) -> str:
    """HTML: the findings, then how many games and which bots they come from."""
    frame = stage.frame
    findings = _fairness(stage) if is_contest(stage.question) else _success(stage)
    stalls = _stalls(frame)
    who = who_played(frame.attrs)
    games = f"{len(frame):,} games" if stage.is_last else f" {len(frame):,} of {stage.total:,} games so far"
    small_print = [games + (f", played by {who}." if who else "."), "Brackets hold 95% intervals."]
    (findings if stalls else small_print).insert(0 if stalls else 1, _unfinished(frame))
    return (
        "".join(markup.element(sentence, "finding") for sentence in findings)
        + provisional(stage)
        + markup.element(" ".join(small_print + _conditions(stage)).rstrip(), "note", "span")
    )
