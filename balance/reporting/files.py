"""A report's files, and the index of several."""

import json
import os
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from balance.charts.studies import drawn
from balance.reporting.first_page import FirstPage, words_in
from balance.reporting.rendering import INDEX_MARK, as_html, as_markdown, chart_image, index_html
from balance.runs.replay import Replay
from balance.runs.storage.files import replace_file, write_whole
from balance.studies.sections import Section
from sims.errors import BalanceError

MOST_WORDS = 2500  # between the first page and the appendix
_INDEX_LINKS = {".html": '<a href="./index.html">All reports</a>', ".md": "[All reports](index.html)"}


def checked_folder(out: str | os.PathLike[str], name: str) -> Path:
    """To be called before the games are played, so that none are played in vain."""
    if not isinstance(name, str) or not re.fullmatch(r'[^/\\:*?"<>|\x00-\x1f]{1,200}', name) or not name.strip(". "):
        raise BalanceError(f"name can't be {name!r}: it is a plain file name, and out= gives the folder.")
    try:
        folder = Path(out).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, TypeError) as error:
        reason = getattr(error, "strerror", "it is no path")
        raise BalanceError(f"A report can't be written in {out}: {reason}.") from None
    return folder


def _write_together(folder: Path, files: Mapping[str, bytes]) -> None:
    """All are on the disk before any replaces its forerunner."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=".draft") as drafts:
        for name, draft in [(name, write_whole(Path(drafts, name), content)) for name, content in files.items()]:
            try:
                (folder / name).parent.mkdir(exist_ok=True)
                replace_file(draft, folder / name)
            except OSError as error:
                raise BalanceError(f"{folder / name} can't be written: {error.strerror}.") from None


def _words(part: object) -> int:
    if isinstance(part, Mapping | list):
        return sum(map(_words, part.values() if isinstance(part, Mapping) else part))
    return words_in(str(part))


def publish(
    folder: Path,
    name: str,
    page: FirstPage,
    sections: Sequence[Section],
    data: Mapping[str, Any],
    replays: Iterable[Replay] = (),
) -> Path:
    """Write the HTML, the Markdown with its charts, and the JSON. `data` holds the JSON's other keys.

    If `sections` have findings, they are written out under `data["sections"]`; and so are `replays`, under theirs.
    """
    first, images, parts = page.as_data(), dict[str, bytes](), []
    room = (
        MOST_WORDS - 100 - _words([data.get(key, "") for key in ("verdict", "grid", "key", "playtest", "differences")])
    )

    def saved(chart: Any) -> dict[str, str]:
        figure, file = drawn(chart), f"{name}_charts/{len(images) + 1:02}.png"
        images[file] = chart_image(figure)
        return {"alt": str(figure.get_label()), "file": file}

    first["chart"] = page.chart and saved(page.chart)
    for section, findings in zip(sections, data.get("sections", [[]] * len(sections)), strict=True):
        charts, tables = list(map(saved, section.charts)), list(map(asdict, section.tables))
        room -= _words([section.title, section.notes, charts, [[f["text"], f["guesses"]["text"]] for f in findings]])
        own = {"findings": findings, "charts": charts, "tables": tables, "notes": section.notes, "folded": room < 0}
        parts.append({"id": section.id, "title": section.title, **own})
    whole = {**data, "first_page": first, "sections": parts}
    texts = {
        f"{name}.json": json.dumps(whole, indent=1, ensure_ascii=False, allow_nan=False) + "\n",
        f"{name}.md": as_markdown(whole),
        f"{name}.html": as_html(whole, images, replays),
    }
    _write_together(folder, images | {file: text.encode() for file, text in texts.items()})
    for old in (folder / f"{name}_charts").glob("[0-9][0-9].png"):
        if old.relative_to(folder).as_posix() not in images:
            old.unlink()
    return folder / f"{name}.html"


def write_index(pages: Iterable[Path]) -> Path:
    """One page that links to the given reports, which share a folder. Each then links back to it."""
    reports = {page: json.loads(page.with_suffix(".json").read_text("utf-8")) for page in pages}
    copies = {page.name: page.read_text("utf-8") for page in reports if page.exists()}
    text = index_html({page.name: data for page, data in reports.items()}, copies)
    index = write_whole(next(iter(reports)).with_name("index.html"), text.encode())
    for file in (page.with_suffix(ending) for page in reports for ending in _INDEX_LINKS):
        if file.exists():
            write_whole(file, file.read_text("utf-8").replace(INDEX_MARK, _INDEX_LINKS[file.suffix], 1).encode())
    return index
