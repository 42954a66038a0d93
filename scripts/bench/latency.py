"""Finds the peak rate of moves, measures latency at fractions of it, and plots the result in docs/latency.svg."""

import argparse
import statistics
from functools import partial

from matplotlib import rc_context
from matplotlib.figure import Figure

from scripts.bench.runner import bench, interleave, median
from scripts.common.paths import ROOT

GAMES = "--rooms 1000 --duration 4"
SHARES_OF_PEAK = [0.02, 0.1, 0.25, 0.5, 0.75, 0.9]
LINES = {"p999": ("p99.9", ":"), "p99": ("p99", "--"), "p50": ("median", "-")}

argparse.ArgumentParser(description=__doc__).parse_args()

(unthrottled,) = interleave(partial(bench, GAMES))
peak = statistics.median(float(report["moves_per_second"]) for report in unthrottled)
rates = [round(peak * share) for share in SHARES_OF_PEAK]
runs = interleave(*(partial(bench, f"{GAMES} --rate {rate}") for rate in rates))
print(f"peak: {peak:.0f} moves a second")

figure = Figure(figsize=(7, 3.6), layout="constrained")
axes = figure.subplots()
for percentile, (label, style) in LINES.items():
    times = [median(reports, "latency_ms", percentile) for reports in runs]
    axes.plot(rates, times, style, marker="o", label=label)
    print(f"{label}:", ", ".join(f"{time:.2f} ms at {rate}" for time, rate in zip(times, rates, strict=True)))
axes.axvline(peak, color="grey", linewidth=1)
axes.annotate("peak ", (peak, 0.03), xycoords=("data", "axes fraction"), ha="right", color="grey")
axes.set(xlabel="Moves a second", ylabel="From due to the opponent, ms", yscale="log", xlim=(0, None))
axes.yaxis.set_major_formatter("{x:g}")
axes.grid(alpha=0.3)
axes.legend()
with rc_context({"svg.fonttype": "none", "svg.hashsalt": "oxo"}):
    figure.savefig(ROOT / "docs/latency.svg", metadata={"Date": None, "Creator": None})
