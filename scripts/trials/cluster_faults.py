"""Restarts, kills and freezes a cluster's nodes, PostgreSQL and NATS while games are played.

It fails if anything that a client received disagrees with the stored logs. For each fault it prints the longest time
that a game stalled.
"""

import argparse
import asyncio
import random
import signal
from functools import partial
from itertools import product

from scripts.common.cluster import Service, running_cluster
from scripts.common.server import Server
from scripts.trials.fault_runner import OUTAGE_SECONDS, run_faults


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
    async with running_cluster(3) as cluster:
        services: dict[str, Server | Service] = {"PostgreSQL": cluster.postgres, "NATS": cluster.nats}
        faults = [
            (f"{fault.__name__} {name}", partial(fault, services.get(name) or random.choice(cluster.nodes)))
            for _, fault, name in product(range(rounds), [restart, kill, freeze], ["a node", *services])
        ]
        await run_faults(cluster, faults)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("rounds", nargs="?", type=int, default=3, help="repeats of each fault (default: %(default)s)")
asyncio.run(main(parser.parse_args().rounds))
