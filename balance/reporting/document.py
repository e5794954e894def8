"""A game's findings as plain data. This is the report's JSON, and the HTML and Markdown are written from it."""

import math
from collections.abc import Sequence
from typing import Any

from balance.findings.difficulty import Difficulty
from balance.findings.questions import Answers
from balance.findings.runner import Runner
from balance.reporting.sections import difficulty, fairness, play
from balance.reporting.sections.cards import cards_section
from balance.reporting.sections.change import advice, change_section, side_effects
from balance.reporting.sections.exploits import exploit_sentence, exploits_section, playtest_advice
from balance.reporting.sections.guesses import basis, guesses_section, reversing_guess
from balance.reporting.sections.people import people_section
from balance.reporting.sections.unfolding import unfolding_section
from balance.runs.replay import Replay
from balance.runs.rules import RuleSet
from balance.stats.intervals import RELATIVE_TOLERANCE, TOLERANCE
from balance.studies.phrases import level_name, name_of, plain_level
from balance.studies.sections import Section, Statement, Study
from balance.text.wording import lineup, number, sentences, written
from sims.engine.contract.repairs import all_parameters
from sims.engine.runtime.bots import any_search
from sims.errors import listing

FORMAT = 1
MOST_STEPS = 400  # of a replay


def _number(value: float) -> float | None:
    return round(value, 6) if math.isfinite(value) else None


def _finding(statement: Statement) -> dict[str, Any]:
    finding = statement.finding
    (estimate, low, high, games), (parameters, words) = finding.interval, basis(finding)
    runs, game = [term.run for term in finding.formula.terms], finding.run.game
    return {
        "topic": finding.topic,
        "text": statement.text,
        "estimate": _number(estimate),
        "low": _number(low),
        "high": _number(high),
        "games": int(games),
        "players": list(dict.fromkeys(run.players for run in runs)),
        "bots": list(dict.fromkeys(lineup([bot]) for run in runs for bot in run.bots if game.has_decisions)),
        "guesses": {
            "status": finding.basis,
            "parameters": parameters,
            "tried": len(finding.under_guesses),
            "text": words,
        },
        "model_of_people": bool(statement.caveat or (game.caveat and not finding.observed)),
    }


def sections_of(answers: Answers, study: Study) -> list[Section]:
    main, roles, exploits = answers.main, answers.roles, exploits_section(answers)
    judged = (
        difficulty.difficulty_section(answers, main)
        if isinstance(main, Difficulty)
        else fairness.seats_section(answers, main)
    )
    sections = [
        *([exploits, judged] if answers.sure_exploits else [judged, exploits]),
        fairness.roles_section(answers, roles) if roles else None,
        people_section(answers.people) if answers.people else None,
        change_section(answers, answers.change) if answers.change else None,
        guesses_section(answers),
        *study.sections,
        cards_section(answers.costing, answers.runner.is_contest) if answers.costing else None,
        unfolding_section(answers.course, answers.runner.effort.name == "quick") if answers.course else None,
        *(write(answers) for write in (play.length_section, play.skill_section, play.moves_section, play.feel_section)),
    ]
    for section in filter(None, sections):
        section.notes += dict.fromkeys(each.caveat for each in section.statements if each.caveat)
    return [section for section in sections if section and (section.statements or section.notes)]


def _value_text(value: object, default: object) -> str:
    """Of a value for each seat, only the seats that were set, which reads the same at every player count."""
    if not isinstance(value, tuple):
        return written(value)
    return listing(f"{written(each)} for seat {seat}" for seat, each in enumerate(value, 1) if each != default)


def _differences(runner: Runner) -> list[str]:
    """How the rules played differ from the defaults, in words."""
    lines, rules, printed = [], runner.plan.rules, RuleSet(runner.game)
    for name, parameter in all_parameters(runner.game).items():
        by_values: dict[tuple[str, str], list[int]] = {}
        for players in runner.counts:
            if name in runner.bases[players].setting:
                default = printed.value(name, players)
                now = _value_text(rules.value(name, players), default)
                by_values.setdefault((now, written(default)), []).append(players)
        if not by_values:
            continue
        values = [
            sentences(now, len(counts) < len(runner.counts) and f"with {listing(counts, 'or')} players")
            for (now, _), counts in by_values.items()
        ]
        defaults = [default for _, default in by_values]
        was = "as printed it is" if parameter.origin in ("printed", "variant") else "we would otherwise take"
        was += f" {listing(defaults if len(set(defaults)) > 1 else defaults[:1])}"
        counted = ", counted in the box" if name in rules.counted else ""
        lines.append(f"{name} is {listing(values)}{counted}; {was}. ({parameter.doc.rstrip('.')}.)")
    return lines


def _key(answers: Answers) -> str:
    """How to read the grid."""
    runner, main, levels = answers.runner, answers.main, answers.runner.levels
    names = [bots[0] for bots in levels.at(runner.main) if len(bots) == 1 and runner.game.has_decisions]
    named = [f"{lineup([name])} ({plain_level(levels, runner.main, (name,))})" for name in names]
    is_share = not isinstance(main, Difficulty) or main.worst.result.is_share
    room = f"{TOLERANCE * 100:.0f} games in 100" if is_share else f"{RELATIVE_TOLERANCE:.0%}"
    return sentences(
        names and f"The bots, the weakest first, are {listing(named)}.",
        "heuristic" in names and "The heuristic bot follows the game's own rules of thumb.",
        any_search(names) and "An mcts:N bot tries N games in its head before each move.",
        levels.learned and "The learned bot taught itself the game.",
        len(names) > 1 and "Random play is only a yardstick.",
        "Figures in brackets give the range in which the true value most likely lies (95%).",
        f'"Fair" means within {room} of an even share.'
        if runner.is_contest
        else f'"About the same" means within {room}.',
    )


def _verdict(answers: Answers, said: Sequence[Statement]) -> str:
    """A fault comes before a reassurance."""
    main, order = answers.main, ("unfair", "undecided", "fair")
    parts = [
        (each.status, fairness.verdict_text(answers, each))
        for each in (main, answers.roles)
        if each and not isinstance(each, Difficulty)
    ]
    if isinstance(main, Difficulty):
        doubt = main.status != "unfair" and main.untrusted and fairness.distrust_sentence(answers, main.untrusted)
        parts.append((main.status, sentences(doubt, difficulty.difficulty_sentence(main))))
    faults = [answers.ties, *(card.finding for card in answers.cards[:1])]
    parts += [("unfair", each.text) for each in said if each.finding in faults]
    parts.sort(key=lambda part: order.index(part[0]))
    return sentences(
        *(exploit_sentence(exploit) for exploit in answers.exploits.sure[:2]), *(text for _, text in parts)
    )


def _grid(answers: Answers) -> list[dict[str, Any]]:
    if isinstance(main := answers.main, Difficulty):
        cells = [(size.cell.run, difficulty.grid_cell(main, size)) for size in main.sizes]
    else:
        cells = [(cell.run, fairness.grid_cell(answers, cell)) for cell in answers.survey.cells if len(cell.level) == 1]
    keys = "players", "bots", "verdict", "label", "figures"
    return [dict(zip(keys, (run.players, level_name(run), *said), strict=True)) for run, said in cells]


def replays_of(answers: Answers) -> dict[str, Replay]:
    """By title."""
    samples, count = answers.pace.samples, f"{len(answers.pace.games):,}"
    odd = f"Another game: none of {count} stands out"
    if samples.column:
        reason = f"{number(samples.value)} for {name_of(answers.pace.cell.run, samples.column)}"
        odd = f"The most extreme of {count} games: {reason}, where {number(samples.median)} is typical"
    shown = {"The first fault at work": answers.trick_replay, "A typical game": samples.typical, odd: samples.extreme}
    return {title: replay for title, replay in shown.items() if replay is not None}


def _replays(answers: Answers) -> list[dict[str, Any]]:
    return [
        {
            "title": title,
            "game": replay.title,
            "moves": [step.text for step in replay.steps[:MOST_STEPS]],
            "moves_left_out": max(len(replay) - MOST_STEPS, 0),
            "end": replay.end,
            "result": replay.result,
        }
        for title, replay in replays_of(answers).items()
    ]


def document(answers: Answers, study: Study, sections: Sequence[Section], command: str) -> dict[str, Any]:
    """Under "sections", each one's findings."""
    runner, main, change = answers.runner, answers.main, answers.change
    game, attrs, counted = runner.game, runner.plan.attrs(), sorted(runner.plan.rules.counted)
    said = [statement for section in sections for statement in section.statements]
    worded = {statement.finding: _finding(statement) for statement in said}
    playtest = (
        difficulty.playtest_text(answers, main) if isinstance(main, Difficulty) else fairness.playtest_text(answers)
    )
    return {
        "format": FORMAT,
        "release": attrs["release"],
        "game": {"name": game.name, "title": game.title, "about": game.about, "source_hash": attrs["source_hash"]},
        "settings": {
            "seed": runner.plan.seed,
            "effort": runner.effort.name,
            "players": list(runner.counts),
            "bots": [lineup(level) for level in runner.levels.order],
            "rules": attrs["rules"],
            "main_players": runner.main,
            "values": {name: written(runner.plan.rules.value(name, runner.main)) for name in game.parameters},
            "tolerance": TOLERANCE,
            "games_played": runner.workers.games_played,
            "command": command,
        },
        "differences": _differences(runner),
        "verdict": {"status": answers.status, "text": _verdict(answers, said), "finding": worded[main.grounds[0]]},
        "grid": _grid(answers),
        "key": _key(answers),
        "highlights": [worded[each] for each in answers.doubts] + ([_finding(study.answer)] if study.answer else []),
        "changes": [
            {
                "wording": each.proposal.wording,
                "rules": RuleSet.of(game, each.proposal.rules).as_given(),
                "effect": worded[each.outcome.finding],
                "side_effects": list(side_effects(each)),
                "mended": each.is_mend,
            }
            for each in filter(None, [change])
        ],
        "advice": study.verdict if study.rulebook and answers.status == "fair" else advice(answers),
        "guess": reversing_guess(answers),
        "playtest": {"text": sentences(playtest, playtest_advice(answers)), "games": answers.playtest.games},
        "limits": sentences(
            "Bots played these games, not people, and fun wasn't measured.",
            game.caveat,
            counted and f"Counted in the box, and so not varied: {listing(counted)}.",
        ),
        "sections": [[worded[statement.finding] for statement in section.statements] for section in sections],
        "replays": _replays(answers),
    }
