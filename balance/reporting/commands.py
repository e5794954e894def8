"""The one command that makes a report again."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from balance.experiments.calibrate import ExplainedSheet
from balance.playtests.columns.options import column_flags
from balance.runs.rule_files import COUNTED
from balance.runs.spec import Plan
from balance.text.shell import command_line
from sims.engine.contract.loading import reference


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{key}={_toml(each)}" for key, each in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _nearby(path: str | os.PathLike[str]) -> str:
    """From the working folder where that is possible, so that a report gives away no one's home folder."""
    whole = Path(path).expanduser().resolve()
    text = whole.relative_to(Path.cwd()).as_posix() if whole.is_relative_to(Path.cwd()) else whole.as_posix()
    return f"./{text}" if text.startswith("-") else text


def command_for(plan: Plan, options: Mapping[str, Any], effort: str, playtests: object) -> str:
    """`options` are the keywords as they were given. What only Python can name gets a call and not a command."""
    game, rules = reference(plan.game), plan.rules.as_given()
    game = game if game == plan.game.name else _nearby(game)
    given: dict[str, Any] = {"effort": effort, "seed": plan.seed}
    stated = {"players": list(plan.players), "bots": list(plan.bots), "games": plan.games}
    given |= {name: value for name, value in stated.items() if options.get(name) is not None}
    if isinstance(playtests, str | os.PathLike):
        given["playtests"] = _nearby(playtests)
    elif playtests is not None or plan.game.source.text is not None:
        arguments = [repr(game), *(f"{name}={value!r}" for name, value in (given | {"rules": rules}).items())]
        arguments += [] if playtests is None else ["playtests=playtests"]
        return f"balance.report({', '.join(arguments)})"
    words = ["balance", "report", game]
    for name, value in given.items():
        words += [f"--{name}", ",".join(map(str, value)) if isinstance(value, list) else str(value)]
    for typed in playtests.typed if isinstance(playtests, ExplainedSheet) else ():
        words += ["--column", typed]
    for flag, table in (("--counted", rules.pop(COUNTED, {})), ("--set", rules)):
        for name, value in sorted(table.items()):
            words += [flag, f"{name}={value if isinstance(value, str) else _toml(value)}"]
    return command_line(words)


def nameless(columns: Mapping[str, object] | None) -> dict[str, object]:
    """A list of headers may be one of people."""
    return {key: "…" if isinstance(own, list) else own for key, own in (columns or {}).items()}


def log_command(playtests: object, columns: Mapping[str, object] | None, anonymous: bool) -> str:
    """For a report from a log alone."""
    if not isinstance(playtests, str | os.PathLike):
        return f"balance.report(playtests=playtests{', anonymous=True' * anonymous})"
    words = [
        "balance",
        "report",
        "--playtests",
        _nearby(playtests),
        *column_flags(nameless(columns) if anonymous else columns or {}),
    ]
    return command_line(words + ["--anonymous"] * anonymous)
