"""Runs `oxo bench` several times, and takes medians of its JSON reports."""

import json
import os
import statistics
import subprocess
from collections.abc import Callable
from typing import Any

from scripts.common.paths import OXO

# How many times each measurement is repeated.
ROUNDS = int(os.environ.get("ROUNDS", "3"))

Report = dict[str, Any]


def bench(flags: str, *more: str) -> Report:
    """Runs `oxo bench` on a new server that is pinned to one core. `flags` is split at spaces, and `more` is not."""
    command = [OXO, "bench", "--json", "--pin", *flags.split(), *more]
    report: Report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return report


def interleave(*runs: Callable[[], Report]) -> list[list[Report]]:
    """Repeats each run ROUNDS times, and returns a list of reports for each.

    The runs alternate, so that noise on the machine affects them all equally.
    """
    rounds = [[run() for run in runs] for _ in range(ROUNDS)]
    return [list(reports) for reports in zip(*rounds, strict=True)]


def median(reports: list[Report], group: str, figure: str) -> float:
    return statistics.median(float(report[group][figure]) for report in reports)
