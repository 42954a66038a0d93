"""A soak test: opens and abandons connections, rooms and tournaments for a long time.

It fails if the server's memory does not level off, or if anything is left over after the clients have gone.
"""

import argparse
import asyncio
import random
import statistics
import time
from pathlib import Path

from scripts.common.client import Client
from scripts.common.server import Server, running_server

SESSIONS_PER_SECOND = 15
# The most that memory may grow from the third sixth of the run, when SQLite's caches are full, to the last sixth.
MAX_GROWTH = 1.05
EXPIRY = "room-expiry=20s,guest-expiry=40s,tournament-expiry=40s"


async def run_session(server: Server) -> None:
    """Connects two clients, runs a random scenario, and then closes or drops each connection."""
    ada, bo = await Client.open(server), await Client.open(server)
    try:
        await random.choice([game, game, invitation, quick_match, computer, tournament, bad_requests])(ada, bo)
    finally:
        for client in (ada, bo):
            client.abort() if random.random() < 0.5 else await client.socket.close()


async def game(ada: Client, bo: Client) -> None:
    """Plays a game to its end, or abandons it after two moves."""
    room = (await ada.request_ok("create", listed=True, rated=True, clock={"initial_ms": 5000}))["room"]
    seq = (await bo.request_ok("join", room=room))["seq"]
    await bo.request_ok("chat", room=room, text="hello")
    for move in range(random.choice([2, 5, 5])):
        seq = (await (ada, bo)[move % 2].request_ok("move", room=room, seq=seq, row=move % 2, col=move // 2))["seq"]


async def invitation(ada: Client, bo: Client) -> None:
    """Opens a room that never fills, and sends a `join` without waiting for the reply."""
    room = (await ada.request_ok("create", size=9, players=3, listed=True))["room"]
    await bo.request_ok("lobby", follow=True)
    await bo.socket.send(f'{{"type":"join","room":"{room}"}}')


async def quick_match(ada: Client, bo: Client) -> None:
    for client in (ada, bo):
        await client.request_ok("seek", size=random.choice([3, 4]), clock={"initial_ms": 2000})
    await asyncio.sleep(0.3)


async def computer(ada: Client, bo: Client) -> None:
    state = await ada.request_ok("create", opponent="heuristic")
    await ada.request_ok("move", room=state["room"], seq=state["seq"], row=1, col=1)
    await bo.request_ok("watch", room=state["room"])


async def tournament(ada: Client, bo: Client) -> None:
    tournament_id = (await ada.request_ok("create_tournament", move_ms=500))["tournament"]
    await bo.request_ok("tournament", tournament=tournament_id, follow=True)
    for client in (ada, bo):
        await client.request_ok("enter_tournament", tournament=tournament_id)
    if random.random() < 0.3:
        await ada.request_ok("start_tournament", tournament=tournament_id)


async def bad_requests(ada: Client, bo: Client) -> None:
    """Watches a room that does not exist, reads the leaderboard, and sends a message that is over the size limit."""
    await ada.request("watch", room=f"{random.getrandbits(32):08x}")
    await ada.request_ok("leaderboard")
    await bo.socket.send(" " * 20_000)


def resident_kib(server: Server) -> int:
    return int(Path(f"/proc/{server.process.pid}/status").read_text().split("VmRSS:")[1].split()[0])


def gauges(server: Server) -> dict[str, int]:
    """Returns the metrics that must go back to their idle values when all the clients have gone."""
    metrics = server.metrics()
    return {
        name: int(metrics[f"oxo_{name}"]) for name in ("sockets", "rooms", "tournaments", "players", "panics_total")
    }


async def main(minutes: float) -> None:
    # The per-address rate limits are raised instead of switched off, so that their tables' memory is tested too.
    raised_limits = ",".join(
        f"{name}-per-address=100000/1m" for name in ("dials", "identities", "invitations", "changes")
    )
    async with running_server("--claim-after", "5", "--limit", f"{EXPIRY},{raised_limits}") as server:
        await asyncio.sleep(1)
        idle_gauges, samples, sessions = gauges(server), [], 0
        end = time.monotonic() + 60 * minutes
        async with asyncio.TaskGroup() as group:
            while time.monotonic() < end:
                for _ in range(SESSIONS_PER_SECOND):
                    group.create_task(run_session(server))
                    await asyncio.sleep(1 / SESSIONS_PER_SECOND)
                sessions += SESSIONS_PER_SECOND
                samples.append(resident_kib(server))
        sixths = [statistics.median(samples[n * len(samples) // 6 : (n + 1) * len(samples) // 6]) for n in range(6)]
        print(f"{sessions} visits of two sockets; median KiB in each sixth of the run: {sixths}", flush=True)
        for _ in range(120):
            if gauges(server) == idle_gauges:
                break
            await asyncio.sleep(1)
        assert gauges(server) == idle_gauges, f"{gauges(server)} is left, and at first there was {idle_gauges}"
        lobby = await (await Client.open(server)).request_ok("lobby")
        assert not lobby["open"]["games"] and not lobby["live"]["games"], lobby
        assert await server.check()
        assert sixths[5] <= MAX_GROWTH * sixths[2], "memory grew"
        print(f"flat; and afterwards the lobby is empty and memory holds {idle_gauges}, as at first")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("minutes", nargs="?", type=float, default=30, help="how long to run (default: %(default)s)")
asyncio.run(main(parser.parse_args().minutes))
