"""The two errors that users see, and the wording that they share."""

import difflib
from collections.abc import Iterable


class BalanceError(ValueError):
    """Bad input: the message names the cause and what to do instead."""

    __module__ = "balance"


class GameError(BalanceError):
    """A fault in a game's own code: the message names the file, the line and the game's number."""

    __module__ = "balance"

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows. The engine's own frames would only bury the designer's line."""
        return f"GameError: {self}".split("\n")


def nearest(name: object, known: Iterable[object]) -> str | None:
    """The known name that is spelt most like `name`, if any is close."""
    by_lower = {str(option).lower(): str(option) for option in known}
    close = difflib.get_close_matches(str(name).lower(), by_lower, n=1, cutoff=0.55)
    return by_lower[close[0]] if close else None


def listing(items: Iterable[object], last: str = "and", most: int = 24) -> str:
    """Items as running text.

    >>> listing([2, 3, 4], "or")
    '2, 3 or 4'
    """
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def players_text(count: object) -> str:
    return "1 player" if count == 1 else f"{count} players"


def unknown(what: str, name: object, known: Iterable[object], where: str = "") -> str:
    """The message for a name that doesn't exist.

    >>> unknown("bot", "randon", ["random", "mirror"])
    "There is no bot 'randon'. Did you mean 'random'? Choose from random or mirror."
    """
    options = list(known)
    guess = nearest(name, options)
    hint = f" Did you mean {guess!r}?" if guess else ""
    choices = f" Choose from {listing(options, 'or')}." if options else f" There are no {what}s."
    return f"There is no {what} {name!r}{f' in {where}' if where else ''}.{hint}{choices}"
