"""Reads a game's Rules, State and Columns classes into layouts, parameters and columns."""

import re
import typing
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from sims.engine.contract.cards import Cards
from sims.engine.contract.fields import Array, Column, Extent, PerSeat
from sims.engine.contract.parameters import Parameter
from sims.engine.contract.tables import Table
from sims.engine.memory.layout import DTYPES, SEATS, Field, Layout
from sims.engine.pieces.decks import Deck, deck_layout
from sims.errors import BalanceError

LARGEST_STATE = 128 * 1024  # bytes; several copies live on a thread's stack
RESERVED = frozenset(
    """players length finished measure estimate low high games seat role win_share fair_share verdict before after
    change meets_target bot bots opponent parameter value kind worth seat_gap tie margin lead_changes minutes
    version""".split()  # noqa: SIM905
)
_RESERVED_PATTERN = re.compile(r"(score|win|role|team)_\d+|.*_p\d+")


class DeclarationError(BalanceError):
    """A fault in the declaration of `name`, for the loader to find the line of."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


def hints_of(cls: type, namespace: dict[str, Any] | None = None) -> dict[str, Any]:
    try:
        return typing.get_type_hints(cls, namespace, include_extras=True)
    except (NameError, AttributeError, TypeError) as error:
        raise DeclarationError(cls.__name__, f"An annotation in {cls.__name__} can't be read: {error}.") from None


def _declared(cls: type, namespace: dict[str, Any]) -> Iterator[tuple[str, Any, Any, Any]]:
    """Each field's name, container (Array, PerSeat or None), kind and assigned value."""
    hints_of(cls, namespace)
    hints = typing.get_type_hints(cls, namespace)
    for name, value in vars(cls).items():
        if not name.startswith("__") and name not in hints:
            fix = "Make it a plain function." if callable(value) else f"Give it a type, as in `{name}: int`."
            raise DeclarationError(name, f"{cls.__name__}.{name} is not a field. {fix}")
    for name, hint in hints.items():
        container = typing.get_origin(hint)
        if container in (Array, PerSeat):
            yield name, container, typing.get_args(hint)[0], getattr(cls, name, None)
        else:
            yield name, None, hint, getattr(cls, name, None)


def flat_field(owner: str, name: str, container: Any, kind: Any, value: Any, seats: int) -> Field:
    where = f"{owner}.{name}"
    if isinstance(value, int | float) and value == 0:  # it says what is so anyway
        value = None
    if value is not None and not isinstance(value, Extent):
        raise DeclarationError(name, f"{where} starts at zero, and can't be given {value!r} here. Set it in setup().")
    shape = value.shape if value else ()
    if kind is Deck:
        if value is None or not value.of_deck or container is Array:
            raise DeclarationError(name, f"Declare {where} as `{name}: sims.Deck = sims.deck(52)`, or as a PerSeat.")
        kind, shape = deck_layout(shape[0]), ()
    elif kind not in DTYPES:
        raise DeclarationError(name, f"{where} is an array, which holds int, float or bool. For others, use a list.")
    elif (container is Array and not shape) or (container is None and shape):
        raise DeclarationError(name, f"An array needs a type and a size: `{name}: sims.Array[int] = sims.array(5)`.")
    per_seat = container is PerSeat
    return Field(name, kind, (seats, *shape) if per_seat else shape, per_seat)


def _layout(name: str, fields: list[Field], read_only: bool = False) -> Layout:
    layout = Layout(name, (Field(SEATS, int), *fields), read_only=read_only)
    if layout.dtype.itemsize > LARGEST_STATE:
        size = f"{layout.dtype.itemsize // 1024} KB; the limit is {LARGEST_STATE // 1024} KB"
        raise DeclarationError(name, f"{name} takes {size}, at 8 bytes a number. Make its arrays smaller.")
    return layout


def read_state(cls: type, namespace: dict[str, Any], seats: int) -> Layout:
    return _layout("State", [flat_field("State", *declared, seats) for declared in _declared(cls, namespace)])


def _parameter(name: str, container: Any, kind: Any, declared: Parameter, counts: tuple[int, ...]) -> Parameter:
    as_text, kind = bool(declared.choices) and kind is str, int if declared.choices else kind
    if container is Array or kind not in DTYPES:
        raise DeclarationError(name, f"The parameter {name} must be an int, a float, a bool or a PerSeat of one.")
    if name in RESERVED:
        raise DeclarationError(name, f"A parameter can't be called {name}, which is a column of results. Rename it.")
    if kind is not bool and not declared.choices and (declared.low is None or declared.high is None):
        raise DeclarationError(name, f"The parameter {name} needs low= and high=, or choices=.")
    parameter = replace(declared, name=name, kind=kind, per_seat=container is PerSeat, as_text=as_text)
    try:
        for players in counts:
            parameter.alternatives(players)
    except BalanceError as error:
        raise DeclarationError(name, f"The declaration contradicts itself: {error}") from None
    return parameter


def read_rules(
    cls: type, namespace: dict[str, Any], counts: tuple[int, ...], tables: Iterable[Table] = ()
) -> tuple[Layout, dict[str, Parameter]]:
    fields, parameters = [Field("players", int)], list[Parameter]()
    for name, container, kind, value in _declared(cls, namespace):
        if isinstance(value, Cards):
            fields.append(Field(name, value._layout(name)))
            parameters += value._parameters(name)
        elif isinstance(value, Parameter):
            parameters.append(_parameter(name, container, kind, value, counts))
            fields.append(flat_field("Rules", name, container, parameters[-1].kind, None, max(counts)))
        elif isinstance(value, Extent):
            fields.append(flat_field("Rules", name, container, kind, value, max(counts)))
        elif name != "players" or value is not None:
            example = f'`{name}: int = sims.printed(3, low=1, high=9, doc="...")`'
            raise DeclarationError(name, f"Declare Rules.{name} with its range and a sentence, as in {example}.")
    for table in tables:
        if all(field.name != table.name for field in fields):
            fields.append(Field(table.name, table.layout))
            parameters += table.parameters()
    return _layout("Rules", fields, read_only=True), {parameter.name: parameter for parameter in parameters}


def read_columns(cls: type, namespace: dict[str, Any], seats: int) -> tuple[Layout, tuple[Column, ...]]:
    columns = []
    for name, container, kind, value in _declared(cls, namespace):
        if not isinstance(value, Column) or container is Array or kind not in DTYPES:
            raise DeclarationError(name, f'Declare Columns.{name} as in `{name}: int = sims.column("...")`.')
        per_seat = container is PerSeat
        if name in RESERVED or _RESERVED_PATTERN.fullmatch(f"{name}_1" if per_seat else name):
            raise DeclarationError(name, f"The engine reserves the column name {name}. Choose another.")
        columns.append(replace(value, name=name, kind=kind, per_seat=per_seat, share=value.share or kind is bool))
    fields = [Field(own.name, own.kind, (seats,) if own.per_seat else (), own.per_seat) for own in columns]
    return _layout("Columns", fields), tuple(columns)
