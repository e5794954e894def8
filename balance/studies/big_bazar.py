"""The questions that are particular to Big Bazar."""

import statistics
from dataclasses import replace

from balance.experiments.result_info import ResultInfo
from balance.experiments.tallying import tallies
from balance.findings.finding import Estimate
from balance.findings.questions import Answers
from balance.findings.runner import Runner, varied
from balance.runs.spec import Plan, Run
from balance.runs.workers import Workers
from balance.stats.intervals import TOLERANCE
from balance.studies.phrases import GAMES, among, figures, rounded
from balance.studies.sections import Curves, Section, Statement, Study, Table, plan_for
from balance.text.wording import hundredths, with_range
from sims.errors import listing

CHILDREN = {12: 1.5, 10: 1.8}  # by age, times as slow as an adult, after Hale 1990
FASTER = 0.9
HEAD_STARTS = range(25)


def view(plan: Plan, workers: Workers) -> Curves:
    """The slowest seat's wins against its head start, when it is as quick as now and when it is a child."""
    run = plan.run(plan.players[0])
    speeds = list(run.rules.slowness[: run.players])
    now, fair = max(speeds), 1 / run.players
    seat, shares = speeds.index(now) + 1, {}
    slowness, head_start = f"slowness_{seat}", f"head_start_{seat}"
    for pace in sorted({now, *CHILDREN.values()}):
        runs = [varied(run, False, **{slowness: pace, head_start: cards}) for cards in HEAD_STARTS]
        shares[pace] = [tally.interval(f"win_{seat}") for tally in tallies(workers, runs)]
    child = now if now > min(speeds) else max(shares)
    near = sorted(HEAD_STARTS, key=lambda cards: abs(shares[child][cards].estimate - fair))[:2]
    closer = [
        varied(replace(run, games=10 * run.games), False, **{slowness: child, head_start: cards}) for cards in near
    ]
    for cards, tally in zip(near, tallies(workers, closer), strict=True):  # a fair share often lies between the two
        shares[child][cards] = tally.interval(f"win_{seat}")
    best = min(near, key=lambda cards: abs(shares[child][cards].estimate - fair))
    title = f"Of these head starts, {best} cards come nearest to fair for a player {child:g} times as slow: "
    title += f"they win {with_range(shares[child][best])} in seat {seat} of {run.players}."
    names = {1.0: "an adult"} | {pace: f"a child of {age}" for age, pace in CHILDREN.items()}
    lines = {
        names.get(pace, f"{pace:g} times as slow"): [(cards, *each[cards][:3]) for cards in HEAD_STARTS]
        for pace, each in shares.items()
    }
    return Curves(title, lines, f"Seat {seat}'s head start (cards)", fair, ResultInfo(caveat=plan.game.caveat))


def _speed(runner: Runner) -> Section:
    section, run = Section("speed", "Speed, bombs and chains"), runner.run(0.006)
    quick = varied(run, slowness=1, slowness_1=FASTER)
    even, ahead = runner.measure(varied(run, slowness=1), "win_1"), runner.measure(quick, "win_1")
    section.say(
        runner.find("faster_player", ahead),
        f"A player who answers a tenth sooner than the others wins {figures(ahead, GAMES)} from seat 1",
        f"{among(run)}, against {figures(even)} at equal speed.",
    )
    bombs = runner.difference(varied(quick, bombs=10), varied(quick, bombs=0), "win_1")
    text = f"Going from no bombs to 10 changes that player's wins by {figures(bombs, GAMES)}."
    section.say(runner.find_sign("bombs_and_speed", bombs, 0.01), text)
    for column, lead, unit in (
        ("bombs_decided", "The points for bombs change who wins or ties in", GAMES),
        ("chain_share", "Of the cards that are won, chains account for", ""),
        ("chains_decided", "The cards won in chains change who wins or ties in", GAMES),
    ):
        share = runner.measure(run, column)
        section.say(runner.find(column, share), lead, f"{figures(share, unit)} {among(run)}.")
    return section


def _child(runner: Runner, adults: Run, slowness: float, cards: float, fresh: bool = False) -> list[Estimate]:
    """The child's wins in each seat, the one furthest from a fair share first. Half a card only wins ties."""
    seats = range(1, adults.players + 1)
    child = {"slowness": slowness, "head_start": int(cards), "wins_ties": cards % 1 > 0}
    runs = [varied(adults, fresh, **{f"{name}_{seat}": value for name, value in child.items()}) for seat in seats]
    wins = [runner.measure(run, f"win_{seat}") for seat, run in zip(seats, runs, strict=True)]
    return sorted(wins, key=lambda each: -abs(each.value - 1 / adults.players))


def _head_start(runner: Runner, adults: Run, slowness: float) -> float:
    """The one that is fairest over all the seats: in whole cards, unless those leave too little room for any one."""
    fair = 1 / adults.players

    def miss(cards: float) -> float:
        return abs(statistics.fmean(wins.value for wins in _child(runner, adults, slowness, cards)) - fair)

    first = runner.best_value(varied(adults, slowness_1=slowness), "head_start_1", range(41), "win_1", fair)
    whole = min(range(max(first - 1, 0), first + 2), key=miss)
    return whole if miss(whole) <= TOLERANCE / 2 else min(whole, abs(whole - 0.5), whole + 0.5, key=miss)


def _cards(cards: float) -> str:
    return f"{int(cards) or ''}½" if cards % 1 else str(cards)


def questions(answers: Answers) -> Study:
    runner, children = answers.runner, Section("children", "A child among adults")
    adults = {n: varied(runner.run(0.001, n), slowness=1, head_start=0, wins_ties=False) for n in runner.counts}
    cards = {age: {n: _head_start(runner, run, slow) for n, run in adults.items()} for age, slow in CHILDREN.items()}
    helped = {
        (age, n): _child(runner, adults[n], CHILDREN[age], cards[age][n], True)[0] for age in cards for n in adults
    }
    rows = [[str(n), *(f"{_cards(cards[age][n])} cards: {figures(helped[age, n])}" for age in cards)] for n in adults]
    caption = "The fairest head start, and the child's wins with it in the seat where they are furthest from even"
    children.tables.append(Table(caption, ["Players", *(f"A child of {age}" for age in cards)], rows))
    if any(count % 1 for each in cards.values() for count in each.values()):
        children.notes.append("Half a card only settles ties. To simulate it, set wins_ties for the child's seat.")
    players, fair = runner.main, 1 / runner.main
    for age, slowness in CHILDREN.items():
        alone, after = _child(runner, adults[players], slowness, 0)[-1], helped[age, players]
        children.say(
            runner.find("child", after),
            f"At a table of {players}, a child of {age} ({slowness} times as slow) wins at most",
            f"{figures(alone, GAMES)} among adults. A head start of {_cards(cards[age][players])} cards",
            "makes it fair" if abs(after.value - fair) <= TOLERANCE else "comes nearest to fair",
            f"in every seat: at worst {figures(after)}, where a fair share is {hundredths(fair)}.",
        )
    plan = plan_for(runner, 0.03, 3 * len(HEAD_STARTS)).changed({"slowness": 1, "head_start": 0})
    children.charts.append(view(plan, runner.workers))
    study = Study([children, _speed(runner)], "Can a child play with adults?")
    answer = f"A child of {age} wins at most {rounded(alone)} {GAMES} at a table of {players}; "
    answer += f"a fair share is {hundredths(fair)}."
    study.answer = Statement(
        f"Only with a head start. {answer}", runner.find("child_alone", alone, (0, fair - TOLERANCE))
    )
    if alone.interval.high >= fair - TOLERANCE:
        study.answer = Statement(answer, study.answer.finding)
    elif not {"slowness", "head_start", "wins_ties"} & runner.bases[players].setting.keys():
        older, younger = (listing(map(_cards, each.values()), "or") for each in cards.values())
        study.verdict = "The game is fair between equals, but a child needs a head start."
        title = f"A child of {age} needs {_cards(cards[age][players])} cards at a table of {players}."
        study.picture = replace(children.charts[0], title=title, info=ResultInfo())
        study.rulebook = (
            f"With {listing(adults, 'or')} players, a child of about 10 adds {younger} to their count of cards. "
        )
        study.rulebook += f"A child of about 12 adds {older}."
        study.effect = (
            f"The child of {age} goes from {rounded(alone)} {GAMES} to {rounded(after)}, in the least even seat."
        )
        (age, players), wins = max(helped.items(), key=lambda each: abs(each[1].value - 1 / each[0][1]))
        if abs(wins.value - 1 / players) > TOLERANCE:
            is_sure = abs(wins.value - 1 / players) - (wins.interval.high - wins.interval.low) / 2 > TOLERANCE
            study.catch = f"It {'is not' if is_sure else 'may not be'} fair in every seat. "
            study.catch += f"At a table of {players}, a child of {age} wins "
            study.catch += f"{rounded(wins)} {GAMES} in the least even; a fair share is {hundredths(1 / players)}."
        else:
            study.effect += " At every table, it is fair wherever the child sits."
    return study
