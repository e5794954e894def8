"""The questions that are particular to Big Bazar."""

from dataclasses import replace

from matplotlib.figure import Figure

from balance.charts.canvas import finish, start
from balance.charts.fairness import WINS
from balance.charts.marks import BANDS, fair_line, lines
from balance.experiments.result_info import ResultInfo
from balance.experiments.tallying import tallies
from balance.findings.finding import Finding, Section, Table
from balance.findings.quantities import Quantity
from balance.findings.study import Study, even, sign_claim, varied
from balance.runs.spec import Plan
from balance.runs.workers import Workers
from balance.stats.intervals import TOLERANCE
from balance.studies.curves import plan_for
from balance.text.wording import with_range

CHILDREN = {"a child of 12": 1.5, "a child of 10": 1.8}  # times as slow as an adult, after Hale 1990
FASTER = 0.9
HEAD_STARTS = range(0, 21, 2)


def view(plan: Plan) -> Figure:
    """Seat 1's wins against its head start, when it is as quick as now and when it is a child."""
    with Workers(**plan.means) as workers:
        return _head_start_chart(plan, workers)


def _head_start_chart(plan: Plan, workers: Workers) -> Figure:
    run = plan.run(plan.players[0])
    paces = dict.fromkeys(sorted({run.rules.slowness[0], *CHILDREN.values()}))
    cells = [(pace, cards) for pace in paces for cards in HEAD_STARTS]
    counted = tallies(workers, [varied(run, slowness_1=pace, head_start_1=cards) for pace, cards in cells])
    shares = {cell: tally.interval("win_1") for cell, tally in zip(cells, counted, strict=True)}
    ax, fair, slowest = start(None, 4.2), 1 / run.players, max(paces)
    lines(ax, {f"slowness {pace:g}": [(n, *shares[pace, n][:3]) for n in HEAD_STARTS] for pace in paces}, 100)
    fair_line(ax, fair)
    ax.set(xlabel="Seat 1's head start (cards)", ylabel=f"{WINS} by seat 1")
    best = min(HEAD_STARTS, key=lambda cards: abs(shares[slowest, cards].estimate - fair))
    finding = f"Of these head starts, {best} cards come nearest to fair for a player {slowest:g} times as slow: "
    finding += f"they win {with_range(shares[slowest, best])} with {run.players} players."
    return finish(ax, finding, ResultInfo(caveat=plan.game.caveat), f"{BANDS} Dashes mark a fair share.")


def _speed(study: Study) -> Section:
    section, run = Section("speed", "Speed, bombs and chains"), study.run(0.006)
    quick = varied(run, slowness=1, slowness_1=FASTER)
    even, ahead = Quantity.of(varied(run, slowness=1), "win_1"), Quantity.of(quick, "win_1")
    text = (
        f"A player who answers a tenth sooner than the others wins {study.figures(ahead, 'games in 100')} from seat 1 "
    )
    text += f"{study.among(run)}, against {study.figures(even)} at equal speed."
    section.findings.append(study.find("faster_player", text, ahead))
    none, most = (Quantity.of(varied(quick, bombs=bombs), "win_1") for bombs in (0, 10))
    text = f"Going from no bombs to 10 changes that player's wins by {study.figures(most - none, 'games in 100')}."
    section.findings.append(
        study.find("bombs_and_speed", text, most - none, sign_claim(study.measure(most - none), 0.01))
    )
    for column, lead, unit in (
        ("bombs_decided", "The points for bombs change who wins or ties in", "games in 100"),
        ("chain_share", "Of the cards that are won, chains account for", ""),
        ("chains_decided", "The cards won in chains change who wins or ties in", "games in 100"),
    ):
        quantity = Quantity.of(run, column)
        text = f"{lead} {study.figures(quantity, unit)} {study.among(run)}."
        section.findings.append(study.find(column, text, quantity))
    return section


def _head_start(study: Study, players: int, slowness: float) -> tuple[int, Quantity, Quantity]:
    """The fairest head start, and the child's share without it and, on fresh games, with it."""
    run = varied(study.run(0.0015, players), slowness=1, slowness_1=slowness, head_start=0)
    cards = study.best_value(run, "head_start_1", range(41), "win_1", 1 / players)
    return cards, Quantity.of(run, "win_1"), Quantity.of(varied(run, fresh=True, head_start_1=cards), "win_1")


def _child_finding(study: Study, child: str, cards: int, without: Quantity, helped: Quantity) -> Finding:
    fair, share = 1 / study.main, study.measure(helped)
    level = abs(share.estimate - fair) <= TOLERANCE
    text = f"Among adults, {child} in seat 1 of {study.main} wins {study.figures(without, 'games in 100')}. "
    text += f"A head start of {cards} cards {'makes it fair' if level else 'comes nearest to fair'}: "
    text += f"{study.figures(helped)}, where an even share is {even(fair)}."
    return study.find("child", text, helped)


def questions(study: Study) -> list[Section]:
    children, rows = Section("children", "A child among adults"), []
    for players in study.counts:
        rows.append([str(players)])
        for child, slowness in CHILDREN.items():
            cards, without, helped = _head_start(study, players, slowness)
            rows[-1].append(f"{cards} cards: {study.figures(helped)}")
            if players == study.main:
                children.findings.append(
                    _child_finding(study, f"{child} ({slowness} times as slow)", cards, without, helped)
                )
    children.highlights = children.findings[-1:]
    header = ["Players", *(child.capitalize() for child in CHILDREN)]
    children.tables.append(Table("The fairest head start, and the child's wins with it", header, rows))
    adults = plan_for(study, 0.03, 3 * len(HEAD_STARTS)).changed({"slowness": 1, "head_start": 0})
    children.charts.append(_head_start_chart(replace(adults, players=(study.main,)), study.workers))
    return [_speed(study), children]
