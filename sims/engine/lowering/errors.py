"""How compiling a game, or playing it compiled, can fall short."""

BOUNDED_DEQUE, INSTEAD_OF_MAXLEN = "A deque with a maxlen", "Use a list, and `del items[:-3]` to keep its last three."


class CannotLower(Exception):
    """The game uses Python that can't be compiled exactly, so it must be played as written."""

    def __init__(self, filename: str, line: int, reason: str, rewrite: str) -> None:
        super().__init__(filename, line, reason, rewrite)
        self.filename, self.line, self.reason, self.rewrite = filename, line, reason, rewrite

    def __str__(self) -> str:
        return f"{self.filename}, line {self.line}: {self.reason} {self.rewrite}"


class Unsupported(Exception):
    """A `CannotLower` whose line is not yet known."""

    def __init__(self, what: str, rewrite: str) -> None:
        super().__init__(what, rewrite)
        self.reason, self.rewrite = f"{what} can't be compiled.", rewrite


class OutOfRoom(Exception):
    """A position outgrew the state's record. The games can be played again in a larger one."""


class Failed(Exception):
    """Compiled play met an error, or a value beyond its range. The file as written says which."""

    def __str__(self) -> str:
        return "The game's code met an error, or a number too large to hold."
