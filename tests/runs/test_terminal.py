"""What a person at a terminal sees: a progress bar, and an end to the work on Ctrl-C."""

import os
import re
import select
import signal
import struct
import subprocess
import sys
import warnings
from argparse import Namespace

import pytest

from balance.cli import entry
from balance.runs import progress

pty, fcntl, termios = (pytest.importorskip(name) for name in ("pty", "fcntl", "termios"))
PATIENCE = 120  # seconds, which only a hang uses up
# With no delay, a bar that is going to show does so however quick the machine is.
START = "import balance, balance.runs.progress as progress; progress.DELAY = 0\n"
# One game of this takes minutes, so only a stop from inside the search ends it in time.
ENDLESS = """
import threading
from balance.runs import chunks
balance.simulate("connect_four", games=1)
play = chunks.play_compiled
chunks.play_compiled = lambda *args: (threading.Timer(0.2, print, ["playing"], {"flush": True}).start(), play(*args))[1]
balance.estimate("connect_four", bots="mcts:10000000", games=1000)
"""


def test_piped_output_has_no_progress_bar():
    code = START + "balance.estimate('pig', games=5000)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=PATIENCE, check=True)
    assert done.stdout == done.stderr == b""


def read_until(screen, text):
    shown = b""
    while text not in shown:
        assert select.select([screen], [], [], PATIENCE)[0], shown
        shown += os.read(screen, 4096)
    return shown


def test_the_bar_shows_though_the_output_goes_to_a_file(tmp_path):
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    try:
        with (tmp_path / "out").open("w") as file:
            code = START + "balance.estimate('pig', games=5000)"
            subprocess.run([sys.executable, "-c", code], stdout=file, stderr=terminal, timeout=PATIENCE, check=True)
        read_until(screen, b" games/s")
    finally:
        os.close(screen)
        os.close(terminal)
    assert not (tmp_path / "out").read_text()


def test_a_note_does_not_land_on_a_bar(monkeypatch, capsys):
    def warned_midway(args):
        with progress.progress_bar(True, desc="Working"):
            warnings.warn("Mind this.", stacklevel=1)

    monkeypatch.setattr(entry, "parse", lambda parser, words: Namespace(job=warned_midway))
    assert entry.main([]) == 0
    assert re.search(r"Working.*\r +\rNote: Mind this.\n", capsys.readouterr().err)


def test_a_terminal_shows_a_progress_bar_and_ctrl_c_stops_a_slow_search():
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    # A test run in the background inherits an ignored SIGINT, which a terminal's program never has.
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n" + START + ENDLESS
    with subprocess.Popen([sys.executable, "-c", code], stdout=terminal, stderr=terminal) as process:
        try:
            assert b" games/s" in read_until(screen, b"playing")
            process.send_signal(signal.SIGINT)
            read_until(screen, b"KeyboardInterrupt")
            assert process.wait(PATIENCE) == -signal.SIGINT
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)
