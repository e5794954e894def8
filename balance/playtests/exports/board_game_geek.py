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
    tags: list[tuple[Tag, list[Tag]]] = []
    players: list[Tag] = []

    def start(tag: str, attributes: Tag) -> None:
        nonlocal players
        if tag == "player":
            players.append(attributes)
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
        plays.append(Play(label, tidied(play.get("title") or "untitled"), _players(own), about, left_out))
    return log_of_plays(
        name, plays, options, [f"play {listing(twice)} is there twice, and counted once."] * bool(twice)
    )


def _players(tags: list[Tag]) -> list[Player]:
    colours = [tag.get("color", "").strip() for tag in tags]
    has_scores = any(tag.get("score", "") not in ("", "0") for tag in tags)
    are_teams = 1 < len(set(colours)) < len(colours) and all(colours) and _win_together(tags, colours)
    return [
        (
            "" if (name := tag.get("name") or tag.get("username", "")) == "Anonymous player" else name,
            tag.get("startposition", ""),
            "",
            colour,
            colour if are_teams else "",
            tag.get("score", "") if has_scores else "",
            "yes" if tag.get("win") == "1" else "no",
        )
        for tag, colour in zip(tags, colours, strict=True)
    ]


def _win_together(tags: list[Tag], colours: list[str]) -> bool:
    """A colour that some players share is a team, unless only some of them won."""
    return len({(colour, tag.get("win") == "1") for tag, colour in zip(tags, colours, strict=True)}) == len(
        set(colours)
    )
