"""Measures the parts of a cluster that more nodes do not spread out. It needs Linux.

These are the one queue for quick matches, the presence that every node keeps of every player, and the adoption of a
dead node's rooms.
"""

import argparse
import asyncio
import json
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

from scripts.common.client import Client
from scripts.common.cluster import Cluster, running_cluster
from scripts.common.cpu import cpu_microseconds

CLOCK = {"initial_ms": 3_600_000}
SEEKERS, SEEKS_EACH, UNMATCHED = 200, 20, 3000
ARRIVALS = 10_000
ROOMS, ROOMS_PER_PAIR = 20_000, 50


@contextmanager
def measured(cluster: Cluster, what: str, count: int) -> Iterator[None]:
    """Prints how long the block took, and the CPU time that each part of the cluster used for each of `count` things."""

    def read() -> dict[str, int]:
        nodes = {f"node {number}": [node.process.pid] for number, node in enumerate(cluster.nodes)}
        parts = nodes | {"PostgreSQL": cluster.postgres.processes(), "NATS": cluster.nats.processes()}
        return {name: cpu_microseconds(processes) for name, processes in parts.items()}

    before, began = read(), time.monotonic()
    yield
    seconds, costs = (
        time.monotonic() - began,
        (f"{name} {(now - before[name]) / count:.0f}" for name, now in read().items()),
    )
    print(f"{count} {what} in {seconds:.1f} s, {count / seconds:.0f} a second. µs for each: {', '.join(costs)}")


async def quick_matches(cluster: Cluster) -> None:
    """Node 0 owns the queue, and the seekers are on the others."""

    async def seek_repeatedly(client: Client, seeks: Iterator[int]) -> None:
        for _ in seeks:
            await client.socket.send(json.dumps({"type": "seek", "clock": CLOCK}))
            while (message := json.loads(await client.socket.recv()))["type"] != "matched":
                assert message["type"] != "error", message

    async def measure(what: str) -> None:
        clients = [await Client.open(cluster.nodes[1 + number % 2]) for number in range(SEEKERS)]
        seeks = iter(range(SEEKERS * SEEKS_EACH))
        with measured(cluster, what, SEEKERS * SEEKS_EACH):
            await asyncio.gather(*(seek_repeatedly(client, seeks) for client in clients))

    await (await Client.open(cluster.nodes[0])).request_ok("unseek")
    await measure("seeks")
    waiting = [await Client.open(cluster.nodes[1]) for _ in range(UNMATCHED)]
    with measured(cluster, "seeks that match no other", UNMATCHED):
        for number, client in enumerate(waiting):
            await client.request_ok("seek", clock={"initial_ms": 600_000 + number * 1000})
    await measure("seeks beside those")


async def presence(cluster: Cluster) -> None:
    """Players come and go on node 0, so what the other nodes spend is for presence."""
    players = [await Client.open(cluster.nodes[0]) for _ in range(20)]
    for player in players:
        player.abort()

    async def come_and_go(token: str) -> None:
        for _ in range(ARRIVALS // len(players)):
            await (await Client.open(cluster.nodes[0], token)).socket.close()

    with measured(cluster, "arrivals and departures", ARRIVALS):
        await asyncio.gather(*(come_and_go(player.token) for player in players))


async def adoption(cluster: Cluster) -> None:
    """Node 0 runs games with clocks, and stops. A room counts as adopted once its clock waits for its players."""

    async def start_games(pairs: Iterator[int]) -> None:
        for _ in pairs:
            creator, guest = [await Client.open(cluster.nodes[0]) for _ in range(2)]
            for _ in range(ROOMS_PER_PAIR):
                await guest.request_ok("join", room=(await creator.request_ok("create", clock=CLOCK))["room"])
            creator.abort()
            guest.abort()

    pairs = iter(range(ROOMS // ROOMS_PER_PAIR))
    await asyncio.gather(*(start_games(pairs) for _ in range(8)))
    assert cluster.sql("SELECT count(*) FROM rooms WHERE ticking AND hold IS NULL") == [[str(ROOMS)]]
    cluster.sql("VACUUM ANALYZE")
    stopping = cluster.nodes.pop(0)
    with measured(cluster, "rooms adopted", ROOMS):
        stopping.signal(signal.SIGTERM)
        while await asyncio.to_thread(cluster.sql, "SELECT 1 FROM rooms WHERE hold IS NULL LIMIT 1"):
            await asyncio.sleep(0.5)


PARTS = {"queue": quick_matches, "presence": presence, "adoption": adoption}


async def main(names: list[str]) -> None:
    for name in names:
        async with running_cluster(3) as cluster:
            await PARTS[name](cluster)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("part", nargs="?", choices=PARTS, help="which one to measure (default: all)")
part = parser.parse_args().part
asyncio.run(main([part] if part else list(PARTS)))
