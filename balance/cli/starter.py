"""A first game file to edit."""

import os
import re
from importlib import resources
from pathlib import Path

from sims.errors import BalanceError, unknown

KINDS = (
    "race",
    "deck-builder",
    "trick-taker",
    "hidden-hand",
    "draft",
    "dice",
    "worker-placement",
    "tile-layer",
    "cooperative",
)


def _kind_named(name: str) -> str:
    """Each kind is known by its first four letters, so "Deckbuilding" and "co-op" are understood."""
    letters = re.sub("[^a-z]", "", name.lower())
    for kind in KINDS:
        if letters[:4] == kind[:4]:
            return kind
    raise BalanceError(unknown("kind", name, KINDS))


def _files(kind: str, target: Path) -> dict[Path, bytes]:
    starters, stem = resources.files("balance.cli.starters"), kind.replace("-", "_")
    code, sheet = starters.joinpath(f"{stem}.py").read_bytes(), starters.joinpath(f"{stem}.csv")
    if not sheet.is_file():
        return {target: code}
    beside = target.with_name(f"{target.stem}_cards.csv")
    quoted = f'"{beside.name}"' if re.fullmatch(r"[\w .-]+", beside.name) else repr(beside.name)
    return {target: code.replace(f'"{sheet.name}"'.encode(), quoted.encode()), beside: sheet.read_bytes()}


def write_starter(path: str | os.PathLike[str], kind: str = KINDS[0]) -> Path:
    """Write a small, working game, with its card sheet if it has one. An existing file is never overwritten.

    Parameters
    ----------
    path : str or path
        The new file. A name with no ending gets ``.py``.
    kind : str
        The genre: one of `KINDS`.

    Examples
    --------
    >>> write_starter(getfixture("tmp_path") / "my_game", "draft").name
    'my_game.py'
    """
    target = Path(path).expanduser()
    if target.name in ("", "..") or target.suffix not in ("", ".py"):
        raise BalanceError(
            f"{os.fspath(path)!r} can't be a game file. Give a name that ends in .py, as my_game.py does."
        )
    target, written = target.with_suffix(".py"), list[Path]()
    for each, content in _files(_kind_named(kind), target).items():
        try:
            if not each.parent.exists():
                each.parent.mkdir(parents=True)
            with each.open("xb") as file:
                written.append(each)
                file.write(content)
        except OSError as error:
            for half in written:
                half.unlink()
            if isinstance(error, FileExistsError):
                raise BalanceError(f"{each} already exists, and was left as it is. Choose another name.") from None
            raise BalanceError(f"{each} can't be written: {error.strerror}.") from None
    return target
