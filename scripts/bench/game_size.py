"""Measures how much a finished game adds to the database, on SQLite and on PostgreSQL. It needs Linux."""

import argparse
import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing

from scripts.common.client import Client
from scripts.common.cluster import running_cluster
from scripts.common.server import Server, running_server

GAMES_PER_PAIR, PAIRS_AT_ONCE = 20, 20
# The first 30 cells of three rows of a board of 15×15, in an order in which nobody gets five in a row.
CELLS = [(row, col) for row in (3, 7, 11) for col in range(2, 12)]


async def play(server: Server, games: int, moves: int) -> None:
    """Plays rated games with clocks, each in a new room, that end in a resignation. Half of them are listed."""

    async def play_pairs(pairs: Iterator[int]) -> None:
        for _ in pairs:
            players = [await Client.open(server) for _ in range(2)]
            for game in range(GAMES_PER_PAIR):
                settings = {
                    "size": 15,
                    "k": 5,
                    "rated": True,
                    "listed": game % 2 == 0,
                    "clock": {"initial_ms": 600_000},
                }
                room = (await players[0].request_ok("create", **settings))["room"]
                seq = (await players[1].request_ok("join", room=room))["seq"]
                for turn, (row, col) in enumerate(CELLS[:moves]):
                    seq = (await players[turn % 2].request_ok("move", room=room, seq=seq, row=row, col=col))["seq"]
                await players[game % 2].request_ok("resign", room=room, seq=seq)
            for player in players:
                player.abort()

    pairs = iter(range(games // GAMES_PER_PAIR))
    await asyncio.gather(*(play_pairs(pairs) for _ in range(PAIRS_AT_ONCE)))


async def bytes_per_game(server: Server, size: Callable[[], int], games: int, moves: int) -> int:
    """The first half of the games is not counted, as it also makes the space that later games reuse while they run."""
    await play(server, games // 2, moves)
    before = size()
    await play(server, games // 2, moves)
    return (size() - before) // (games // 2)


async def on_sqlite(games: int, moves: int) -> int:
    def size() -> int:
        with closing(sqlite3.connect(server.database)) as db:
            return int(
                db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]
            )

    async with running_server("--rate-limits", "off", "--sync", "normal") as server:
        return await bytes_per_game(server, size, games, moves)


async def on_postgres(games: int, moves: int) -> int:
    def size() -> int:
        # A run is too short for autovacuum, which in time makes the space of dead rows free for new ones.
        cluster.sql("VACUUM FULL")
        query = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
        return int(cluster.sql(query)[0][0])

    async with running_cluster(1) as cluster:
        return await bytes_per_game(cluster.nodes[0], size, games, moves)


async def main(games: int) -> None:
    for moves in (2, len(CELLS)):
        print(
            f"{moves} moves: {await on_sqlite(games, moves)} bytes on SQLite,",
            await on_postgres(games, moves),
            "on PostgreSQL",
        )


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("games", nargs="?", type=int, default=4000, help="how many to play (default: %(default)s)")
asyncio.run(main(parser.parse_args().games))
