"""Restarts, kills and freezes a cluster's nodes, PostgreSQL and NATS while games are played.

It fails if anything that a client received disagrees with the stored logs. For each fault it prints the longest time
that a game stalled.
"""

import argparse
import asyncio
import random
import signal
from collections import defaultdict
from itertools import pairwise, product

from scripts.common.cluster import Service, running_cluster
from scripts.common.server import Server
from scripts.trials.failover_games import CONCURRENT_GAMES, play_games, wait_until_all_move
from scripts.trials.history import History

# This is longer than a node's lease, so the other nodes declare a killed or frozen node dead.
OUTAGE_SECONDS = 7


async def kill(target: Server | Service) -> None:
    await target.kill()
    await asyncio.sleep(OUTAGE_SECONDS)
    await target.start()


async def freeze(target: Server | Service) -> None:
    target.signal(signal.SIGSTOP)
    try:
        await asyncio.sleep(OUTAGE_SECONDS)
    finally:
        target.signal(signal.SIGCONT)


async def restart(target: Server | Service) -> None:
    if isinstance(target, Server):
        target.signal(signal.SIGTERM)
        assert await target.process.wait() == 0
    else:
        await target.kill()
    await target.start()


async def main(rounds: int) -> None:
    history, pauses = History(), defaultdict(list)
    ack_times_by_game: list[list[float]] = [[] for _ in range(CONCURRENT_GAMES)]
    async with running_cluster(3) as cluster, asyncio.TaskGroup() as group:
        games = [group.create_task(play_games(cluster, history, ack_times)) for ack_times in ack_times_by_game]
        await asyncio.sleep(3)
        for _, fault, name in product(range(rounds), [restart, kill, freeze], ["a node", "PostgreSQL", "NATS"]):
            services: dict[str, Server | Service] = {"PostgreSQL": cluster.postgres, "NATS": cluster.nats}
            starts = [len(ack_times) - 1 for ack_times in ack_times_by_game]
            await fault(services.get(name) or random.choice(cluster.nodes))
            await wait_until_all_move(ack_times_by_game)
            gaps = (
                b - a
                for ack_times, start in zip(ack_times_by_game, starts, strict=True)
                for a, b in pairwise(ack_times[start:])
            )
            pauses[f"{fault.__name__} {name}"].append(max(gaps))
            # For a while after a NATS outage no node declares another dead, so the next fault waits for that to pass.
            await asyncio.sleep(5 if name == "NATS" and fault != restart else 0)
        for game in games:
            game.cancel()
        await asyncio.sleep(1)
        history.verify(cluster)
        assert await cluster.nodes[0].check()
    frames = sum(map(len, history.sockets))
    print(f"{len(history.acknowledged)} acknowledged moves and {frames} frames on {len(history.sockets)} sockets agree")
    for what, longest in pauses.items():
        print(f"{what}: no game stood still for more than {max(longest):.1f} s")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("rounds", nargs="?", type=int, default=3, help="repeats of each fault (default: %(default)s)")
asyncio.run(main(parser.parse_args().rounds))
