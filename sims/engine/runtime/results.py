"""The lines of a batch's result: one for each column of the frame, in the order that the kernel writes them."""

from dataclasses import dataclass

from sims.engine.contract.game import Game
from sims.errors import BalanceError


@dataclass(frozen=True)
class Output:
    name: str
    dtype: str = "float64"
    quantity: bool = True
    share: bool = False
    names: tuple[str, ...] = ()
    doc: str = ""


FEEL = (
    Output("lead_changes", doc="How often the lead passed from one side to another"),
    Output("comeback", share=True, doc="Whether the side that led at halfway failed to win"),
    Output("settled", share=True, doc="The part of the game that was played when the winner took the lead for good"),
    Output("margin", doc="The winner's score less the runner-up's"),
    Output("tie", share=True, doc="Whether the win was shared"),
    Output("choices", doc="Legal moves for each decision"),
)


def outputs(game: Game, players: int, feel: bool = False) -> list[Output]:
    seats = range(1, players + 1)
    lines = [Output("length", "int32"), Output("finished", "bool", share=True)]
    if game.cooperative:
        lines += [Output("score")] * ("score" in game.hooks)
    else:
        lines += [Output(f"score_{seat}") for seat in seats]
        lines += [Output(f"win_{seat}", share=True) for seat in seats]
        lines += [Output(f"role_{seat}", "int16", False, names=game.roles) for seat in seats if game.roles]
        lines += [Output(f"team_{seat}", "int32", False) for seat in seats if "team" in game.hooks]
    for own in game.columns:
        narrow = "int16" if own.names else "int32" if own.high and own.high < 2**31 else "int64"
        dtype = narrow if own.kind is int else "bool" if own.kind is bool else "float64"
        for name in [f"{own.name}_{seat}" for seat in seats] if own.per_seat else [own.name]:
            lines.append(Output(name, dtype, own.quantity, own.share, own.names, own.doc))
    if feel:
        for clash in {line.name for line in lines} & {line.name for line in FEEL}:
            raise BalanceError(f"{game.name} has a column called {clash}, as feel=True does. Rename the game's.")
        lines += FEEL[-1:] if game.cooperative else FEEL
    return lines
