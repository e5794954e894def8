"""A first game file to edit."""

import os
from importlib import resources
from pathlib import Path

from sims.errors import BalanceError


def write_starter(path: str | os.PathLike[str]) -> Path:
    """Write a small, working, commented game. An existing file is never overwritten.

    Parameters
    ----------
    path : str or path
        The new file. A name with no ending gets ``.py``.

    Examples
    --------
    >>> write_starter(getfixture("tmp_path") / "my_game").name
    'my_game.py'
    """
    target = Path(path).expanduser()
    if target.name in ("", "..") or target.suffix not in ("", ".py"):
        raise BalanceError(
            f"{os.fspath(path)!r} can't be a game file. Give a name that ends in .py, as my_game.py does."
        )
    target = target.with_suffix(".py")
    text = resources.files("balance.cli").joinpath("starter_game.py").read_bytes()
    try:
        if not target.parent.exists():
            target.parent.mkdir(parents=True)
        with target.open("xb") as file:
            file.write(text)
    except FileExistsError:
        raise BalanceError(f"{target} already exists, and was left as it is. Choose another name.") from None
    except OSError as error:
        raise BalanceError(f"{target} can't be written: {error.strerror}.") from None
    return target
