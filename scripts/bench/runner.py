"""Runs `oxo bench`, and takes medians."""

import json
import os
import statistics
import subprocess
from collections.abc import Callable
from typing import Any

from scripts.common.paths import OXO

ROUNDS = int(os.environ.get("ROUNDS", "3"))

Report = dict[str, Any]


def bench(flags: str, *more: str) -> Report:
    """On a server of its own, which has one core."""
    command = [OXO, "bench", "--json", "--pin", *flags.split(), *more]
    report: Report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return report


def interleave(*runs: Callable[[], Report]) -> list[list[Report]]:
    """Each run's reports. They take turns, so that the machine's noise falls on all."""
    rounds = [[run() for run in runs] for _ in range(ROUNDS)]
    return [list(reports) for reports in zip(*rounds, strict=True)]


def median(reports: list[Report], group: str, figure: str) -> float:
    return statistics.median(float(report[group][figure]) for report in reports)
