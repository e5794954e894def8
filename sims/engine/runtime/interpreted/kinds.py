"""The kinds of move in an everyday game, which come from what each question is about and from its options."""

from functools import cache

from sims.engine.contract.game import Game
from sims.engine.kernel.records import Rules
from sims.engine.pieces.options import kind_name, kind_of
from sims.engine.runtime.interpreted.pilots import random_steps

PILOT_GAMES, PILOT_STEPS = 200, 10_000


@cache
def found_kinds(game: Game, rules: Rules) -> dict[int, str]:
    """Each kind that random play is offered beside another. Nobody can do without one that is always the only one."""
    kinds: dict[int, str] = {}
    left = PILOT_STEPS
    for number in range(PILOT_GAMES):
        for step in (steps := random_steps(game, rules, number, left)):
            offered = {kind_of(move): move for move in step.places}
            for kind, move in offered.items() if len(offered) > 1 else ():
                if step.question and kind not in kinds:
                    option = step.question.options[step.places[move]]
                    kinds[kind] = f"move {move}" if kind == move else kind_name(step.question.about, option)
        if (left := left - len(steps)) <= 0:
            break
    return dict(sorted(kinds.items(), key=lambda each: each[1]))
