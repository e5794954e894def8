"""Tries changes at every level of skill and against the game's own bots, and proves the best on fresh games."""

from collections.abc import Iterator

from balance.experiments.sensitivity import under
from balance.findings.candidates import Changes, candidates, card_candidates, sentence_for
from balance.findings.finding import Change, Finding, Section, Table
from balance.findings.moves import Dominant, worth_of
from balance.findings.quantities import SHARED, Quantity
from balance.findings.study import Study, even
from balance.findings.survey import Side, Survey, harm, status_of, survey, worst_of
from balance.findings.tricks import Trick, own_bots
from balance.runs.spec import FRESH
from balance.stats.intervals import TOLERANCE
from balance.studies import own_study
from balance.text.wording import capital, hundredths, with_range, written
from sims.errors import listing

SCREENING_PART, PROOF_PART, CARD_PART = 0.2, 0.13, 0.04
MOST_CHANGES = 3
_SUMMARIES = {"wins": "forces a win", "draws": "forces a draw", "beats": "pays", "stalls": "stalls", "drags": "drags"}


def label(changes: Changes) -> str:
    def text(value: object) -> str:
        if isinstance(value, dict):
            return f"{listing(map(written, value.values()), 'or')} for {listing(value, 'or')} players"
        return written(value)

    return ", ".join(f"{name} = {text(value)}" for name, value in changes.items())


def _sides(found: Survey) -> list[Side]:
    return found.seats + found.roles


def _new_tricks(before: Survey, after: Survey) -> list[Trick]:
    """Those that are graver than anything that their bot did before."""
    return [
        trick
        for trick in after.tricks
        if all(trick.is_worse_than(old) for old in before.tricks if old.bot == trick.bot)
    ]


def _fate(before: Survey, after: Survey, bot: str) -> str:
    """A trick that fewer games merely fail to prove again hasn't been stopped."""
    if any(trick.bot == bot for trick in after.tricks):
        return "does not stop"
    suspected = {trick.name for trick in after.suspects if trick.bot == bot}
    return "isn't shown to stop" if any(trick.name in suspected for trick in before.tricks) else "stops"


def _gone_tricks(before: Survey, after: Survey) -> list[Trick]:
    return [trick for trick in before.tricks if _fate(before, after, trick.bot) == "stops"]


def _badness(found: Survey) -> float:
    """For ranking. A table of few games counts for less than its estimate, which luck pushes up."""
    edges = [(side.edge.estimate + side.edge.low) / 2 for side in _sides(found) if side.share.games]
    return max(edges, default=1.0) + 2 * TOLERANCE * len({trick.bot for trick in found.tricks})


def _mended(before: Survey, after: Survey) -> Side | None:
    """The worst seat or role of before, if no side of its kind is now as far out."""
    for old, new in sorted(
        [(before.seats, after.seats), (before.roles, after.roles)], key=lambda pair: -harm(pair[0]).low
    ):
        if status_of(old) == "unfair":
            side = worst_of(old)
            if after.twin_of(side).edge.high < side.edge.low and harm(new).low < 0.75 * harm(old).low:
                return side
    return None


def _is_harmless(before: Survey, after: Survey) -> bool:
    pairs = (before.seats, after.seats), (before.roles, after.roles)
    worse = any(new and harm(new).low > max(harm(old).high, TOLERANCE) for old, new in pairs)
    return not worse and not _new_tricks(before, after)


def _is_sound(before: Survey, after: Survey) -> bool:
    return not after.tricks and _gone_tricks(before, after) == before.tricks and status_of(_sides(after)) != "unfair"


def side_effects(study: Study, before: Survey, after: Survey, players: int) -> Iterator[str]:
    sides = _sides(after)
    status, worst = status_of(sides), worst_of(sides)
    if status == "unfair":
        twin = before.twin_of(worst)
        lead = "It makes one thing worse" if worst.edge.low > twin.edge.high else "It doesn't mend everything"
        lead = "It overshoots" if twin.is_unfair and twin.verdict != worst.verdict else lead
        yield f"{lead}: {worst.name} {worst.wins(study)}; before, it won {hundredths(twin.share.estimate)}."
    else:
        yield (
            "Every table is then fair."
            if status == "fair"
            else "No table is then clearly unfair, though some are undecided."
        )
    for bot in dict.fromkeys(trick.bot for trick in before.tricks):
        subject = f"the {bot} strategy" if bot else "the stall"
        yield f"It {_fate(before, after, bot)} {subject}."
    players = players if study.plays(study.usual, players) else study.main
    old, new = (
        next(c.run for c in each.cells if c.level == study.usual and c.run.players == players)
        for each in (before, after)
    )
    for measure, name, unit in (("length", "Length goes", study.game.length_unit), (SHARED, "Ties go", "")):
        was, now = Quantity.of(old, measure), Quantity.of(new, measure)
        change = study.measure(now - was)
        if max(change.low, -change.high) > (0.01 if was.is_share else 0.02 * study.measure(was).estimate):
            yield f"{name} from {study.figures(was, unit)} to {study.figures(now, unit)} {study.among(new)}."


def _effect(study: Study, before: Survey, after: Survey) -> Finding | None:
    if side := _mended(before, after):
        twin = after.twin_of(side)
        text = f"{capital(side.name) if side.name.startswith('seat ') else side.name} goes from {side.figures} to "
        text += f"{with_range(twin.share)} {study.among(twin.run)}; an even share is {even(twin.fair)}."
        return study.find("change", text, twin.quantity, (side.fair - side.edge.low, side.fair + side.edge.low))
    for trick in _gone_tricks(before, after):
        now = trick.quantity.under(after.changes)
        if now and not trick.claim[0] <= study.measure(now).high:
            text = f"Before, {trick.clause}. After, that figure is {study.figures(now)}."
            return study.find("change", text, now, (-float("inf"), trick.claim[0]))
    return None


def _trials_table(study: Study, trials: list[Survey]) -> Table:
    focus = worst_of(_sides(trials[0]))
    levels = [level for level in study.levels if len(set(level)) == 1 and study.plays(level, focus.run.players)]
    rows = []
    for trial in trials:
        cells = [c for level in levels for c in trial.judged if c.level == level and c.run.players == focus.run.players]
        shares = [next((s.share for s in c.seats + c.roles if s.measure == focus.measure), None) for c in cells]
        unsure = [old.bot for old in trials[0].tricks if _fate(trials[0], trial, old.bot) == "isn't shown to stop"]
        found = [f"{trick.bot or 'the game'} {_SUMMARIES[trick.kind]}" for trick in trial.tricks]
        tricks = listing([*found, *(f"undecided on {bot or 'the stall'}" for bot in dict.fromkeys(unsure))])
        figures = [with_range(share).replace(" in 100", "") if share else "" for share in shares]
        rows.append([label(dict(trial.changes)) or "No change", *figures, tricks or "none found"])
    caption = f"Games won in 100 by {focus.name} with {focus.run.players} players; an even share is {even(focus.fair)}"
    return Table(
        caption, ["Change", *(study.level_name(level) or "Wins" for level in levels), "Exploits and stalls"], rows
    )


def _trial_finding(study: Study, base: Survey, trial: Survey) -> Finding:
    start, status, worst = f"With {label(dict(trial.changes))}", status_of(_sides(trial)), worst_of(_sides(trial))
    for trick in _new_tricks(base, trial):
        return study.find("trial", f"{start}, {trick.clause}. That rules it out.", trick.quantity, trick.claim)
    verdict = {"fair": "every table tried is fair", "unfair": "some table is unfair"}
    text = f"{start}, {verdict.get(status, 'no table is clearly unfair')}: at worst, {worst.name} {worst.wins(study)}."
    for bot in own_bots(study):
        if any(trick.bot == bot for trick in base.tricks):
            text += f" It {_fate(base, trial, bot)} {bot}."
    return study.find("trial", text, worst.quantity, worst.claim)


def seat_changes(study: Study, base: Survey) -> tuple[list[Change], Section | None]:
    """The changes to propose, and all that were tried, if any could be."""
    section = Section("changes", "The changes that were tried")
    options = candidates(study, base)
    counts = sorted({worst_of(_sides(base)).run.players, *(trick.players for trick in base.tricks)})
    base, part = base.at(counts), SCREENING_PART / max(len(options), 1)
    trials = [trial for changes in options if (trial := survey(study, part, changes, counts=counts))]
    if not trials:
        return [], None
    cautions: dict[str, str] = getattr(own_study(study.game), "CAUTIONS", {})
    section.notes += [text for name, text in cautions.items() if any(name in trial.changes for trial in trials)]
    best: dict[str, Survey] = {}
    for trial in sorted(trials, key=lambda trial: (not _is_harmless(base, trial), _badness(trial))):
        best.setdefault(next(iter(trial.changes)), trial)
    hopeful = [trial for trial in best.values() if _is_harmless(base, trial) and _badness(trial) < _badness(base)]
    part = PROOF_PART / (len(hopeful[:MOST_CHANGES]) + 1)
    before, changes = survey(study, part, first=FRESH) if hopeful else None, []
    for trial in hopeful[:MOST_CHANGES]:
        after = survey(study, part, trial.changes, FRESH)
        best[next(iter(trial.changes))] = after or trial
        if before and after and _is_harmless(before, after) and (effect := _effect(study, before, after)):
            rules, effects = dict(trial.changes), list(side_effects(study, before, after, effect.players[0]))
            changes.append(Change(sentence_for(study.game, rules), rules, effect, effects, _is_sound(before, after)))
    section.findings += [_trial_finding(study, base, trial) for trial in best.values()]
    section.tables.append(_trials_table(study, [base, *trials]))
    section.notes.append(
        "Each change was tried alone. The table is the first trial; the best then played fresh games at every count."
    )
    return changes, section


def card_change(study: Study, dominant: Dominant) -> Change | None:
    """The edit to an overpowered card that brings its worth nearest to that of the next best."""
    options = card_candidates(study, dominant.name)
    runs = [(changes, run) for changes in options if (run := under(study.run(CARD_PART / len(options)), changes))]
    if not runs:
        return None
    rules, _ = min(
        runs, key=lambda each: abs(study.measure(worth_of(study, each[1], dominant.kind)).estimate - dominant.next_best)
    )
    before, after = (survey(study, CARD_PART / 2, changes, FRESH) for changes in ({}, rules))
    if not (before and after) or _new_tricks(before, after):
        return None
    cells = [[c for c in each.judged if c.run.players == study.main] for each in (before, after)]
    by_level = {
        old.level: [worth_of(study, c.run, dominant.kind) for c in (old, new)] for old, new in zip(*cells, strict=True)
    }
    was, now = by_level.pop(study.usual, None) or by_level.popitem()[1]
    if not study.measure(now).high < study.measure(was).low:
        return None
    text = f"A seat that may not take {dominant.name} loses {study.figures(was, 'wins in 100')} before and "
    text += f"{study.figures(now)} after, {study.among(now.terms[0].run)}; "
    text += f"the next best card was worth {hundredths(dominant.next_best)}."
    others = [
        f"Between {study.level_name(level)} bots its worth goes from {study.figures(old)} to {study.figures(new)}."
        for level, (old, new) in by_level.items()
    ]
    effects = [*others, *side_effects(study, before, after, study.main)]
    effect = study.find("change", text, now, (-1, study.measure(was).low))
    return Change(sentence_for(study.game, rules), rules, effect, effects, _is_sound(before, after))
