"""`save_rules`: a dict of rules, or the best settings that were found, as a rules file."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from balance.runs.rules import RuleSet
from balance.runs.storage.files import write_whole
from balance.text.wording import BalanceWarning
from sims.engine.contract.loading import load_game
from sims.errors import BalanceError, listing


def write_rules_file(rules: Mapping[str, Any], path: str | os.PathLike[str]) -> Path:
    import tomli_w

    if not isinstance(path, str | os.PathLike) or not Path(path).name:
        raise BalanceError(f"The rules can't be saved as {path!r}. Give a file's name, such as 'house.toml'.")
    if Path(path).suffix.lower() != ".toml" and os.path.exists(Path(path).expanduser()):
        raise BalanceError(f"{path} exists and is no rules file, so it is left alone. Give a name that ends in .toml.")

    def plain(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {str(key): plain(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [plain(each) for each in value]
        return value.tolist() if hasattr(value, "tolist") else value

    try:
        text = tomli_w.dumps(plain(rules)) or "# The printed rules\n"
    except TypeError as error:
        raise BalanceError(f"These rules can't be saved: {error}.") from None
    return write_whole(Path(path), text.encode())


def best_rules(tuned: pd.DataFrame) -> dict[str, Any]:
    """The first row for each player count of a `tune` frame, as `rules=` takes them."""
    if not {"vary", "target"} <= tuned.attrs.keys() or tuned.empty:
        raise BalanceError("save_rules takes a dict of rules, or a frame from tune or mend with at least one row.")
    if lost := [name for name in ("players", "meets_target", *tuned.attrs["vary"]) if name not in tuned]:
        raise BalanceError(f"save_rules needs the frame's {listing(lost)} too. Choose rows, and keep every column.")
    best = tuned.drop_duplicates("players").to_dict("records")
    changes = {key: {row["players"]: row[key] for row in best} for key in tuned.attrs["vary"] if key != "bots"}
    return RuleSet.of(load_game(tuned.attrs["game"]), tuned.attrs["rules"]).changed(changes).as_given()


def _save_mend(row: "pd.Series[Any]", path: str | os.PathLike[str]) -> Path:
    if not isinstance(row["rules"], Mapping):
        raise BalanceError("The column rules must hold dicts, as in the frame that mend gave.")
    saved = write_rules_file(row["rules"], path)
    if not row["mended"]:
        sentence = f"The rules saved are only the nearest to a mend. {row.get('catch', '')}".strip()
        warnings.warn(sentence, BalanceWarning, stacklevel=3)
    return saved


def save_rules(rules: pd.DataFrame | Mapping[str, Any], path: str | os.PathLike[str]) -> Path:
    """Write a rules file, for ``rules=`` and ``--rules``. An existing ``.toml`` file is replaced.

    Parameters
    ----------
    rules : pandas.DataFrame or dict
        A frame from `tune`, whose first row for each player count is saved with the rules that it ran under; a frame
        from `mend`, whose first row is saved; or a dict.
    path : str or path

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     print(save_rules({"target": 50}, f"{folder}/house.toml").read_text())
    target = 50
    """
    if not isinstance(rules, pd.DataFrame | Mapping):
        raise BalanceError(
            f"save_rules takes a dict of rules or a frame from tune or mend, not a {type(rules).__name__}."
        )
    if not isinstance(rules, pd.DataFrame):
        return write_rules_file(rules, path)
    if {"rules", "mended"} <= set(rules.columns) and len(rules):
        return _save_mend(rules.iloc[0], path)
    saved = write_rules_file(best_rules(rules), path)
    best = rules.drop_duplicates("players")
    if missed := list(best.loc[~best["meets_target"], "players"]):
        sentence = f"The setting saved for {listing(missed)} players is only the nearest: it doesn't meet the target."
        warnings.warn(sentence, BalanceWarning, stacklevel=2)
    return saved
