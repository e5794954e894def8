"""Chooses among programs that give the same games: a general one, or one that is tailored to a set of rules.

In a tailored program the rules are constants, so the compiler drops every variant and unrolls the loops over seats. It
serves no other rules, and so is compiled only once these have been played for long enough to repay that.
"""

from collections import Counter
from functools import cache, lru_cache
from typing import Any

from sims.engine.compiler.programs import is_compiled
from sims.engine.contract.game import Game
from sims.engine.lowering import Lowered
from sims.engine.memory import plain
from sims.engine.runtime.binding import bind
from sims.errors import BalanceError

RANDOM_LOOP, ANY_LOOP, SEARCH = "play_random_games", "play_any_games", "search"
# Processor seconds of play that earn a tailored program. Those for the default rules will be used again and again.
EARNED_BY = {RANDOM_LOOP: 1.0, ANY_LOOP: 15.0, SEARCH: 15.0}
DEFAULTS_EARNED_BY = {RANDOM_LOOP: 0.3, ANY_LOOP: 3.0, SEARCH: 1.0}
BRIEF = 0.3  # less play than this doesn't repay a look in the cache, or a loop just for random bots

_played: Counter[tuple[Game, int, str]] = Counter()  # in microseconds, by the hash of the rules
_random_play: Counter[Game] = Counter()
_earned: set[tuple[Game, bytes, str]] = set()
_counting_from_the_end: set[Game] = set()
_was_compiled = cache(is_compiled)


@lru_cache(maxsize=64)
def packed(rules: Any) -> bytes:
    """Rules never change once they are made."""
    return plain.pack(rules).tobytes()


@cache
def _default_rules(game: Game, players: int) -> bytes | None:
    try:
        return packed(game.make_rules(players))
    except BalanceError:
        return None


def note_play(game: Game, rules: Any, name: str, seconds: float) -> None:
    _played[game, hash(packed(rules)), name] += round(seconds * 1e6)
    _random_play[game] += round(seconds * 1e6) * (name == RANDOM_LOOP)


def allow_negative_indices(game: Game) -> None:
    """Most games never count from an array's end, so a batch's programs refuse to until one is seen to need it."""
    _counting_from_the_end.add(game)


def _tailored(game: Game, rules: bytes, name: str) -> Any:
    return getattr(bind(game, rules=rules, wraps_indices=game in _counting_from_the_end), name)


@cache
def _once_counted_from_the_end(game: Game) -> bool:
    """Whether an earlier process found that it does."""
    return not is_compiled(bind(game, wraps_indices=False).play_any_games) and is_compiled(bind(game).play_any_games)


def general_entry(game: Game, name: str = ANY_LOOP) -> Any:
    """The kernel's function of that name, for any rules."""
    is_shared = isinstance(game, Lowered)  # by all such games
    if is_shared or game in _counting_from_the_end or _once_counted_from_the_end(game):
        return getattr(bind(game), name)
    return getattr(bind(game, wraps_indices=False), name)


def refuses_negative_indices(entry: Any) -> bool:
    return not getattr(entry.__globals__.get("constant_rules"), "wraps_indices", True)


def _can_wait(game: Game, wanted: Any) -> bool:
    """Whether the loop for any bots, which the short check compiles, will do for a few random games."""
    is_brief = _random_play[game] < BRIEF * 1e6
    return is_brief and not is_compiled(wanted) and is_compiled(general_entry(game))


def _has_earned(game: Game, rules: Any, name: str) -> bool:
    content = packed(rules)
    seconds, by_default = _played[game, hash(content), name] / 1e6, content == _default_rules(game, rules.players)
    if seconds >= (DEFAULTS_EARNED_BY if by_default else EARNED_BY)[name]:
        return True
    if not (by_default or seconds >= BRIEF):
        return False
    tailored = _tailored(game, content, name)
    is_usual = by_default and name == RANDOM_LOOP and rules.players == game.default_players
    return _was_compiled(tailored) or (is_usual and not _can_wait(game, tailored))


def entry_for(game: Game, rules: Any, name: str) -> Any:
    """The kernel's function of that name, or one that gives the same games under `rules`."""
    if isinstance(game, Lowered):
        return general_entry(game, name)
    if (key := (game, packed(rules), name)) in _earned or _has_earned(game, rules, name):
        _earned.add(key)
        return _tailored(*key)
    general = general_entry(game, name)
    return general_entry(game) if name == RANDOM_LOOP and _can_wait(game, general) else general
