"""Cuts a node's links in one direction while games are played, and then fails PostgreSQL over to a synchronous standby.

It fails if anything that a client received disagrees with the logs that the standby has.
"""

import argparse
import asyncio
from functools import partial

from scripts.common.cluster import Cluster, running_cluster
from scripts.trials.fault_runner import OUTAGE_SECONDS, run_faults


async def cut(direction: asyncio.Event) -> None:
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
            (f"cut {name} {service}", partial(cut, direction))
            for number in range(rounds)
            for service, link in zip(["PostgreSQL", "NATS"], cluster.links[number % 3], strict=True)
            for name, direction in [("to", link.to_service), ("from", link.to_node)]
        ]
        await run_faults(cluster, [*cuts, ("fail over", partial(fail_over, cluster))])


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("rounds", nargs="?", type=int, default=3, help="repeats of each cut (default: %(default)s)")
asyncio.run(main(parser.parse_args().rounds))
