"""What goes wrong on Windows, imitated on any system."""

import io
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance.cli import main
from balance.runs.remote import tasks
from balance.runs.storage import files
from balance.text.shell import command_line
from sims.engine.compiler import reach


@pytest.mark.parametrize(("form", "start"), [("csv", b"\xef\xbb\xbfplayers"), ("table", b"players")])
def test_redirected_output_keeps_every_letter(tmp_path, monkeypatch, form, start):
    (tmp_path / "log.csv").write_text("P1,P2,Role 1,Role 2\n4,9,Дракон,騎士\n", encoding="utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe := io.BytesIO(), "cp1252", newline="\r\n"))
    assert main(["role-advantage", str(tmp_path / "log.csv"), "--format", form]) == 0
    assert pipe.getvalue().startswith(start)
    assert "Дракон" in pipe.getvalue().decode()
    assert b"\r\r" not in pipe.getvalue()


def test_redirected_input_keeps_every_letter(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Дракон\n".encode()), "cp1252"))
    assert main(["list-games"]) == 0
    assert input() == "Дракон"


def test_a_saved_csv_has_the_mark_that_excel_needs_only_if_it_needs_it():
    assert files.for_excel("a,é\n") == "a,é\n".encode("utf-8-sig")
    assert files.for_excel("a,b\n") == b"a,b\n"


def test_a_recording_goes_on_beside_what_a_file_manager_leaves(tmp_path):
    for name in ("desktop.ini", "Thumbs.db", ".DS_Store", "ehthumbs_vista.db", "run.json\uf03aZone.Identifier"):
        (tmp_path / name).write_text("")
    for name in ("__MACOSX", "$RECYCLE.BIN", "@eaDir"):
        (tmp_path / name).mkdir()
    for games in (100, 200):
        balance.record("pig", tmp_path, games=games)
    pd.testing.assert_frame_equal(balance.load(tmp_path), balance.simulate("pig", games=200))
    assert (tmp_path / "desktop.ini").exists()


@pytest.mark.parametrize(("refusals", "content"), [(3, "new"), (1000, "old")])
def test_a_file_that_is_open_is_tried_again_and_never_lost(tmp_path, monkeypatch, refusals, content):
    left, replace = iter(range(refusals)), Path.replace

    def busy(draft, path):
        if next(left, None) is not None:
            raise PermissionError(13, "Access is denied")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", busy)
    monkeypatch.setattr(files.time, "sleep", lambda seconds: None)
    (path := tmp_path / "rules.toml").write_text("old")
    if content == "old":
        with pytest.raises(balance.BalanceError, match="open in another program"):
            files.write_whole(path, b"new")
    else:
        files.write_whole(path, b"new")
    assert [each.read_text() for each in tmp_path.iterdir()] == [content]


WORDS = ["my game.py", "bombs={2=0,3=9}", 'score=["A & B","C"]', "King's", "", "é", "ends\\"]


def test_a_printed_command_has_double_quotes_and_keeps_its_words(monkeypatch):
    assert command_line(WORDS[:2]) == '"my game.py" "bombs={2=0,3=9}"'
    assert shlex.split(command_line(WORDS)) == WORDS
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(WORDS[2:]) == '"score=[""A & B"",""C""]" "King\'s" "" é "ends\\\\"'


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
def test_a_name_in_a_printed_command_stays_text():
    words = [*WORDS, "$HOME", "`echo no`"]
    said = subprocess.run(["sh", "-c", command_line(["printf", "%s\\n", *words])], capture_output=True, check=True)
    assert said.stdout.decode().splitlines() == words


def test_a_clone_with_other_line_ends_is_the_same_build(monkeypatch):
    before, read = (tasks.version.__wrapped__(), reach._engine_digest.__wrapped__()), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read(path).replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert (tasks.version.__wrapped__(), reach._engine_digest.__wrapped__()) == before
