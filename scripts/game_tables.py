"""Writes each game's parameters and columns into its page under docs/games: `python -m scripts.game_tables`."""

import re
from pathlib import Path

from balance.runs.catalogue import shown_default
from balance.text.wording import written
from sims.engine.contract.game import Game
from sims.engine.contract.loading import load_game
from sims.errors import listing

PAGES = sorted((Path(__file__).parents[1] / "docs/games").glob("*.md"))


def tables(game: Game) -> str:
    lines = ["| Parameter | Default | Origin | Takes | Meaning |", "|---|---|---|---|---|"]
    for each in game.parameters.values():
        default = shown_default(game, each)
        if isinstance(default, dict):
            default = f"{listing(map(written, default.values()))} for {listing(default)} players"
        name = f"`{each.name}`" + " (per seat)" * each.per_seat
        lines.append(f"| {name} | {written(default)} | {each.origin} | {each.allowed} | {each.doc} |")
    lines += ["", "| Column | Holds | Meaning |", "|---|---|---|"]
    for own in game.columns:
        holds = "true or false" if own.kind is bool else "a share" if own.share else "a number"
        holds = holds if own.quantity else listing(own.names, "or") or "a label"
        lines.append(f"| `{own.name}` | {holds} | {own.doc} |")
    return "\n".join(lines)


def current(page: Path) -> str:
    """The page, with its tables as the game now declares them."""
    block = re.compile(r"(?s)(?<=<!-- tables -->\n).*?(?=<!-- end of tables -->)")
    return block.sub(lambda old: f"\n{tables(load_game(page.stem))}\n\n", page.read_text("utf-8"))


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(current(page), "utf-8")
