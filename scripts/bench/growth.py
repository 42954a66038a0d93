"""Measures how a move's CPU cost grows with the number of rooms and spectators, the board, clocks and the database."""

import argparse
from functools import partial

from scripts.bench.runner import bench, interleave, median

# With K equal to the size, a random game lasts until the board is full, so almost none ends during a run.
ENDLESS_GAMES = "--size 20 --k 20 --duration 4"


def compare(label: str, figures: list[str], small: list[str], large: list[str]) -> None:
    """Runs `oxo bench` with the `small` flags and the `large` ones, and prints the server's figures for both."""
    reports = interleave(partial(bench, *small), partial(bench, *large))
    for figure in figures:
        before, after = (median(runs, "server", figure) for runs in reports)
        print(f"{label}: {figure} {before:.1f} and {after:.1f}, {after / before:.2f}×", flush=True)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("databases", nargs="*", help="a small and a large database to compare; games are added to both")
databases = parser.parse_args().databases
if len(databases) not in (0, 2):
    parser.error("give two databases, or none")

cpu_per_move = ["cpu_us_per_move"]
compare("900 and 9,000 rooms", cpu_per_move, [f"{ENDLESS_GAMES} --rooms 900"], [f"{ENDLESS_GAMES} --rooms 9000"])
compare(
    "100 and 1,000 spectators",
    ["cpu_us_per_delivery"],
    [f"{ENDLESS_GAMES} --rooms 1 --spectators 100"],
    [f"{ENDLESS_GAMES} --rooms 1 --spectators 1000"],
)
compare("3×3 and 20×20", cpu_per_move, ["--duration 4 --rooms 900 --size 3"], ["--duration 4 --rooms 900 --size 20"])
compare(
    "without and with clocks", cpu_per_move, [f"{ENDLESS_GAMES} --rooms 900"], [f"{ENDLESS_GAMES} --rooms 900 --clock"]
)
if databases:
    small, large = (["--duration 4 --rooms 900 --db", path] for path in databases)
    compare("the two databases", [*cpu_per_move, "start_up_ms"], small, large)
