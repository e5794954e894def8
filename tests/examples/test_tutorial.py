"""The tutorial's code runs as it stands, and prints what the page says."""

import re
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "tutorial.md"


@pytest.mark.slow
def test_the_tutorial_goes_from_an_empty_file_to_a_tuned_rule_and_a_report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    session = {}
    for language, block in re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL):
        if language == "text":
            assert capsys.readouterr().out.split() == block.split()
        elif block.startswith("# orchard.py"):
            with Path("orchard.py").open("a") as file:
                file.write(f"{block}\n\n")
        else:
            capsys.readouterr()
            exec(block, session)
    assert session["tuned"]["meets_target"].iloc[0]
    assert session["report"].resolve() == tmp_path.resolve() / "reports" / "orchard.html"
    assert "The second player starts with" in session["report"].read_text(encoding="utf-8")
