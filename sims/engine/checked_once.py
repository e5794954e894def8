"""The short check, once for each version of a game. One that has passed doesn't even import the checker."""

import contextlib
import hashlib
import json
import warnings
from dataclasses import asdict
from pathlib import Path

from sims.engine.compiler.cache import cache_folder
from sims.engine.contract.game import Game
from sims.engine.contract.loading import BUILT_IN
from sims.engine.diagnostics.problems import Problem
from sims.engine.diagnostics.screenful import screenful
from sims.engine.importing import importing
from sims.engine.runtime.binding import kernel_key
from sims.errors import GameError

MOST_RECORDS = 2000


def _record_of(game: Game) -> Path:
    # The program's key misses what is never compiled: defaults, card sheets, derive(), and a misspelt hook.
    key = f"{game.source.filename} {game.source.digest} {'everyday' if game.everyday else kernel_key(game)}"
    return cache_folder() / "checked" / hashlib.sha256(key.encode()).hexdigest()[:40]


def check_once(game: Game) -> Problem | None:
    """Run the short check, unless this version of the game has passed it clean before, in any process.

    Raises `GameError` with every fatal problem, warns of the others, and gives what keeps it from being compiled.
    """
    if game.source.path.is_relative_to(BUILT_IN):  # the test suite gives these the full check
        return None
    record = _record_of(game)
    with contextlib.suppress(OSError, ValueError, TypeError):
        if record.exists():
            return Problem(**fields) if (fields := json.loads(record.read_text() or "{}")) else None
    with importing():
        from sims.engine.checker import short_check
    problems, obstacle = short_check(game)
    if fatal := [problem for problem in problems if problem.fatal]:
        raise GameError(screenful(fatal))
    for problem in problems:
        warnings.warn(str(problem), stacklevel=2)
    with contextlib.suppress(OSError):
        if not problems:
            record.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            record.write_text(json.dumps(asdict(obstacle) if obstacle else {}))
            for old in sorted(record.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-MOST_RECORDS]:
                old.unlink()
    return obstacle
