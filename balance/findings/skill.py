"""The levels of skill that a report can afford, and how much skill counts."""

import itertools
import math

from balance.charts.canvas import finish
from balance.charts.fairness import WINS
from balance.charts.marks import INTERVALS, Dot, dots
from balance.experiments.tournament import Match, matches, seated, skill_sentence
from balance.findings.difficulty import goal_of
from balance.findings.finding import Section, Table
from balance.findings.quantities import Quantity
from balance.findings.study import Bots, Study, even, sign_claim
from balance.runs.spec import Run, default_bot
from balance.text.wording import hundredths, with_range
from sims.engine.runtime.bots import simulations_of
from sims.errors import players_text

SEARCHES = (10, 30, 100, 300, 1000, 3000)
PART = 0.06
_TABLES_PART = 0.12  # about what the deepest search gets for its tables in `seats`


def _searches(study: Study, players: int, part: float, enough: int) -> list[Bots]:
    """The deepest search that plays enough games to tell something, and one a tenth as deep."""
    deep = [(f"mcts:{n}",) for n in SEARCHES if study.affordable(players, (f"mcts:{n}",), part) >= enough]
    return [*deep[-3:-2], *deep[-1:]]


def choose_levels(study: Study, given: bool) -> None:
    if not study.game.has_decisions:
        study.levels = [study.usual]
        return
    enough = 400 if study.effort.seconds < 50 else 2000
    searches = _searches(study, max(study.counts), _TABLES_PART / len(study.counts), enough)
    if study.game.cooperative and "score" not in study.game.hooks:  # search would have nothing to play for
        searches = []
    elif not searches:
        searches = study.main_only = _searches(study, study.main, _TABLES_PART, enough // 3)[-1:]
    usual = study.plan.bots if given else (default_bot(study.game),)
    study.levels = list(dict.fromkeys([("random",), (default_bot(study.game),), *searches, usual]))
    study.usual = searches[0] if searches and usual == ("random",) and not given else usual


def challenge(study: Study, bot: str, opponent: str, part: float, players: int | None = None) -> list[Run]:
    """One `bot` in each seat in turn, against a table of `opponent`."""
    players = players or study.main
    run = study.run(part, players, (bot, *[opponent] * (players - 1)))
    return seated(run, bot, opponent, run.games)


def _put_in_order(study: Study, results: dict[tuple[str, str], Match]) -> None:
    """Deeper search is stronger. Any other bot goes above the searches that it beats."""
    searches = sorted(
        (bots[0] for bots in study.levels if len(bots) == 1 and simulations_of(bots[0])), key=simulations_of
    )
    won = {pair if match.share().estimate > match.fair_share else pair[::-1] for pair, match in results.items()}

    def strength(bots: Bots) -> float:
        if len(bots) > 1 or bots == ("random",):
            return -len(bots)
        return (
            searches.index(bots[0]) if bots[0] in searches else sum((bots[0], each) in won for each in searches) - 0.5
        )

    study.levels.sort(key=strength)


def _without_rivals(study: Study, section: Section) -> None:
    """The levels go in order of their scores."""
    levels: list[Bots] = [bots for bots in study.levels if len(bots) == 1]
    if "score" not in study.game.hooks:
        section.notes.append("The game has no score for search to play for. Give it one to measure skill.")
        return
    scores = {bots: Quantity.of(study.run(PART / 4 / len(levels), bots=bots), goal_of(study)) for bots in levels}
    study.levels.sort(key=lambda bots: study.measure(scores[bots]).estimate if bots in scores else -math.inf)
    best = next(bots for bots in reversed(study.levels) if bots != ("random",))
    gain = scores[best] - scores["random",]
    lead = "Skill matters" if study.measure(gain, len(levels)).low > 0 else "No bot is clearly better than random play"
    text = f"{lead}: the score is {study.figures(scores[best])} for {best[0]} bots and "
    text += f"{study.figures(scores['random',])} for random ones, with {players_text(study.main)}."
    section.findings.append(study.find("skill", text, gain, sign_claim(study.measure(gain), 0)))


def skill_section(study: Study) -> Section:
    """Also puts `study.levels` in order of strength."""
    section = Section("skill", "Skill against luck")
    names = [bots[0] for bots in study.levels if len(bots) == 1]
    if not study.game.has_decisions:
        section.notes.append("As this game is modelled, nobody chooses a move, so there are no strategies to compare.")
    elif not study.is_contest and (len(names) > 1 or "score" not in study.game.hooks):
        _without_rivals(study, section)
    elif len(names) < 2:
        section.notes.append("Only random bots could be afforded: give the game a heuristic, or raise the effort.")
    if section.notes or section.findings:
        return section
    pairs = [(bot, opponent) for opponent, bot in itertools.combinations(names, 2)]
    seatings = {pair: challenge(study, *pair, PART / len(pairs)) for pair in pairs}
    results = dict(zip(pairs, matches(study.workers, list(seatings.values())), strict=True))
    _put_in_order(study, results)
    ladder = {bots[0]: results[bots[0], "random"] for bots in study.levels if len(bots) == 1 and bots != ("random",)}
    best, match = max(reversed(ladder.items()), key=lambda each: each[1].share().low)
    share, fair = match.share(), match.fair_share
    thirds = [fair + (1 - fair) * third / 3 for third in range(4)]
    claim = next(((low, high) for low, high in itertools.pairwise(thirds) if low <= share.estimate <= high), None)
    table = f" That is with {study.main} players." * (len(study.game.players) > 1)
    text = skill_sentence(best, share, fair)
    quantity = Quantity.by_seat(seatings[best, "random"])
    section.findings.append(study.find("skill", text + table, quantity, claim, share))
    rungs = [
        Dot(bot, *each.share()[:3], remark=hundredths(each.share().estimate), mark=fair) for bot, each in ladder.items()
    ]
    key = f"One such bot against random ones, in every seat. {INTERVALS} The dashes mark what luck alone gives."
    section.charts.append(finish(dots(None, rungs, WINS, 100), text, study.attrs(), key))
    rows = [[*pair, with_range(match.share()), f"{match.share().games:,}"] for pair, match in results.items()]
    caption = f"One bot against a table of another; an even match is {even(fair)} in 100"
    section.tables.append(Table(caption, ["Bot", "Against", "Wins", "Games"], rows))
    return section
