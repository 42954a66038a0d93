"""Times `oxo tournament --bots` on a round robin of 30 instant Python bots on 6×6, which is 870 games."""

import argparse
import csv
import subprocess
import tempfile
import time
from pathlib import Path

from scripts.common.paths import OXO

BOTS = 30
BOT = 'import random\n\n\ndef choose(state):\n    return random.choice(state["legal"])\n'

parser = argparse.ArgumentParser(description=__doc__, epilog="Further flags are passed on, such as --no-sandbox.")
_, flags = parser.parse_known_args()

with tempfile.TemporaryDirectory() as folder:
    bots, out = Path(folder, "bots"), Path(folder, "out")
    bots.mkdir()
    for number in range(BOTS):
        (bots / f"bot{number}.py").write_text(BOT)
    command = [OXO, "tournament", "--bots", str(bots), "--out", str(out), "--size", "6", "--k", "4"]
    began = time.monotonic()
    subprocess.run([*command, "--listen", "127.0.0.1:0", *flags], check=True, stdout=subprocess.DEVNULL)
    seconds = time.monotonic() - began
    with (out / "games.csv").open(encoding="utf-8-sig", newline="") as file:
        reasons = [game["reason"] for game in csv.DictReader(file)]
forfeits = sum(reason not in ("line", "full") for reason in reasons)
print(f"{len(reasons)} games in {seconds:.1f} s, with {forfeits} forfeits")
