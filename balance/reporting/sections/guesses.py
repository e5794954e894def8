"""What rests on a guess."""

from balance.experiments.sensitivity import Guess
from balance.findings.finding import Finding
from balance.findings.questions import Answers
from balance.runs.rules import find_parameter
from balance.studies.phrases import described, figures
from balance.studies.sections import Section, Table
from balance.text.wording import capital, mid_sentence, sentences, with_range, written
from sims.errors import listing


def basis(finding: Finding) -> tuple[list[str], str]:
    """The parameters that a finding depends on or may depend on, and the same in words."""
    names = list(dict.fromkeys(each.name for each in finding.overturned_by or finding.left_open_by or finding.unasked))
    doubt = "Its bots can't judge other rules, so" if finding.unasked else "No guess tried overturns it, but"
    return names, {
        "depends": f"Depends on {listing(names, most=6)}.",
        "undecided": f"{doubt} it may depend on {listing(names, most=3)}.",
        "holds": "Holds under every reading and assumption tried.",
        "observed": "From playtests.",
        "no_guesses": "",
    }[finding.basis]


def about(answers: Answers, guess: Guess) -> str:
    return mid_sentence(find_parameter(answers.runner.game, guess.name)[0].doc.rstrip("."))


def _taken_as(answers: Answers, guess: Guess, finding: Finding) -> str:
    return written(answers.runner.plan.rules.value(guess.name, finding.run.players))


def reversing_guess(answers: Answers) -> str:
    tried = [finding for finding in answers.grounds if finding.under_guesses]
    if not tried:
        if any(finding.unasked for finding in answers.grounds):
            return "The verdict comes from a bot that trained under these rules, so no guess was tried against it."
        return "The verdict rests on no declared guess: the game has no reading or assumption left to vary."
    finding = next((each for each in tried if each.failing), tried[0])
    guess = next(iter(finding.overturned_by), max(finding.under_guesses, key=finding.moved_by))
    effect = (
        f"{guess.name} ({about(answers, guess)}) is taken to be {_taken_as(answers, guess, finding)}. "
        f"Were it {written(guess.value)}, {described(finding.formula)} would go from {figures(finding)} to "
        f"{with_range(finding.under_guesses[guess], finding.is_share)}."
    )
    if finding.failing:
        others = dict.fromkeys(each.name for one in tried for each in one.overturned_by if each.name != guess.name)
        also = f"So could {listing(others, 'or', most=5)}. Settle these" if others else "Settle this"
        return f"{effect} That would change the verdict, though not always for the better. {also} first."
    doubts = dict.fromkeys(guess.name for each in tried for guess in each.left_open_by)
    return sentences(
        "No other reading or assumption that was tried is shown to change the verdict.",
        doubts and f"These games can't rule out that {listing(doubts, 'or', most=3)} might.",
        finding.moved_by(guess) and f"The one that moves it most: {effect}",
    )


def _outcome(guess: Guess, grounds: list[Finding]) -> str:
    """For the whole verdict, which may fail on another figure than the table's."""
    for finding in grounds:
        if guess in finding.failing:
            figure = with_range(finding.under_guesses[guess], finding.is_share)
            return "fails" if finding is grounds[0] else f"fails, as {described(finding.formula)} is then {figure}."
    return "undecided" if any(guess in finding.left_open_by for finding in grounds) else "holds"


def guesses_section(answers: Answers) -> Section:
    section, rows = Section("guesses", "What rests on a guess"), list[list[str]]()
    section.notes.append(reversing_guess(answers))
    if grounds := [finding for finding in answers.grounds if finding.under_guesses]:
        main, named = grounds[0], set[str]()
        for guess in sorted(main.under_guesses, key=main.moved_by, reverse=True):
            name = guess.name if guess.name in named else f"{guess.name}: {about(answers, guess)}"
            figure = with_range(main.under_guesses[guess], main.is_share)
            rows.append([name, _taken_as(answers, guess, main), written(guess.value), figure, _outcome(guess, grounds)])
            named.add(guess.name)
        caption = f"{capital(described(main.formula))}, under each other value"
        section.tables.append(Table(caption, ["Guess", "Taken as", "Tried", "Result", "The verdict"], rows))
        section.notes.append(
            "Where the rulebook is ambiguous we chose a reading, and where it is silent we made an assumption. "
            "Findings were asked again under each other value, one at a time. Those that then fail are marked."
        )
    return section
