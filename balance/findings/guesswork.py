"""Asks every finding again under each other reading and assumption."""

from dataclasses import replace

from balance.experiments.sensitivity import Guess, other_guesses, under
from balance.findings.finding import Finding, Section, Table
from balance.findings.quantities import SHARED, Quantity, Term
from balance.findings.study import Study, key_of
from balance.runs.cost import round_down
from balance.runs.rules import find_parameter
from balance.runs.spec import Run
from balance.text.wording import capital, mid_sentence, with_range, written
from sims.errors import listing

PARTS = (0.08, 0.24)  # a first look at everything, then a closer one at what is still open
FEWEST_GAMES, MOST_GAMES = 12, 100_000
MAIN_WEIGHT, GROUND_WEIGHT = 8, 4  # the shares for the runs of the verdict's main finding, and of its other grounds


def _guesses(study: Study, finding: Finding) -> list[Guess]:
    """Not those that the finding sets itself."""
    assert finding.quantity
    runs = [term.run for term in finding.quantity.terms]
    own = {
        name
        for run in runs
        for name, value in run.setting.items()
        if study.base(run.players).setting.get(name) != value
    }
    guesses = other_guesses(study.plan.rules, runs[0].players)
    return [guess for guess in guesses if find_parameter(study.game, guess.name)[0].name not in own]


def _look(study: Study, asked: dict[Finding, list[Guess]], part: float, shares: dict[Finding, int]) -> None:
    """Share `part` of the budget among the runs that the questions need, and answer them."""
    needs: dict[tuple[object, ...], tuple[Run, float, set[Guess]]] = {}
    for finding in sorted(asked, key=lambda finding: shares.get(finding, 1)):
        for term in finding.quantity.terms if finding.quantity else ():
            weight = study.cost(term.run.players, term.run.bots) ** 0.3 * shares.get(finding, 1)
            guesses = needs[key][2] if (key := key_of(term.run)) in needs else set()
            needs[key] = term.run, weight, guesses | set(asked[finding])
    seconds = study.effort.seconds * part / (sum(weight * len(guesses) for _, weight, guesses in needs.values()) or 1)
    games = {
        key: max(FEWEST_GAMES, round_down(seconds * weight / study.cost(run.players, run.bots)))
        for key, (run, weight, _) in needs.items()
    }
    changed: dict[tuple[object, Guess], Run | None] = {}

    def again(quantity: Quantity, guess: Guess) -> Quantity | None:
        most = min(study.plan.games or MOST_GAMES, MOST_GAMES, *(games[key_of(term.run)] for term in quantity.terms))
        terms = []
        for term in quantity.terms:
            if (key := (key_of(term.run), guess)) not in changed:
                changed[key] = under(term.run, {guess.name: guess.value})
            if not (run := changed[key]):
                return None
            terms.append(replace(term, run=replace(run, games=most)))
        return Quantity(tuple(terms), quantity.constant)

    for finding, wanted in asked.items():
        valid = {guess: each for guess in wanted if finding.quantity and (each := again(finding.quantity, guess))}
        study.play(list(valid.values()))
        for guess, quantity in valid.items():
            # To hold, a claim must hold under each guess. To fail it need fail under one, which luck alone could
            # bring about among so many: so that interval is widened.
            finding.under_guesses[guess] = study.measure(quantity)
            wide = study.measure(quantity, len(PARTS) * len(finding.under_guesses.keys() | valid.keys()))
            if wide.low > finding.claim[1] or wide.high < finding.claim[0]:
                finding.failing.add(guess)


def ask_again(study: Study, main: Finding, grounds: list[Finding]) -> None:
    shares = dict.fromkeys(grounds, GROUND_WEIGHT) | {main: MAIN_WEIGHT}
    _look(study, {finding: _guesses(study, finding) for finding in study.findings}, PARTS[0], shares)
    unsettled = [finding for finding in study.findings if finding in shares or not finding.failing]
    still_open = {each: [guess for guess in each.left_open_by if guess not in each.failing] for each in unsettled}
    _look(study, still_open, PARTS[1], shares)


def basis(finding: Finding) -> tuple[str, list[str], str]:
    """A finding's status, the parameters behind it, and the same in words."""
    if finding.quantity is None:
        return "observed", [], "From playtests."
    if not finding.under_guesses:
        return "no_guesses", [], ""
    if names := list(dict.fromkeys(guess.name for guess in finding.overturned_by)):
        return "depends", names, f"Depends on {listing(names, most=6)}."
    if names := list(dict.fromkeys(guess.name for guess in finding.left_open_by)):
        return "undecided", names, f"No guess tried overturns it, but it may depend on {listing(names, most=3)}."
    return "holds", [], "Holds under every reading and assumption tried."


def _as_guess(study: Study, guess: Guess, players: int) -> str:
    doc = find_parameter(study.game, guess.name)[0].doc.rstrip(".")
    now = written(study.plan.rules.value(guess.name, players))
    return f"{guess.name} ({mid_sentence(doc)}) is taken to be {now}. Were it {written(guess.value)}"


def _who_gains(study: Study, term: Term, guess: Guess) -> str:
    """A forced draw that goes away may have become a forced win, which is no good news."""
    run = under(term.run, {guess.name: guess.value})
    if term.measure != SHARED or not run:
        return ""
    shares = {seat + 1: Quantity.of(run, f"win_{seat + 1}") for seat in range(run.players)}
    seat = max(shares, key=lambda seat: study.measure(shares[seat]).estimate)
    return f" Seat {seat} ({run.bots[seat - 1]}) would then win {study.figures(shares[seat])}."


def reversing_guess(study: Study, findings: list[Finding]) -> str:
    """For the first page, from the findings that make up the verdict."""
    tried = [finding for finding in findings if finding.under_guesses]
    if not tried:
        return "The verdict rests on no declared guess: the game has no reading or assumption left to vary."
    finding = next((each for each in tried if each.failing), tried[0])
    guess = next(iter(finding.overturned_by), max(finding.under_guesses, key=finding.moved_by))
    assert finding.quantity
    was, now = (
        with_range(each, finding.quantity.is_share)
        for each in (finding.test_of or finding.interval, finding.under_guesses[guess])
    )
    effect = (
        f"{_as_guess(study, guess, finding.players[0])}, {finding.quantity.describe()} would go from {was} to {now}."
    )
    verdict = "the verdict" if study.is_contest or len(study.counts) > 1 else "the result"
    if finding.failing:
        effect += _who_gains(study, finding.quantity.terms[0], guess)
        others = dict.fromkeys(each.name for one in tried for each in one.overturned_by if each.name != guess.name)
        also = f" So could {listing(others, 'or', most=5)}." if others else ""
        return f"{effect} That would change {verdict}.{also} Settle {'these' if others else 'this'} first."
    count = len({guess for each in tried for guess in each.under_guesses})
    start = f"None of the {count} other readings and assumptions tried is shown to change {verdict}"
    start = start if count > 1 else f"The one other reading or assumption tried isn't shown to change {verdict}"
    doubts = dict.fromkeys(guess.name for each in tried for guess in each.left_open_by)
    start += f", though {listing(doubts, 'or', most=3)} might." if doubts else "."
    return f"{start} The one that moves it most: {effect}" if finding.moved_by(guess) else start


def _outcome(guess: Guess, main: Finding, grounds: list[Finding]) -> str:
    """For the whole verdict, which may fail on another figure than the table's."""
    for finding in sorted(grounds, key=lambda finding: finding is not main):
        if guess in finding.failing and finding.quantity:
            figure = with_range(finding.under_guesses[guess], finding.quantity.is_share)
            return "fails" if finding is main else f"fails, as {finding.quantity.describe()} is then {figure}."
    return "undecided" if any(guess in finding.left_open_by for finding in grounds) else "holds"


def guesses_section(study: Study, main: Finding, grounds: list[Finding]) -> Section:
    section = Section("guesses", "What rests on a guess")
    if not main.under_guesses or not main.quantity:
        section.notes.append("The game has no reading or assumption left to vary.")
        return section
    section.notes.append(
        "Where the rulebook is ambiguous we chose a reading, and where it is silent we made an assumption."
        " Every finding was asked again under each value here, one at a time and on fewer games. It depends on a guess"
        " if its point then fails: a verdict changes, a difference vanishes, a share moves by 5 in 100 or another"
        " number by a tenth. It may depend on one if those games were too few to tell."
    )
    rows: list[list[str]] = []
    for guess in sorted(main.under_guesses, key=main.moved_by, reverse=True):
        parameter = find_parameter(study.game, guess.name)[0]
        figure = with_range(main.under_guesses[guess], main.quantity.is_share)
        now = written(study.plan.rules.value(guess.name, main.players[0]))
        about = "" if any(row[0].startswith(f"{guess.name}:") for row in rows) else f": {parameter.doc}"
        rows.append([guess.name + about, now, written(guess.value), figure, _outcome(guess, main, grounds)])
    caption = f"{capital(main.quantity.describe())}, under each other value"
    section.tables.append(Table(caption, ["Guess", "Taken as", "Tried", "Result", "The verdict"], rows))
    return section
