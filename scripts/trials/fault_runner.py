"""Plays games on a cluster through a series of faults, and then compares what the clients got with the stored logs."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from itertools import pairwise

from scripts.common.cluster import Cluster
from scripts.trials.failover_games import CONCURRENT_GAMES, play_games, wait_until_all_move
from scripts.trials.history import History

# This is longer than a node's lease, so the other nodes declare a node that is out for this long dead.
OUTAGE_SECONDS = 7


async def run_faults(cluster: Cluster, faults: Iterable[tuple[str, Callable[[], Awaitable[None]]]]) -> None:
    """Each fault has a name, under which the longest time that a game stalled is printed."""
    history, pauses = History(), defaultdict(list)
    ack_times_by_game: list[list[float]] = [[] for _ in range(CONCURRENT_GAMES)]
    async with asyncio.TaskGroup() as group:
        games = [group.create_task(play_games(cluster, history, ack_times)) for ack_times in ack_times_by_game]
        await asyncio.sleep(3)
        for name, fault in faults:
            starts = [len(ack_times) - 1 for ack_times in ack_times_by_game]
            await fault()
            await wait_until_all_move(ack_times_by_game)
            since = (ack_times[start:] for ack_times, start in zip(ack_times_by_game, starts, strict=True))
            pauses[name].append(max(b - a for ack_times in since for a, b in pairwise(ack_times)))
            # For a while after a NATS outage no node declares another dead, so the next fault waits for that to pass.
            await asyncio.sleep(5 if "NATS" in name else 0)
        for game in games:
            game.cancel()
    await asyncio.sleep(1)
    history.verify(cluster)
    assert await cluster.nodes[0].check()
    frames = sum(map(len, history.sockets))
    print(f"{len(history.acknowledged)} acknowledged moves and {frames} frames on {len(history.sockets)} sockets agree")
    for name, longest in pauses.items():
        print(f"{name}: no game stood still for more than {max(longest):.1f} s")
