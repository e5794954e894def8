"""A loaded game: its hooks and declarations, checked against the contract."""

import copy
import dataclasses
import hashlib
import inspect
import re
import traceback
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from sims.engine.contract import declarations, everyday, fields, parameters, reading, tables
from sims.engine.contract.advice import OWN_CELL, with_remedy
from sims.engine.contract.answers import A_MOVE, in_legal_add
from sims.engine.contract.declarations import DeclarationError
from sims.engine.contract.functions import read_functions, read_script
from sims.engine.contract.parameters import Value
from sims.engine.contract.source import Source
from sims.engine.kernel.records import MOST_SEATS
from sims.engine.memory import plain
from sims.engine.memory.layout import Layout
from sims.engine.pieces.options import rank
from sims.errors import BalanceError, GameError, listing

if TYPE_CHECKING:
    from sims.engine.contract.secrecy import Secrecy

Setting = Mapping[str, Value | Sequence[Value]]
MOST_VARIANTS = 64


class Game:
    """One version of a game. An edit of its files makes another.

    An `everyday` game is a script, or has hooks over lists, text and the like. Its state is a Python object with
    `fields`, and the kernel runs a twin of it whose hooks take numbers. Any other game lies flat in `state_layout`.
    """

    def __init__(self, name: str, source: Source, everyday: bool = False) -> None:
        self.name, self.source, self.everyday = name, source, everyday
        self.script: Any = None  # a fault may have to be placed before it is read
        try:
            self.namespace = vars(source.run())
            self._read_constants()
            self.script = read_script(self.namespace)
            self._read_classes()
            self.hooks, self.bots = read_functions(self.namespace, bool(self.script), self.cooperative)
        except DeclarationError as error:
            raise GameError(f"{self.place_of(error.name)}\n{error}") from None
        except (Exception, SystemExit) as error:
            raise self.fault(error) from None

    def __repr__(self) -> str:
        return f"<game {self.name}, for {listing(self.players, 'or')} players>"

    def _names(self, constant: str) -> tuple[str, ...]:
        names = self.namespace.get(constant, ())
        if isinstance(names, str) or not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
            raise DeclarationError(constant, f"{constant} must be a tuple of names, all different.")
        return tuple(names)

    def _read_constants(self) -> None:
        get = self.namespace.get
        counts = get("PLAYERS", ())
        counts = [counts] if isinstance(counts, int) else counts
        if not counts or not all(isinstance(count, int) and 1 <= count <= MOST_SEATS for count in counts):
            wanted = f"the player counts, from 1 to {MOST_SEATS}, as in `PLAYERS = range(2, 5)`"
            raise DeclarationError("PLAYERS", f"A game needs PLAYERS: {wanted}.")
        self.players: tuple[int, ...] = tuple(sorted(set(counts)))
        self.default_players: int = get("DEFAULT_PLAYERS", self.players[0])
        if self.default_players not in self.players:
            raise DeclarationError("DEFAULT_PLAYERS", f"DEFAULT_PLAYERS must be {listing(self.players, 'or')}.")
        self.move_limit: int = get("MOVE_LIMIT", 10_000)
        if not isinstance(self.move_limit, int) or not 1 <= self.move_limit <= 10_000_000:
            raise DeclarationError("MOVE_LIMIT", "MOVE_LIMIT must be a whole number from 1 to 10,000,000.")
        self.cooperative = bool(get("COOPERATIVE", False))
        self.length_unit = str(get("LENGTH_UNIT", "moves"))
        self.caveat = str(get("CAVEAT", ""))
        self.roles, self.move_kinds = self._names("ROLES"), self._names("MOVE_KINDS")
        self.doc = inspect.cleandoc(get("__doc__") or "")
        title, colon, about = " ".join(self.doc.split("\n\n")[0].split()).partition(": ")
        self.title, self.about = (title, about) if colon else (self.name, title)

    def _class(self, name: str, base: type) -> type:
        cls = self.namespace.get(name, base)
        if not (isinstance(cls, type) and issubclass(cls, base)) or (cls is fields.State and not self.script):
            raise DeclarationError(name, f"The game needs `class {name}(sims.{name}):`.")
        return cls

    def _read_classes(self) -> None:
        scope, seats = self.namespace, self.players[-1]
        self.rules_class, self.state_class = self._class("Rules", parameters.Rules), self._class("State", fields.State)
        self.fields = everyday.read_fields(self.state_class, scope)
        flat = not self.script and everyday.lies_flat(self.state_class, self.fields, self.source.list_uses)
        self.everyday = self.everyday or not flat
        # Only here, so that a game that is numbers through and through keeps the parameters that it declares.
        self.tables = tables.find_tables(self.source) if self.everyday else {}
        self.rules_layout, declared = declarations.read_rules(
            self.rules_class, scope, self.players, self.tables.values()
        )
        self.tables = {name: table for name, table in self.tables.items() if not hasattr(self.rules_class, name)}
        self.parameters = reading.settle_choices(self.source, declared, self.everyday)
        self.everyday = self.everyday or any(parameter.as_text for parameter in self.parameters.values())
        self._makers = {name: everyday.maker_of(field) for name, field in self.fields.items() if self.everyday}
        self.state_layout = (
            Layout("State", ()) if self.everyday else declarations.read_state(self.state_class, scope, seats)
        )
        self.secrecy = self._read_secrecy() if self.everyday else None
        self.row_layout, self.columns = declarations.read_columns(self._class("Columns", fields.Columns), scope, seats)

    def _read_secrecy(self) -> "Secrecy | None":
        from sims.engine.contract.secrecy import secrecy_of  # a game that lies flat starts sooner without it

        return secrecy_of(self.fields, self.source)

    @property
    def has_decisions(self) -> bool:
        return "moves" in self.hooks or (self.script is not None and inspect.isgeneratorfunction(self.script))

    @cached_property
    def digest(self) -> str:
        """A hash of the code and of the constants that it made, which is the same in every process."""
        scopes = self.source.scopes.values()
        values = [rank(value) for scope in scopes for name, value in scope.items() if not name.startswith("__")]
        return hashlib.sha256(f"{self.source.digest} {values}".encode()).hexdigest()

    def as_everyday(self) -> "Game":
        """A game that seemed to lie flat, with the same rules but with a Python object for its state."""
        twin = copy.copy(self)
        twin.everyday, twin.state_layout = True, Layout("State", ())
        twin._makers = {name: everyday.maker_of(field) for name, field in self.fields.items()}
        return twin

    def new_state(self, players: int) -> Any:
        """An everyday game's State, before its setup."""
        state: Any = object.__new__(self.state_class)
        for name, make in self._makers.items():
            setattr(state, name, make(players))
        own = "__post_init__" if dataclasses.is_dataclass(self.state_class) else "__init__"
        if inspect.isfunction(getattr(self.state_class, own, None)):
            getattr(state, own)()
        return state

    def as_read(self, rules: Any) -> Any:
        """What `make_rules` gave, as the game's own code reads it."""
        if not self.everyday:
            return rules
        if "_read" not in vars(rules):
            vars(rules)["_read"] = reading.read_out(rules, self.rules_class, self.parameters)
        return vars(rules)["_read"]

    def changed_cells(self, rules: Any) -> tuple[Any, ...]:
        """The numbers in its tables that `rules` change."""
        if self.tables and "_table_cells" not in vars(rules):
            vars(rules)["_table_cells"] = tuple(each for table in self.tables.values() for each in table.changes(rules))
        return vars(rules)["_table_cells"] if self.tables else ()

    def with_cells(self, cells: tuple[Any, ...]) -> "Game":
        """The file run again with those changes, if there are any."""
        return _variant(self, cells) if cells else self

    def for_rules(self, rules: Any) -> "Game":
        return self.with_cells(self.changed_cells(rules))

    def move_name(self, state: Any, rules: Any, move: int) -> str:
        """The best name for a move that a game without `describe_move` offers."""
        kind = self.hooks["move_kind"](state, rules, move) if self.move_kinds else -1
        return f"move {move}" + (f" ({self.move_kinds[kind]})" if 0 <= kind < len(self.move_kinds) else "")

    # A twin of an everyday game keeps the designer's State in a form of its own, and replaces these four.

    def options_of(self, state: Any, moves: Sequence[int]) -> dict[int, Any]:
        return {move: move for move in moves}

    def question_of(self, state: Any) -> tuple[str, bool]:
        return "", False

    def state_of(self, state: Any) -> Any:
        frozen = plain.snapshot(state)
        plain.freeze(frozen)
        return frozen

    def assign(self, state: Any, fields: Mapping[str, Any]) -> None:
        plain.assign(state, fields)

    def line_of(self, name: str) -> tuple[str, int]:
        """The file and the line at which the game declares `name`; the line is 0 if it doesn't."""
        pattern = re.compile(rf"\s*((def|class)\s+{re.escape(name)}\b|{re.escape(name)}\s*[:=])")
        for filename, text in self.source.code.items():
            for number, line in enumerate(text.split("\n"), 1):
                if pattern.match(line):
                    return filename, number
        return self.source.filename, 0

    def place_of(self, name: str) -> str:
        """Where the game declares `name`, as messages show it. A script stands for the hooks that it replaces."""
        scripted = self.script is not None and name in ("setup", "turn", "moves", "play")
        filename, line = self.line_of(self.script.__name__ if self.script and scripted else name)
        return self.source.place(filename, line) if line else f"{filename}:"

    def fault(self, error: BaseException, context: str = "") -> GameError:
        """`error` in a designer's terms, at the last line of their own code that it passed through."""
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in self.source.code]
        reason = str(error) if str(error).endswith((".", "?")) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename:
            place, reason = self.source.place(error.filename, error.lineno or 0), f"This isn't Python: {error.msg}."
        elif hook := getattr(error, "hook", ""):
            place = self.place_of(hook)
        elif frames:
            place = self.source.place(frames[-1].filename, frames[-1].lineno or 0)
        else:
            place = f"{self.source.filename}:"
        if in_legal_add(error):
            reason = A_MOVE
        elif isinstance(error, NameError) and error.name == "sims":
            reason = "A game begins with `import sims`, in a notebook cell too."
        elif type(error) is NameError and self.source.text is not None:
            reason = f"{reason}. {OWN_CELL}"
        return GameError("\n".join(filter(None, [place, with_remedy(reason), context])))

    @cached_property
    def _printed_columns(self) -> dict[tuple[str, str], dict[int, Any]]:
        """The cells' defaults by row, checked once: a sheet may have thousands."""
        columns: dict[tuple[str, str], dict[int, Any]] = {}
        for each in self.parameters.values():
            if each.cell:
                columns.setdefault(each.cell[:2], {})[each.cell[2]] = each.inside(each.default_for(self.players[0]))
        return columns

    def make_rules(self, players: int, setting: Setting | None = None) -> Any:
        """The rules as hooks see them. `setting` holds checked values; all others take their defaults."""
        rules = plain.new(self.rules_layout, players)
        rules.players = players
        # For a fault's message: a report or a search tries rules that the designer never typed.
        changes = vars(rules)["_changes"] = f"The changes to the rules were rules={dict(setting)!r}." if setting else ""
        for (sheet, column), cells in self._printed_columns.items():
            np.asarray(getattr(getattr(rules, sheet), column))[list(cells)] = list(cells.values())
        for name, parameter in self.parameters.items():
            if parameter.cell and not (setting and name in setting):
                continue
            value: Any = setting[name] if setting and name in setting else parameter.default_for(players)
            if parameter.cell:
                sheet, column, row = parameter.cell
                getattr(getattr(rules, sheet), column)[row] = parameter.inside(value)
            elif parameter.per_seat:
                values = value if isinstance(value, list | tuple) else [value] * players
                getattr(rules, name)[:] = [parameter.inside(each) for each in values]
            else:
                setattr(rules, name, parameter.inside(value))
        try:
            is_judged = self.hooks.keys() & {"conflict", "derive"}
            hooks, read = self.for_rules(rules).hooks if is_judged else {}, self.as_read(rules)
            conflict = hooks["conflict"](read) if "conflict" in hooks else None
            if not conflict and "derive" in hooks:
                hooks["derive"](read)
        except GameError:
            raise
        except Exception as error:
            raise self.fault(error, changes) from None
        if conflict:
            raise BalanceError(f"These rules can't make a game of {self.title} for {players}: {conflict}")
        plain.freeze(rules)
        vars(read)["_frozen"] = True
        return rules


@lru_cache(maxsize=MOST_VARIANTS)
def _variant(game: Game, changes: tuple[Any, ...]) -> Game:
    variant = Game(game.name, game.source.edited(tables.with_changes(game.tables, changes)), everyday=True)
    variant.tables, variant.parameters, variant.rules_layout = {}, game.parameters, game.rules_layout
    return variant
