"""Measures the CPU time, commits and messages that a move costs in a cluster of 1, 2 and 3 nodes. It needs Linux."""

import argparse
import asyncio
import statistics
from collections import Counter

from scripts.bench.runner import ROUNDS
from scripts.common.cluster import Cluster, running_cluster
from scripts.common.cpu import cpu_microseconds
from scripts.common.paths import OXO

# `oxo bench` puts a room's two players on different nodes. Each game is played to its end and followed by a rematch.
LOAD = ["--rooms", "300", "--clock", "--size", "10", "--duration", "9"]
MEASURED_SECONDS = 7
COUNTERS = {
    "oxo_moves_total": "moves",
    "oxo_commit_duration_seconds_count": "commits",
    "oxo_cluster_sent_total": "messages",
    "oxo_cluster_packets_total": "packets",
}


def read_counters(cluster: Cluster) -> Counter[str]:
    """Sums the nodes' counters, and adds the CPU time of each part of the cluster."""
    totals = Counter[str]()
    for node in cluster.nodes:
        for name, value in node.metrics().items():
            totals.update({label: int(value) for prefix, label in COUNTERS.items() if name.startswith(prefix)})
    totals["nodes' µs"] = cpu_microseconds([node.process.pid for node in cluster.nodes])
    totals["PostgreSQL's µs"] = cpu_microseconds(cluster.postgres.processes())
    totals["NATS's µs"] = cpu_microseconds(cluster.nats.processes())
    return totals


async def measure_per_move(nodes: int, rate: int) -> dict[str, float]:
    """Loads a new cluster, and returns how much each counter grew for each move, after a second of warm-up."""
    async with running_cluster(nodes) as cluster:
        flags = [*LOAD, f"--rate={rate}", *(f"--server={node.address}" for node in cluster.nodes)]
        bench = await asyncio.create_subprocess_exec(OXO, "bench", *flags, stdout=asyncio.subprocess.DEVNULL)
        async with asyncio.timeout(60):
            while not read_counters(cluster)["moves"]:
                await asyncio.sleep(0.2)
        await asyncio.sleep(1)
        before = read_counters(cluster)
        await asyncio.sleep(MEASURED_SECONDS)
        after = read_counters(cluster)
        assert await bench.wait() == 0
    moves = after.pop("moves") - before["moves"]
    return {"moves a second": moves / MEASURED_SECONDS} | {name: (after[name] - before[name]) / moves for name in after}


async def main(rate: int) -> None:
    rounds = [[await measure_per_move(nodes, rate) for nodes in (1, 2, 3)] for _ in range(ROUNDS)]
    for nodes, runs in enumerate(zip(*rounds, strict=True), 1):
        medians = (f"{name} {statistics.median(run[name] for run in runs):.2f}" for name in runs[0])
        print(f"{nodes} nodes, for each move:", ", ".join(medians))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("rate", nargs="?", type=int, default=3000, help="moves a second (default: %(default)s)")
asyncio.run(main(parser.parse_args().rate))
