"""Play as all callers want it: after the short check, compiled if it can be, and with any fault told at its line."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from sims.engine.checked_once import check_once
from sims.engine.compiler.faults import CompileFault
from sims.engine.contract.game import Game
from sims.engine.contract.repairs import unrepaired
from sims.engine.diagnostics.compile_errors import explain
from sims.engine.diagnostics.problems import CANNOT_COMPILE, EVERYDAY_MOVES, Problem
from sims.engine.kernel.records import Lines
from sims.engine.lowering import Lowered, OutOfRoom
from sims.engine.memory.records import Block
from sims.engine.runtime.batches import Crash, compile_for, play_interpreted, run_interpreted, run_program, which_game
from sims.engine.runtime.interpreted import hosted
from sims.engine.runtime.jobs import NO_LINE, Batch, compiled_job, plain_job, which_rules
from sims.engine.runtime.position import CompiledTable, PairedTable, Table
from sims.engine.runtime.routes import Obstacle, Route, lowered_route
from sims.errors import GameError

RERUN_SECONDS = 30
GAMES_TO_FIND_A_FAULT = {"random": 2000, "mcts:30": 30, "mcts:300": 5}
T = TypeVar("T")

_routes: dict[Game, Route] = {}
_obstacles: dict[Game, Problem | None] = {}
_checking = threading.RLock()


def _checked(game: Game) -> Problem | None:
    game = unrepaired(game)
    with _checking:
        if game not in _obstacles:
            _obstacles[game] = check_once(game)
    return _obstacles[game]


def _find_route(game: Game) -> Route:
    if unrepaired(game) is not game:
        return route_of(unrepaired(game)).with_repairs()
    problem = _checked(game)
    if problem is None:
        return lowered_route(game) if game.everyday else Route(game, game)
    if problem.kind == EVERYDAY_MOVES:
        return _find_route(game.as_everyday())
    if problem.kind == CANNOT_COMPILE and lowered_route(game).program:
        return lowered_route(game)
    return Route(game, None, Obstacle(problem.where[0], problem.where[1] or 0, problem.message))


def route_of(game: Game) -> Route:
    """How the game is played. The first call gives it its short check, and warns if it can't be compiled."""
    if game not in _routes:
        with _checking:
            if game not in _routes:
                route = _routes[game] = _find_route(game)
                if route.obstacle:
                    route.warn(route.obstacle)
    return _routes[game]


def is_interpreted(game: Game) -> bool:
    return route_of(game).program is None


def interpreted(game: Game) -> Game:
    """The game as the kernel plays it in plain Python."""
    return hosted(route_of(game).written)


def compiled(game: Game, batch: Batch | None = None) -> None:
    """Give the game its short check, and have the programs ready for `batch`."""
    route = route_of(game)
    try:
        if batch and route.program is game:
            compile_for(game, batch)
        elif batch and route.program:
            route.prepare(batch)
    except CompileFault as fault:
        raise explain(game, fault) from None


def _run(game: Game, batch: Batch, trace: NDArray[np.int64]) -> tuple[Lines, int]:
    route = route_of(game)
    if route.program is None:
        return run_interpreted(route.written, batch, trace)
    if isinstance(route.program, Lowered):
        return route.play_lowered(batch, trace)
    compiled(game, batch)
    try:
        lines, job = run_program(game, batch, trace)
    except Crash as crash:
        raise _diagnose(game, batch, crash.number, crash.error) from None
    return lines, int(job["moves_made"])


def play_compiled(game: Game, batch: Batch) -> Lines:
    """A line for each of `outputs`, and a column for each game. After a stop, the contents mean nothing."""
    return _run(game, batch, np.empty(0, np.int64))[0]


def trace_moves(game: Game, batch: Batch) -> tuple[Lines, list[int]]:
    """The result and the moves of a batch of one game."""
    trace = np.empty(game.move_limit, np.int64)
    out, made = _run(game, batch, trace)
    return out, trace[:made].tolist()


def count_moves(game: Game, batch: Batch) -> int:
    """In all the games of a batch."""
    return _run(game, batch, np.empty(1, np.int64))[1]


@contextlib.contextmanager
def _stopped_in_time(batch: Batch) -> Iterator[None]:
    timer = threading.Timer(RERUN_SECONDS, batch.stop.fill, [1])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _diagnose(game: Game, batch: Batch, number: int, error: Exception) -> GameError:
    """Compiled code knows no lines, so the game that failed is played again in Python."""
    from sims.engine.checker.dynamic.watching import watched

    again = Batch(batch.rules, batch.bots, batch.seed, number, 1, batch.feel, batch.banned)
    try:
        with _stopped_in_time(again):
            play_interpreted(watched(game, closely=False), again)
    except GameError as fault:
        return fault
    return game.fault(error, f"{which_game(batch, number)} {NO_LINE}")


def fault_met(game: Game, rules: Any, error: Exception, by: str) -> GameError:
    """For a fault in a program that neither knows lines nor numbers its games. Plain bots may meet it too."""
    if is_interpreted(game):
        return game.fault(error, f"{by} {which_rules(rules)}")
    for bot, games in GAMES_TO_FIND_A_FAULT.items():
        if bot != "random" and not game.has_decisions:
            break
        batch = Batch(rules, (bot,) * rules.players, count=games)
        try:
            with _stopped_in_time(batch):
                play_compiled(game, batch)
        except GameError as fault:
            return fault
    return game.fault(error, f"{by} {which_rules(rules)} {NO_LINE}")


def _lowered_table(game: Game, rules: Any) -> CompiledTable | None:
    route = route_of(game)
    obstacle = route.program and route.prepare(Batch(rules, ()), watched=True)
    return CompiledTable(route.program, rules) if route.program and not obstacle else None


def table_of(game: Game, rules: Any, to_read: bool = False) -> Table:
    """Where the game's positions are played one at a time. `to_read` asks for states that a person can change."""
    if to_read and game.everyday:  # nothing is compiled until a bot has to think
        _checked(game)
        return PairedTable(game, rules, lambda: _lowered_table(game, rules))
    route = route_of(game)
    if route.program is not game:
        return (None if to_read else _lowered_table(game, rules)) or Table(route.written, rules)
    try:
        return CompiledTable(game, rules)
    except CompileFault as fault:
        raise explain(game, fault) from None


def stepped(game: Game) -> Game:
    """The game whose hooks and layouts the kernel's steps have."""
    return route_of(game).program or interpreted(game)


def stepping_job(game: Game, batch: Batch) -> Block:
    """For the programs that play any game by its steps, with the batch's bots in their seats."""
    if is_interpreted(game):
        job: Block = plain_job(interpreted(game), batch, stepping=True).steps
        return job
    route = route_of(game)
    if isinstance(route.program, Lowered) and (obstacle := route.prepare(batch, watched=True)):
        place = game.source.place(obstacle.filename, obstacle.line)
        raise GameError(f"{place}\n{obstacle.message}\nBots can't learn the game until then.")
    return compiled_job(stepped(game), batch, stepping=True)


def with_room(game: Game, work: Callable[[], T]) -> T:
    """Do `work` that takes a game's steps, and do it again whenever a lowered state turns out to need more room."""
    while True:
        twin = stepped(game)
        try:
            return work()
        except OutOfRoom as error:
            if not (isinstance(twin, Lowered) and route_of(game).grow(twin)):
                raise game.fault(error, "A game's lists have outgrown the room that a state may take.") from None
