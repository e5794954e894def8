"""The hooks that a game's machine code can have."""

from sims.engine.contract.game import Game

_READERS = ("score", "lead", "length", "tie_break", "role", "team", "simultaneous", "move_kind", "columns")
ENTRIES = (
    *("setup", "moves", "play", "play_at_random", "random_move", "playout_move", "own_move", "redeal"),
    *(*_READERS, "observe", "describe_option", "fingerprint"),
)


def entry_names(game: Game) -> list[str]:
    names = ["setup", "play", "moves", "play_at_random", "random_move", "observe", "describe_option", "fingerprint"]
    names += ["own_move"] * bool(game.bots) + ["redeal"] * (game.secrecy is not None or "redeal" in game.hooks)
    return names + [name for name in (*_READERS, "playout_move") if name in game.hooks]
