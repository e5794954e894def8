"""From an edited game to its first 10,000 games, beside the first release: `python -m benchmarks.after_an_edit`.

Both versions play the release's own games, copied to a designer's folder, so each checks them and compiles them.
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from benchmarks.against_release import RELEASE, ROOT, player, unpack
from benchmarks.measuring import hardware, pin_to_one_core

GAMES = ("pig", "connect_four", "catrina", "campo4", "fiesta", "big_bazar")
WARM_UP = "tic_tac_toe"
SCRIPT = ROOT / "benchmarks" / "scripts" / "sky_regatta.py"
GOAL = 1 / 3


def edited(source: Path, folder: Path) -> str:
    """A copy of a game with a constant that no cached program has."""
    folder.mkdir(exist_ok=True)
    copy = folder / f"my_{source.name}"
    (shutil.copytree if source.is_dir() else shutil.copy)(source, copy)
    with (copy / "__init__.py" if copy.is_dir() else copy).open("a") as file:
        file.write("\nMOVE_LIMIT = 200_003\n")
    return str(copy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=GAMES, metavar="GAME", help=f"any of {', '.join(GAMES)}")
    parser.add_argument("--commit", default=RELEASE, help="the version to measure against")
    options = parser.parse_args()
    pin_to_one_core()
    print(f"{hardware()}\nProcessor seconds in a process that has played another game: {options.commit}, today, ratio")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        unpack(options.commit, folder / "then")
        os.environ["TABLETOP_BALANCE_CACHE"] = str(folder / "cache")

        def job(game: str) -> dict[str, object]:
            sources = (folder / "then" / "sims" / "games").glob(f"{game}*")
            return {"call": "simulate", "game": edited(next(sources), folder / "games"), "games": 10_000}

        with player(folder / "then") as then, player(ROOT) as now:
            first = job(WARM_UP)
            print(f"  {WARM_UP + ', the first':<24}{then(first):6.1f}{now(first):6.1f}", flush=True)
            for game in options.games:
                before, after = then(each := job(game)), now(each)
                verdict = "MISSED" if after > GOAL * before else ""
                print(f"  {game:<24}{before:6.1f}{after:6.1f}{after / before:6.2f}  {verdict}".rstrip(), flush=True)
            for number, title in enumerate(("a script, the first", "the script, edited")):
                script = folder / f"script_{number}.py"
                text = SCRIPT.read_text().replace("../..", ROOT.as_posix())
                script.write_text(text.replace("card.cost - ", f"card.cost + {number} - "))
                seconds = now({"call": "simulate", "game": str(script), "games": 10_000})
                print(f"  {title:<30}{seconds:6.1f}", flush=True)


if __name__ == "__main__":
    main()
