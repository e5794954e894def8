"""A loaded game: its hooks and declarations, checked against the contract."""

import inspect
import re
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from sims.engine.contract import declarations, fields, parameters
from sims.engine.contract.advice import OWN_CELL, with_remedy
from sims.engine.contract.answers import A_MOVE, in_legal_add
from sims.engine.contract.declarations import DeclarationError
from sims.engine.contract.parameters import Value
from sims.engine.contract.source import Source
from sims.engine.kernel.records import MOST_SEATS
from sims.engine.memory import plain
from sims.errors import BalanceError, GameError, listing, nearest

BOT_ARGUMENTS = "state, rules, legal, rng"
HOOKS = {
    "setup": "state, rules, rng",
    "turn": "state, rules",
    "moves": "state, rules, legal",
    "play": "state, rules, move, rng",
    "score": "state, rules, seat",
    "tie_break": "state, rules, seat",
    "length": "state, rules",
    "columns": "state, rules, row",
    "role": "state, rules, seat",
    "team": "state, rules, seat",
    "lead": "state, rules, seat",
    "move_kind": "state, rules, move",
    "random_move": "state, rules, rng",
    "playout_move": "state, rules, rng",
    "redeal": "state, rules, seat, rng",
    "simultaneous": "state, rules",
}
PYTHON_HOOKS = {  # never compiled, so they may use any Python
    "conflict": "rules",
    "derive": "rules",
    "describe_move": "before, after, rules, move",
    "describe_state": "state, rules",
}
_PAIRED = {"role": "ROLES", "move_kind": "MOVE_KINDS", "columns": "Columns"}
F = TypeVar("F", bound=Callable[..., int])
Setting = Mapping[str, Value | Sequence[Value]]


def bot(function: F) -> F:
    """Mark a function ``(state, rules, legal, rng) -> move`` as a bot, which is known by the function's name.

    >>> @bot
    ... def eager(state, rules, legal, rng):
    ...     return legal[0]
    """
    function.is_bot = True  # type: ignore[attr-defined]
    return function


class Game:
    """One version of a game. An edit of its files makes another."""

    def __init__(self, name: str, source: Source) -> None:
        self.name, self.source = name, source
        try:
            self.namespace = vars(source.run())
            self._read_constants()
            self._read_classes()
            self._read_hooks()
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
        if not (isinstance(cls, type) and issubclass(cls, base)) or (cls is base and name == "State"):
            raise DeclarationError(name, f"The game needs `class {name}(sims.{name}):`.")
        return cls

    def _read_classes(self) -> None:
        scope, seats = self.namespace, self.players[-1]
        rules = self._class("Rules", parameters.Rules)
        self.rules_layout, self.parameters = declarations.read_rules(rules, scope, self.players)
        self.state_layout = declarations.read_state(self._class("State", fields.State), scope, seats)
        self.row_layout, self.columns = declarations.read_columns(self._class("Columns", fields.Columns), scope, seats)

    def _read_hooks(self) -> None:
        functions = {name: value for name, value in self.namespace.items() if inspect.isfunction(value)}
        known = HOOKS | PYTHON_HOOKS
        self.hooks: dict[str, Callable[..., Any]] = {name: functions[name] for name in known if name in functions}
        self.bots: dict[str, Callable[..., int]] = {
            name: value for name, value in functions.items() if name == "heuristic" or hasattr(value, "is_bot")
        }
        for name in ("turn", "play") if self.cooperative else ("turn", "play", "score"):
            if name not in self.hooks:
                guess = nearest(name, functions.keys() - known.keys())
                hint = f" Is {guess} meant to be it?" if guess else ""
                if callable(self.namespace.get(name)):
                    guess, hint = name, " It must be a plain function: remove its decorator."
                raise DeclarationError(guess or name, f"The game needs `def {name}({known[name]}):`.{hint}")
        for name, function in (self.hooks | self.bots).items():
            arguments = known.get(name, BOT_ARGUMENTS)
            given, wanted = list(inspect.signature(function).parameters), arguments.split(", ")
            if len(given) != len(wanted) or (given != wanted and set(given) == set(wanted)):
                advice = f"Write `def {name}({arguments}):`, or rename the function if it is a helper of your own."
                raise DeclarationError(name, f"The engine calls {name} itself. {advice}")
        for hook, partner in _PAIRED.items():
            if (hook in self.hooks) != (partner in self.namespace):
                both = f"`def {hook}({known[hook]}):` and {partner} go together, and the game has only one of them."
                raise DeclarationError(hook if hook in self.hooks else partner, both)
        for name in self.bots.keys() & {"random", "mcts"}:
            raise DeclarationError(name, f"Every game has a bot called {name}. Give this one another name.")
        for name in () if self.has_decisions else (*self.bots, *self.hooks.keys() & {"random_move", "playout_move"}):
            raise DeclarationError(name, f"{name} chooses a move, so the game needs `def moves({HOOKS['moves']}):`.")

    @property
    def has_decisions(self) -> bool:
        return "moves" in self.hooks

    def move_name(self, state: Any, rules: Any, move: int) -> str:
        """The best name for a move that a game without `describe_move` offers."""
        kind = self.hooks["move_kind"](state, rules, move) if self.move_kinds else -1
        return f"move {move}" + (f" ({self.move_kinds[kind]})" if 0 <= kind < len(self.move_kinds) else "")

    def place_of(self, name: str) -> str:
        """Where the game declares `name`, as messages show it."""
        pattern = re.compile(rf"\s*((def|class)\s+{re.escape(name)}\b|{re.escape(name)}\s*[:=])")
        for filename, text in self.source.code.items():
            for number, line in enumerate(text.split("\n"), 1):
                if pattern.match(line):
                    return self.source.place(filename, number)
        return f"{self.source.filename}:"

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

    def make_rules(self, players: int, setting: Setting | None = None) -> Any:
        """The rules as hooks see them. `setting` holds checked values; all others take their defaults."""
        rules = plain.new(self.rules_layout, players)
        rules.players = players
        for name, parameter in self.parameters.items():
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
            conflict = self.hooks["conflict"](rules) if "conflict" in self.hooks else None
            if not conflict and "derive" in self.hooks:
                self.hooks["derive"](rules)
        except Exception as error:
            raise self.fault(error) from None
        if conflict:
            raise BalanceError(f"These rules can't make a game of {self.title} for {players}: {conflict}")
        plain.freeze(rules)
        return rules
