"""What a move costs as things grow: `python -m scripts.bench.growth [SMALL.db LARGE.db]`. It adds games to the databases."""

import sys
from functools import partial

from scripts.bench.runner import bench, interleave, median

# With K = N a random game lasts until the board is full, so next to none ends within a run.
ENDLESS_GAMES = "--size 20 --k 20 --duration 4"


def compare(what: str, figures: list[str], small: list[str], large: list[str]) -> None:
    reports = interleave(partial(bench, *small), partial(bench, *large))
    for figure in figures:
        before, after = (median(runs, "server", figure) for runs in reports)
        print(f"{what}: {figure} {before:.1f} and {after:.1f}, {after / before:.2f}×", flush=True)


move = ["cpu_us_per_move"]
compare("900 and 9,000 rooms", move, [f"{ENDLESS_GAMES} --rooms 900"], [f"{ENDLESS_GAMES} --rooms 9000"])
compare(
    "100 and 1,000 spectators",
    ["cpu_us_per_delivery"],
    [f"{ENDLESS_GAMES} --rooms 1 --spectators 100"],
    [f"{ENDLESS_GAMES} --rooms 1 --spectators 1000"],
)
compare("3×3 and 20×20", move, ["--duration 4 --rooms 900 --size 3"], ["--duration 4 --rooms 900 --size 20"])
compare("without and with clocks", move, [f"{ENDLESS_GAMES} --rooms 900"], [f"{ENDLESS_GAMES} --rooms 900 --clock"])
if len(sys.argv) > 1:
    small, large = (["--duration 4 --rooms 900 --db", path] for path in sys.argv[1:])
    compare("the two databases", [*move, "start_up_ms"], small, large)
