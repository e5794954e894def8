"""The JSON export of the BG Stats app."""

import json
from collections import Counter
from dataclasses import replace
from functools import cache
from typing import Any

from balance.playtests.columns.log import Log
from balance.playtests.columns.options import Options
from balance.playtests.exports.plays import Play, log_of_plays, positive
from sims.errors import BalanceError
from sims.sheets.words import tidy


def read_bg_stats(name: str, text: str, options: Options) -> Log:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BalanceError(f"{name} is JSON that is damaged or cut short ({error}). Export it again.") from None
    try:
        games = {game["id"]: game for game in data["games"]}
        titles = {key: tidy(str(game.get("name") or key)) for key, game in games.items()}
        plays = _plays(data["plays"], titles, _names(data.get("players") or ()))
    except (KeyError, TypeError, AttributeError):
        raise BalanceError(
            f"{name} is JSON, but not as BG Stats exports it, with lists of games, players and plays. "
            "Export it again, or save the plays as CSV."
        ) from None
    # The app marks the winners itself, so a play with none has no result, whatever its scores.
    log = log_of_plays(name, plays, replace(options, best_score=options.best_score or "any"), [])
    is_cooperative = any(game.get("cooperative") for key, game in games.items() if titles[key] == log.title)
    return replace(log, is_cooperative=is_cooperative)


def _names(players: Any) -> dict[object, str]:
    """The anonymous player is anyone, and so has no name. Two people of one name are told apart."""
    names, uses = {}, Counter[str]()
    for player in players:
        name = "" if player.get("isAnonymous") else tidy(str(player.get("name") or ""))
        uses[name.casefold()] += 1
        names[player["id"]] = f"{name} ({uses[name.casefold()]})" if name and uses[name.casefold()] > 1 else name
    return names


def _plays(plays: Any, titles: dict[object, str], names: dict[object, str]) -> list[Play]:
    spellings: dict[frozenset[str], str] = {}

    @cache
    def role_of(role: object) -> str:
        """Several roles are one combination, in whichever order they were picked."""
        parts = [tidy(part) for part in str(role or "").split("／") if part.strip()]
        return spellings.setdefault(frozenset(parts), "／".join(parts))

    count = cache(positive)
    found = []
    for number, play in enumerate(plays, 1):
        has_teams = play.get("usesTeams")
        players = [
            (
                names.get(own.get("playerRefId"), ""),
                str(own.get("startPosition") or ""),
                "yes" if own.get("startPlayer") else "no",
                role_of(own.get("role")),
                _team(own, place) if has_teams else "",
                "" if (score := own.get("score")) is None else str(score),
                "yes" if own.get("winner") else "no",
            )
            for place, own in enumerate(play.get("playerScores") or ())
        ]
        day, game = str(play.get("playDate") or "")[:10], play.get("gameRefId")
        about = count(play.get("durationMin")), count(play.get("rounds")), "no" if play.get("incomplete") else ""
        found.append(
            Play(
                f"{number} ({day})" if day else str(number),
                titles.get(game) or f"game {game}",
                players,
                (*about, str(play.get("board") or "")),
                "marked ignored" if play.get("ignored") else "",
            )
        )
    return found


def _team(player: Any, place: int) -> str:
    return f"alone {place}" if player.get("team") in (None, "") else str(player["team"])
