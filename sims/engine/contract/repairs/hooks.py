"""Hooks that put the repairs around a game's own. They run compiled or interpreted, as the game's do.

The game knows *places*. A place is its seat, until the two seats have swapped.
"""

from collections.abc import Callable
from typing import Any

from sims.engine.compiler.structs import allocator
from sims.engine.contract.functions import Functions
from sims.engine.contract.game import Game
from sims.engine.kernel import hooks as defaults
from sims.engine.kernel.hooks import NO_KIND, OVER
from sims.engine.kernel.records import new_moves
from sims.engine.memory.layout import Field, Layout
from sims.engine.memory.plain import overwrite

KEEP, SWAP = -(2**40), 1 - 2**40  # moves that no game has
TRIAL_GAMES = 15  # that a game's own bot plays to see whether to swap
FIELDS = (
    Field("turns_toward_limit", int),
    Field("swap_is_offered", bool),
    Field("places_are_swapped", bool),
    Field("_swap_is_settled", bool),
)
_TURNS_FACT, _OFFER_FACT, _SWAP_FACT = range(-(2**40) + 2, -(2**40) + 5)
Hook = Callable[..., Any]


def place_of(state: Any, seat: int) -> int:
    return 1 - seat if state.places_are_swapped else seat


def _counted_turns(state: Any, rules: Any) -> Any:
    return state.turns_toward_limit


def _only_move(state: Any, rules: Any, legal: Any) -> None:
    legal.add(0)


def _of_state(hook: Hook, own: Hook) -> Hook:
    return lambda state, rules: hook(own(state), rules)


def _of_seat(hook: Hook, own: Hook) -> Hook:
    return lambda state, rules, seat: hook(own(state), rules, place_of(state, seat))


def _with_points(hook: Hook, own: Hook) -> Hook:
    def points(state: Any, rules: Any, seat: int) -> Any:
        place = place_of(state, seat)
        return hook(own(state), rules, place) + rules._extra_points[place]

    return points


def _shortcut(hook: Hook, own: Hook) -> Hook:
    return lambda state, rules, rng: KEEP + rng.below(2) if state.swap_is_offered else hook(own(state), rules, rng)


def _course(game: Game, own: Hook) -> Functions:
    """How the game begins, goes on and ends."""
    own_setup, own_turn, own_play = game.hooks.get("setup", defaults.setup), game.hooks["turn"], game.hooks["play"]
    own_moves, in_round = game.hooks.get("moves", _only_move), game.hooks.get("simultaneous", defaults.simultaneous)
    counts_turns, most_moves = "length" not in game.hooks, game.move_limit
    lasted = _counted_turns if counts_turns else _of_state(game.hooks["length"], own)

    def setup(state: Any, rules: Any, rng: Any) -> None:
        own_setup(own(state), rules, rng)
        legal = new_moves()
        for made in range(most_moves if rules._random_first_moves else 0):
            if own_turn(own(state), rules) < 0:
                break
            if made >= rules._random_first_moves and not in_round(own(state), rules):
                break
            legal._count = 0
            own_moves(own(state), rules, legal)
            if legal._count == 0:  # the kernel reports it
                break
            own_play(own(state), rules, legal._items[rng.below(legal._count)], rng)

    def turn(state: Any, rules: Any) -> Any:
        place = own_turn(own(state), rules)
        if place < 0:
            return place
        if rules._turn_limit and lasted(state, rules) >= rules._turn_limit:
            return OVER
        return place_of(state, place)

    def moves(state: Any, rules: Any, legal: Any) -> None:
        if state.swap_is_offered:
            legal.add(KEEP)
            legal.add(SWAP)
        else:
            own_moves(own(state), rules, legal)

    def play(state: Any, rules: Any, move: int, rng: Any) -> None:
        if state.swap_is_offered:
            state.swap_is_offered, state.places_are_swapped = False, move == SWAP
            return
        mover = own_turn(own(state), rules)
        own_play(own(state), rules, move, rng)
        if rules.players == 1 or own_turn(own(state), rules) != mover:
            if counts_turns and rules._turn_limit:  # only then, or equal positions would seem to differ
                state.turns_toward_limit += 1
            if rules._swap_rule and not state._swap_is_settled:
                state.swap_is_offered = state._swap_is_settled = True

    course: Functions = {"setup": setup, "turn": turn, "play": play}
    return course | ({"moves": moves} if "moves" in game.hooks else {})


def _column_swapper(game: Game) -> Hook:
    """Compiled code can't loop over fields, so that loop is written out."""
    names = [f"row.{column.name}" for column in game.columns if column.per_seat]
    lines = [f"    {name}[0], {name}[1] = {name}[1], {name}[0]" for name in names]
    scope: dict[str, Any] = {"__name__": __name__}
    exec(compile("\n".join(["def swap_columns(row):", *lines, "    return None"]), "<swap_columns>", "exec"), scope)
    return scope["swap_columns"]  # type: ignore[no-any-return]


def _readers(game: Game, own: Hook) -> Functions:
    """The hooks that leave the course of play alone."""
    get, swap_columns = game.hooks.get, _column_swapper(game)
    own_tie_break, own_columns = get("tie_break", defaults.tie_break), get("columns", defaults.columns)
    own_kind, own_redeal = get("move_kind", defaults.move_kind), get("redeal", defaults.redeal)
    own_observe, own_describe = get("observe", defaults.observe), get("describe_option", defaults.describe_option)
    own_fingerprint = get("fingerprint", defaults.fingerprint)

    def tie_break(state: Any, rules: Any, seat: int) -> Any:
        place = place_of(state, seat)
        return own_tie_break(own(state), rules, place), place * rules._ties_to_later_seat

    def columns(state: Any, rules: Any, row: Any) -> None:
        own_columns(own(state), rules, row)
        if state.places_are_swapped:
            swap_columns(row)

    def move_kind(state: Any, rules: Any, move: int) -> Any:
        return NO_KIND if state.swap_is_offered else own_kind(own(state), rules, move)

    def redeal(state: Any, rules: Any, seat: int, rng: Any) -> None:
        own_redeal(own(state), rules, place_of(state, seat), rng)

    def observe(state: Any, rules: Any, seat: int, facts: Any) -> None:
        own_observe(own(state), rules, place_of(state, seat), facts)
        facts.add(_TURNS_FACT, 1.0 * state.turns_toward_limit)
        facts.add(_OFFER_FACT, 1.0 * state.swap_is_offered)
        facts.add(_SWAP_FACT, 1.0 * state.places_are_swapped)

    def describe_option(state: Any, rules: Any, move: int, facts: Any) -> None:
        if state.swap_is_offered:
            facts.add(move, 1.0)
        else:
            own_describe(own(state), rules, move, facts)

    def fingerprint(state: Any, rules: Any, whole: int) -> Any:
        swap = 4 * state.swap_is_offered + 2 * state.places_are_swapped + state._swap_is_settled
        return own_fingerprint(own(state), rules, whole) ^ (8 * state.turns_toward_limit + swap)

    written = (columns, move_kind, redeal, observe, describe_option, fingerprint)
    wrappers = {
        **dict.fromkeys(("length", "simultaneous"), _of_state),
        **dict.fromkeys(("role", "team"), _of_seat),
        **dict.fromkeys(("score", "lead"), _with_points),
        **dict.fromkeys(("random_move", "playout_move"), _shortcut),
    }
    return {
        "tie_break": tie_break,
        **{hook.__name__: hook for hook in written if hook.__name__ in game.hooks},
        **{name: wrap(game.hooks[name], own) for name, wrap in wrappers.items() if name in game.hooks},
    }


def repaired_hooks(game: Game, own: Hook) -> Functions:
    """`own` gives the part of a state that the game's own hooks read."""
    return _course(game, own) | _readers(game, own)


def plain_bot(bot: Hook, own: Hook) -> Hook:
    return lambda state, rules, legal, rng: bot(own(state), rules, legal, rng)


def swapping_bot(bot: Hook, own: Hook, hooks: Functions, layout: Layout, most_moves: int) -> Hook:
    """A game's own bot knows nothing of the swap. It plays on against itself, and takes the place that wins more."""
    turn, moves, play, score, tie_break = (hooks[name] for name in ("turn", "moves", "play", "score", "tie_break"))
    new_state = allocator(layout)

    def margin(state: Any, rules: Any, rng: Any) -> int:
        trial, legal, me, total = new_state(), new_moves(), turn(state, rules), 0
        for _ in range(TRIAL_GAMES):
            overwrite(trial, state)
            trial.swap_is_offered = False
            for _ in range(most_moves):
                if turn(trial, rules) < 0:
                    break
                legal._count = 0
                moves(trial, rules, legal)
                play(trial, rules, bot(own(trial), rules, legal._items[: legal._count], rng), rng)
            mine = score(trial, rules, me), tie_break(trial, rules, me)
            theirs = score(trial, rules, 1 - me), tie_break(trial, rules, 1 - me)
            total += 1 if mine > theirs else -1 if theirs > mine else 0
        return total

    def choose(state: Any, rules: Any, legal: Any, rng: Any) -> Any:
        if state.swap_is_offered:
            return SWAP if margin(state, rules, rng) < 0 else KEEP
        return bot(own(state), rules, legal, rng)

    return choose
