"""Upgrades a cluster from an earlier release, one node at a time, while games are played.

It fails if a client was told anything that disagrees with the stored logs, if the new format was used while an old node
was alive, or if an old node can join afterwards.
"""

import argparse
import asyncio
import signal
from itertools import pairwise

from scripts.common.cluster import Cluster, running_cluster
from scripts.common.paths import OXO
from scripts.common.server import Server
from scripts.trials.failover_games import CONCURRENT_GAMES, play_games, wait_until_all_move
from scripts.trials.history import History

# How long the games go on with each mix of nodes.
STAGE_SECONDS = 8


def stored_format(cluster: Cluster) -> tuple[int, int]:
    """The schema's version, and how many events have a refund of lag, which is new in format 2."""
    query = "SELECT version, (SELECT count(*) FROM events WHERE event LIKE '{\"refund_ms%') FROM oxo_schema"
    [[version, refunds]] = cluster.sql(query)
    return int(version), int(refunds)


async def replace(node: Server, binary: str) -> None:
    node.signal(signal.SIGTERM)
    assert await node.process.wait() == 0
    node.binary = binary
    await node.start()


async def main(old: str) -> None:
    history = History()
    ack_times_by_game: list[list[float]] = [[] for _ in range(CONCURRENT_GAMES)]
    async with running_cluster(3, old) as cluster, asyncio.TaskGroup() as group:
        games = [group.create_task(play_games(cluster, history, ack_times)) for ack_times in ack_times_by_game]
        first, second, third = cluster.nodes
        # The first node is rolled back once, so that old nodes take over rooms which a new one has written to.
        for node, binary in [(first, OXO), (second, OXO), (first, old), (first, OXO), (third, OXO)]:
            await wait_until_all_move(ack_times_by_game)
            await asyncio.sleep(STAGE_SECONDS)
            assert stored_format(cluster) == (1, 0), "the new format was used beside an old node"
            await replace(node, binary)
        await wait_until_all_move(ack_times_by_game)
        await asyncio.sleep(STAGE_SECONDS)
        version, refunds = stored_format(cluster)
        assert version == 2 and refunds > 0, f"the upgrade left version {version}, with {refunds} refunds"
        late = await asyncio.create_subprocess_exec(
            old, "serve", "--listen", "127.0.0.1:0", "--db", first.database, *first.flags
        )
        assert await asyncio.wait_for(late.wait(), 30) == 1, "an old node was not refused"
        for game in games:
            game.cancel()
        await asyncio.sleep(1)
        history.verify(cluster)
        assert await first.check()
    longest = max(b - a for ack_times in ack_times_by_game for a, b in pairwise(ack_times))
    print(f"{len(history.acknowledged)} acknowledged moves agree; no game stood still for more than {longest:.1f} s")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("old", help="the binary of the earlier release")
asyncio.run(main(parser.parse_args().old))
