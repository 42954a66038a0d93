"""Cuts a node's links in one direction while games are played, and then fails PostgreSQL over to a synchronous standby.

It fails if anything that a client received disagrees with the logs that the standby has.
"""

import argparse
import asyncio
from functools import partial
from itertools import product

from scripts.common.cluster import Cluster, running_cluster
from scripts.trials.fault_runner import OUTAGE_SECONDS, run_faults

SERVICES = ["PostgreSQL", "NATS"]


async def cut(cluster: Cluster, service: str, way: str) -> None:
    """Cuts off the node that has the most rooms."""
    rooms = [node.metrics()["oxo_rooms"] for node in cluster.nodes]
    link = cluster.links[rooms.index(max(rooms))][SERVICES.index(service)]
    direction = link.to_service if way == "to" else link.to_node
    direction.clear()
    await asyncio.sleep(OUTAGE_SECONDS)
    direction.set()


async def fail_over(cluster: Cluster) -> None:
    assert cluster.standby and cluster.sql("SELECT sync_state FROM pg_stat_replication") == [["sync"]]
    await cluster.postgres.kill()
    cluster.postgres = cluster.standby
    await asyncio.to_thread(cluster.sql, "SELECT pg_promote()")


async def main(rounds: int) -> None:
    async with running_cluster(3, partitionable=True) as cluster:
        cuts = [
            (f"cut {way} {service}", partial(cut, cluster, service, way))
            for _, service, way in product(range(rounds), SERVICES, ["to", "from"])
        ]
        await run_faults(cluster, [*cuts, ("fail over", partial(fail_over, cluster))])


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("rounds", nargs="?", type=int, default=3, help="repeats of each cut (default: %(default)s)")
asyncio.run(main(parser.parse_args().rounds))
