"""Uses an installed copy from another folder: `installed.py library|app PROJECT GAME`."""

import subprocess
import sys
import urllib.request
from pathlib import Path

import balance
import sims

part, project, game = sys.argv[1:]
site = Path(balance.__file__).parents[1]
assert site.is_relative_to(sys.prefix) and Path(sims.__file__).is_relative_to(site), "This is not the installed copy."

if part == "library":
    listing = ["git", "ls-tree", "-r", "--name-only", "HEAD", "sims", "balance"]
    committed = subprocess.check_output(listing, cwd=project, text=True).splitlines()
    missing = [name for name in committed if Path(project, name).exists() and not (site / name).exists()]
    assert committed and not missing, f"These were not installed: {missing}"
    assert "campo4" in set(balance.list_games()["game"])
    assert balance.simulate(game, bots=["learned.bot", "random"], games=500)["win_1"].mean() > 0.9
    assert len(balance.load(balance.record(game, "saved", games=2000))) == 2000
    assert len(balance.simulate("my_game.py", games=100)) == 100
else:
    sys.path.append(str(Path(project, "tests", "notebook")))
    from servers import HOST, TOKEN, free_port, running

    port = free_port()
    with running(["-m", "balance", "app", game, "--port", str(port), "--no-browser"], port, Path.cwd()):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        page = opener.open(f"http://{HOST}:{port}/?token={TOKEN}", timeout=300).read().decode()
    assert "application/vnd.jupyter.widget-view+json" in page, page[-2000:]
