"""What one quick report finds. After a change that is meant to alter it, `make findings` records it again."""

import json
import tempfile
from pathlib import Path

import balance

RECORDED = Path(__file__).with_name("catrina_findings.json")
FIGURES = ("estimate", "low", "high")


def _findings(part):
    if isinstance(part, dict) and "topic" in part:
        yield {name: part.get(name) for name in ("topic", "text", "players", "bots", "games", *FIGURES)}
    elif isinstance(part, dict | list):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from _findings(inner)


def found():
    with tempfile.TemporaryDirectory() as folder:
        balance.report("catrina", effort="quick", out=folder, progress=False)
        report = json.loads(Path(folder, "catrina.json").read_text("utf-8"))
    verdict = {name: report["verdict"][name] for name in ("status", "text")}
    return [verdict, {"advice": report["advice"]}, *_findings([report["changes"], report["sections"]])]


if __name__ == "__main__":
    RECORDED.write_text(json.dumps(found(), indent=1, ensure_ascii=False) + "\n", "utf-8")
