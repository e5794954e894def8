"""A dossier as plain data. This is the report's JSON, and the HTML and Markdown are written from it."""

import math
from dataclasses import asdict
from typing import Any

from balance.findings.difficulty import goal_of
from balance.findings.finding import Finding, Section
from balance.findings.guesswork import basis
from balance.findings.questions import Dossier
from balance.findings.study import Study
from balance.runs.rules import RuleSet
from balance.stats.intervals import RELATIVE_TOLERANCE, TOLERANCE
from balance.stats.measures import Schema
from balance.text.wording import lineup, written
from sims.engine.runtime.bots import any_search
from sims.errors import listing

FORMAT = 1
MOST_STEPS = 400  # of a replay


def _number(value: float) -> float | None:
    return round(value, 6) if math.isfinite(value) else None


def _finding(finding: Finding) -> dict[str, Any]:
    status, parameters, words = basis(finding)
    estimate, low, high, games = finding.interval
    return {
        "topic": finding.topic,
        "text": finding.text,
        "estimate": _number(estimate),
        "low": _number(low),
        "high": _number(high),
        "games": int(games),
        "players": list(finding.players),
        "bots": list(finding.bots),
        "guesses": {"status": status, "parameters": parameters, "tried": len(finding.under_guesses), "text": words},
        "model_of_people": bool(finding.caveat),
    }


def _section(section: Section) -> dict[str, Any]:
    caveats = dict.fromkeys(finding.caveat for finding in section.findings if finding.caveat)
    return {
        "id": section.id,
        "title": section.title,
        "findings": [_finding(finding) for finding in section.findings],
        "charts": [{"alt": str(chart.get_label())} for chart in section.charts],
        "tables": [asdict(table) for table in section.tables],
        "notes": [*section.notes, *caveats],
    }


def _value_text(value: object, default: object) -> str:
    """Of a value for each seat, only the seats that were set, which reads the same at every player count."""
    if not isinstance(value, tuple):
        return written(value)
    return listing(f"{written(each)} for seat {seat}" for seat, each in enumerate(value, 1) if each != default)


def _differences(study: Study) -> list[str]:
    """How the rules played differ from the defaults, in words."""
    lines, rules, printed = [], study.plan.rules, RuleSet(study.game)
    for name, parameter in study.game.parameters.items():
        by_values: dict[tuple[str, str], list[int]] = {}
        for players in study.counts:
            if name in study.base(players).setting:
                default = printed.value(name, players)
                now = _value_text(rules.value(name, players), default)
                by_values.setdefault((now, written(default)), []).append(players)
        if not by_values:
            continue
        values = [
            now + f" with {listing(counts, 'or')} players" * (len(counts) < len(study.counts))
            for (now, _), counts in by_values.items()
        ]
        defaults = [default for _, default in by_values]
        was = "as printed it is" if parameter.origin in ("printed", "variant") else "we would otherwise take"
        was += f" {listing(defaults if len(set(defaults)) > 1 else defaults[:1])}"
        counted = ", counted in the box" * (name in rules.counted)
        lines.append(f"{name} is {listing(values)}{counted}; {was}. ({parameter.doc.rstrip('.')}.)")
    return lines


def _limits(study: Study) -> str:
    text = "Bots played these games, not people, and fun wasn't measured."
    unvaried = [each.name for each in study.game.parameters.values() if each.name in study.plan.rules.counted]
    counted = f"Counted in the box, and so not varied: {listing(unvaried)}." if unvaried else ""
    return " ".join(filter(None, [text, study.game.caveat, counted]))


def _key(study: Study) -> str:
    """How to read the grid."""
    names, parts = [bots[0] for bots in study.levels if len(bots) == 1], []
    if study.game.has_decisions:
        about = ["Random bots pick any legal move", *["heuristic bots follow rules of thumb"] * ("heuristic" in names)]
        about += ["mcts:N bots try N games in their head before each move"] * any_search(names)
        parts += [f"The bots, the weakest first, are {listing(names)}."] * (len(names) > 1) + [f"{listing(about)}."]
    parts.append("Figures in brackets give the range in which the true value most likely lies (95%).")
    if study.is_contest:
        parts.append(f'"Fair" means within {TOLERANCE * 100:.0f} games in 100 of an even share.')
    elif len(study.counts) > 1:
        share = Schema.of(study.base(study.main)).is_share(goal_of(study))
        room = f"{TOLERANCE * 100:.0f} in 100" if share else f"{RELATIVE_TOLERANCE:.0%}"
        parts.append(f'"About the same" means within {room} of the standard.')
    return " ".join(parts)


def document(dossier: Dossier, effort: str, command: str) -> dict[str, Any]:
    study, judgement = dossier.study, dossier.judgement
    game, attrs = study.game, study.plan.attrs()
    sections = [_section(section) for section in dossier.sections]
    for section in sections:  # the first page says it once for all
        section["notes"] = [note for note in section["notes"] if note != game.caveat]
    return {
        "format": FORMAT,
        "release": attrs["release"],
        "game": {"name": game.name, "title": game.title, "about": game.about, "source_hash": attrs["source_hash"]},
        "settings": {
            "seed": study.plan.seed,
            "effort": effort,
            "players": list(study.counts),
            "bots": [lineup(level) for level in study.levels],
            "rules": attrs["rules"],
            "main_players": study.main,
            "values": {name: written(study.plan.rules.value(name, study.main)) for name in game.parameters},
            "tolerance": TOLERANCE,
            "games_played": study.workers.games_played,
            "command": command,
        },
        "differences": _differences(study),
        "verdict": {"status": dossier.status, "text": dossier.verdict, "finding": _finding(judgement.finding)},
        "grid": [asdict(cell) for cell in judgement.grid],
        "key": " ".join([_key(study), *dossier.strategies]),
        "highlights": [_finding(finding) for finding in dossier.highlights],
        "changes": [
            {
                "wording": change.wording,
                "rules": RuleSet.of(game, change.rules).as_given(),
                "effect": _finding(change.effect),
                "side_effects": change.side_effects,
            }
            for change in dossier.changes
        ],
        "advice": dossier.advice,
        "guess": dossier.guess,
        "playtest": {"text": judgement.playtest, "games": judgement.playtest_games},
        "limits": _limits(study),
        "sections": sections,
        "replays": [
            {
                "title": title,
                "game": replay.title,
                "moves": [step.text for step in replay.steps[:MOST_STEPS]],
                "moves_left_out": max(len(replay) - MOST_STEPS, 0),
                "end": replay.end,
                "result": replay.result,
            }
            for title, replay in dossier.replays
        ],
    }
