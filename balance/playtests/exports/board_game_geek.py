"""BoardGameGeek's XML list of plays."""

import re
from functools import cache

from balance.playtests.columns.log import Log
from balance.playtests.columns.options import Options
from balance.playtests.exports.plays import Play, Player, log_of_plays, positive
from sims.errors import listing
from sims.sheets.markup import parse_xml
from sims.sheets.words import tidy

Tag = dict[str, str]


def read_board_game_geek(name: str, text: str, options: Options) -> Log:
    tags: list[tuple[Tag, list[Player]]] = []
    players: list[Player] = []

    def start(tag: str, attributes: Tag) -> None:
        nonlocal players
        if tag == "player":
            get = attributes.get
            who, won = get("name") or get("username", ""), "yes" if get("win") == "1" else "no"
            who = "" if who == "Anonymous player" else who
            players.append((who, get("startposition", ""), "", get("color", ""), "", get("score", ""), won))
        elif tag == "play":
            tags.append((attributes, players := []))
        elif tag == "item" and tags:
            tags[-1][0]["title"] = attributes.get("name", "")

    # Pages that were joined have a declaration and a root each. A DOCTYPE is left in front, to be refused.
    pages = re.sub(r"<\?xml[^>]*>", "", text)
    parse_xml(pages if "<!DOCTYPE" in pages[:100_000].partition("<play")[0] else f"<pages>{pages}</pages>", name, start)
    plays, twice = [], []
    seen: dict[str, int] = {}
    tidied, count = cache(tidy), cache(positive)
    for number, (play, own) in enumerate(tags, 1):
        label = f"{play.get('id') or number} ({play.get('date') or 'no date'})"
        if play.get("id") and seen.setdefault(label, number) != number and tags[seen[label] - 1] == (play, own):
            twice.append(label)
            continue
        about = count(play.get("length")), "", "no" if play.get("incomplete") == "1" else "", ""
        left_out = "marked nowinstats" if play.get("nowinstats") == "1" else ""
        plays.append(Play(label, tidied(play.get("title") or "untitled"), _as_meant(own), about, left_out))
    return log_of_plays(
        name, plays, options, [f"play {listing(twice)} is there twice, and counted once."] * bool(twice)
    )


def _as_meant(players: list[Player]) -> list[Player]:
    """A colour that some share is a team, unless only some of them won. All scores of 0 mean that none was kept."""
    if not players:
        return players
    _, _, _, colours, _, scores, wins = zip(*players, strict=True)
    different = len(set(colours))
    if 1 < different < len(colours) and all(colours) and len(set(zip(colours, wins, strict=True))) == different:
        players = [(*own[:4], own[3], *own[5:]) for own in players]
    if "0" in scores and set(scores) <= {"", "0"}:
        players = [(*own[:5], "", own[6]) for own in players]
    return players
