"""One person's log of games of two, in which "Result" is the writer's."""

from collections.abc import Sequence

from balance.playtests.columns import cells
from balance.playtests.columns.log import Log
from balance.playtests.columns.options import WINNERS
from balance.playtests.columns.vocabulary import is_ordinal, seat_number
from balance.playtests.shapes.owners import COLOURS, Owner
from balance.playtests.shapes.owners_slots import columns_of, opposite, slot_of
from balance.playtests.shapes.packed import mostly, score_lists, split_scores
from balance.playtests.shapes.slots import Slot, row_for_each_player
from sims.errors import BalanceError
from sims.sheets import Column
from sims.sheets.words import fold, label_key, snake_case

_WHO_STARTED = (
    "first",
    "on_the_play",
    "on_play",
    "play_draw",
    "first_second",
    "first_or_second",
    "1st_2nd",
    "going_first",
)
_MINE = frozenset({"me", "i", "us", "play", "on the play", "otp"})
_THEIRS = frozenset({"opp", "opponent", "them", "draw", "on the draw", "otd"})


def own_log(log: Log, owners: list[Owner]) -> Log | None:
    """The log with a row for the writer and one for each opponent."""
    me = next((owner for owner in owners if owner.sort == "me"), Owner("me", "me"))
    rivals = [owner for owner in owners if owner.sort == "opponent"]
    me = Owner(me.name, "me", _unowned(log, columns_of([me, *rivals])) | me.columns)
    if not _is_own_log(log, me, rivals):
        return None
    counts = {seat_number(cell) for column in log.of("players") for cell in column.values} | {log.options.players}
    if counts - {2, None} and len(rivals) < 2:
        if me.columns.keys() & {"seat", "side"} and "win" in me.columns:
            raise _too_many(log)
        return None  # a cooperative game, whose "Opponent" is the game's villain
    mine, others = slot_of(me, "player"), [slot_of(rival, "player") for rival in rivals] or [Slot()]
    mine.is_in_every_game = others[0].is_in_every_game = True
    mine.labels["player"] = "me"
    used = [*columns_of(rivals), *me.columns.values()]
    if (column := score_lists(log)) and len(scores := split_scores(column)) == 2 == len(others) + 1:
        mine.columns["score"], others[0].columns["score"] = scores
        used.append(column)
    if len(others) == 1:
        _mirror(me, mine, others[0])
    elif "score" in others[0].columns or log.of(*WINNERS):
        mine.columns.pop("win", None)
    else:
        raise _too_many(log)
    if log.of(*WINNERS) and "player" not in others[0].columns:
        others[0].labels["player"] = "opponent"
    return row_for_each_player(log, [mine, *others], used)


def _too_many(log: Log) -> BalanceError:
    return BalanceError(
        f"{log.sheet.name} gives only its writer's results, in games of more than two, so it doesn't show who won the "
        "rest. Add a column 'Winning seat', and leave the result out with columns={'ignore': 'its header'}."
    )


def _unowned(log: Log, owned: list[Column]) -> dict[str, Column]:
    """In such a log, a plain "Deck" or "Colour" is the writer's."""
    found: dict[str, Column] = {}
    for column in log.sheet.columns:
        name, meant = snake_case(column.header), log.meanings.get(column)
        kind = meant.kind if meant and meant.seat is None else ""
        if column.place not in log.settled:
            kind = "side" if name in COLOURS else "starter" if name in _WHO_STARTED else kind
            kind = "seat" if kind == "position" and name in ("turn", "order") else kind
        if kind == "seat" and not mostly(column, lambda cell: seat_number(cell) is not None):
            kind = "side"
        if column.place not in log.settled and (cells.is_chess(column.values[:9]) and kind not in (*WINNERS, "win")):
            kind = "side"
        if (
            kind == "score"
            and log.options.best_score is None
            and set(column.values) <= {"1", "0", "0.5", "1.0", "0.0", "½"}
        ):
            kind = "win"
        is_result = kind == "win" and mostly(column, lambda cell: _own_mark(cell) is not None)
        is_mine = kind in ("player", "role", "side", "seat", "starter") or (kind == "score" and column.is_numeric)
        if column.values and column not in owned and (is_result or is_mine):
            found.setdefault(kind, column)
    return found


def _is_own_log(log: Log, me: Owner, rivals: list[Owner]) -> bool:
    has_result = "win" in me.columns or score_lists(log) or log.of(*WINNERS, "win") or _have_scores(me, rivals)
    names, seat, side = (me.columns.get(kind) for kind in ("player", "seat", "side"))
    # With a row for each player, seats come as 1, 2, 1, 2 and colours as white, black, white, black.
    for column in filter(None, (seat, side)):
        pairs = zip(column.cells[::2], column.cells[1::2], strict=False)
        is_numbered = any(len(own.values) == len(log.sheet) for own in log.of("game", "date") if own.header)
        if len(column.values) > 2 and not is_numbered and not rivals:
            return False
        if (
            not is_numbered
            and len(log.sheet) % 2 == 0
            and all(one != other for one, other in pairs)
            and _come_in_pairs(me)
        ):
            return False
    if rivals:
        return bool(has_result)
    starter = me.columns.get("starter")
    says_if_i_started = starter and all(
        cells.win_mark(cell) is not None or fold(cell) in _MINE | _THEIRS or is_ordinal(cell) for cell in starter.values
    )
    is_two_sided = (side and len(side.values) == 2) or seat or says_if_i_started
    is_coloured = not side or seat or cells.is_chess(side.values) or log.options.seat_order or not log.of("players")
    is_mine = "win" in me.columns or (side and cells.is_chess(side.values) and has_result)
    return bool(is_mine and is_two_sided and is_coloured and not (names and len(names.values) > 1))


def _come_in_pairs(me: Owner) -> bool:
    """Whether the results could be those of two rows to a game. Without any, they could."""
    marks = [_own_mark(cell) or 0 for cell in me.columns["win"].cells[:400]] if "win" in me.columns else []
    return 10 * sum(one + other != 1 for one, other in zip(marks[::2], marks[1::2], strict=False)) <= len(marks) / 2


def _have_scores(me: Owner, rivals: list[Owner]) -> bool:
    return bool(rivals) and all("score" in slot_of(owner, "player").columns for owner in (me, *rivals))


def _own_mark(cell: str) -> float | None:
    """Sites say how a game ended, and people add the score: "resigned", "W 2-1"."""
    word = fold(cell)
    if word in ("checkmated", "resigned", "timeout", "conceded", "forfeit"):
        return 0.0
    if word in ("agreed", "repetition", "stalemate", "insufficient", "50move", "timevsinsufficient"):
        return 0.5
    first = word.split()[0].rstrip(",:") if word else ""
    return cells.win_mark(cell) if first == word or not first.isalpha() else cells.win_mark(first)


def _mirror(me: Owner, mine: Slot, other: Slot) -> None:
    """In a game of two, the writer's result, seat and side give the opponent's."""
    if column := me.columns.get("win"):
        words = {
            cell: {1.0: "won", 0.0: "lost", 0.5: "tie"}.get(_own_mark(cell) or 0.0)
            if _own_mark(cell) is not None
            else cell
            for cell in column.values
        }
        mine.columns["win"] = [words.get(cell) or "" for cell in column.cells]
        other.columns.setdefault("win", opposite(mine.columns["win"]))
    if (column := me.columns.get("side")) and "side" not in other.columns:
        sides = list({label_key(cell): cell for cell in column.values}.values())
        if len(sides) == 1 and fold(sides[0]) in ("white", "black"):
            sides.append("black" if fold(sides[0]) == "white" else "white")
        if len(sides) == 2:
            swap = {cell: sides[label_key(cell) == label_key(sides[0])] for cell in column.values}
            other.columns["side"] = [swap.get(cell, "") for cell in column.cells]
    if (column := me.columns.get("seat") or me.columns.get("starter")) and "seat" not in other.columns:
        seats = _my_seats(column, column is me.columns.get("starter"), other.columns.get("player"))
        mine.columns["seat"], other.columns["seat"] = seats, [{"1": "2", "2": "1"}.get(seat, "") for seat in seats]


def _my_seats(column: Column, is_a_question: bool, opponents: Sequence[str] | None) -> list[str]:
    from_zero = "0" in column.values and not is_a_question
    is_yes_or_no = is_a_question and all(cells.win_mark(cell) in (0, 1) for cell in column.values)

    def seat(cell: str) -> str:
        if fold(cell) in _MINE | _THEIRS:
            return "1" if fold(cell) in _MINE else "2"
        if is_yes_or_no:
            return "1" if cells.win_mark(cell) else "2"
        return "?" if (number := seat_number(cell)) is None else str(number + from_zero)

    seat_of = {cell: seat(cell) for cell in column.values}
    blank = "2" if is_yes_or_no and set(seat_of.values()) == {"1"} else ""  # only the yeses are ticked
    seats = [seat_of.get(cell, blank) for cell in column.cells]
    for row, own in enumerate(seats):
        if own == "?":  # a name
            seats[row] = (
                "" if not opponents else "2" if label_key(opponents[row]) == label_key(column.cells[row]) else "1"
            )
    return seats
