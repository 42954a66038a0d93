"""Restarts, kills and freezes a cluster's nodes, PostgreSQL and NATS while games are played.

It fails if anything that a client received disagrees with the stored logs. For each fault it prints the longest time
that a game stalled.
"""

import argparse
import asyncio
import json
import random
import signal
import time
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count, pairwise, product

from websockets import WebSocketException

from scripts.common.client import Client, Message
from scripts.common.cluster import Cluster, Service, running_cluster
from scripts.common.server import Server
from scripts.trials.history import History

CONCURRENT_GAMES = 30
SIZE = 15
SETTINGS = {"size": SIZE, "k": 5, "rated": True, "clock": {"initial_ms": 600_000}}
# The pause before each move and between retries.
PAUSE_SECONDS = 0.05
# This is longer than a node's lease, so the other nodes declare a killed or frozen node dead.
OUTAGE_SECONDS = 7
# After this much silence a client pings its node. If the pong takes as long again, it reconnects to a random node.
SILENCE_TIMEOUT_SECONDS = 1.5


@dataclass
class FailoverClient:
    """A player or spectator that reconnects to a random node after any failure, and moves whenever it is its turn."""

    cluster: Cluster
    history: History
    token: str
    # When each move was acknowledged. All the clients of a game share this list.
    ack_times: list[float]
    client: Client | None = None
    received: list[Message] = field(default_factory=list)
    state: Message = field(default_factory=dict)

    async def connect(self) -> Client:
        while not self.client:
            try:
                self.client = await asyncio.wait_for(Client.open(random.choice(self.cluster.nodes), self.token), 1)
            except (OSError, WebSocketException, AssertionError):
                await asyncio.sleep(PAUSE_SECONDS)
        return self.client

    async def request(self, kind: str, **fields: object) -> Message:
        """Sends a request, and retries it unchanged until the reply is something other than `unavailable`."""
        while True:
            try:
                if not self.client:
                    self.token, self.received = (await self.connect()).token, []
                    self.history.sockets.append(self.received)
                    if self.state and (await self.exchange("watch", room=self.state["room"]))["type"] == "error":
                        raise ConnectionError
                if (reply := await self.exchange(kind, **fields)).get("code") != "unavailable":
                    return reply
            except (OSError, WebSocketException):
                self.disconnect()
            await asyncio.sleep(PAUSE_SECONDS)

    async def exchange(self, kind: str, **fields: object) -> Message:
        """Sends a request once, and returns its reply."""
        client = await self.connect()
        client.last_id += 1
        await client.socket.send(json.dumps({"type": kind, "id": client.last_id, **fields}))
        while (message := await self.receive(client)).get("id") != client.last_id:
            pass
        return message

    async def receive(self, client: Client) -> Message:
        """Returns the next message, after recording it and applying it to the room's state.

        It waits for as long as the node answers pings.
        """
        while True:
            try:
                message: Message = json.loads(await asyncio.wait_for(client.socket.recv(), SILENCE_TIMEOUT_SECONDS))
                break
            except TimeoutError:
                await asyncio.wait_for(await client.socket.ping(), SILENCE_TIMEOUT_SECONDS)
        if "seq" in message and message["type"] not in ("ok", "error"):
            self.received.append(message)
            if message["type"] == "state":
                self.state = {**message, "moves": [*message["moves"]]}
            else:
                self.state |= {"seq": message["seq"], "turn": message.get("turn")}
                self.state["moves"] += [message] * (message["type"] == "moved")
                self.state["status"] = "finished" if message["type"] == "ended" else self.state["status"]
        return message

    def disconnect(self) -> None:
        if self.client:
            self.client.abort()
        self.client = None

    async def play(self, room: str) -> None:
        """Follows a game until it ends."""
        await self.request("watch", room=room)
        while self.state["status"] != "finished":
            if self.state["turn"] in self.state["you"]:
                await self.move()
                continue
            try:
                await self.receive(await self.connect())
            except (OSError, WebSocketException):
                self.disconnect()
                await self.request("ping")
        await self.request("leave", room=room)
        self.state = {}

    async def move(self) -> None:
        taken = {(move["row"], move["col"]) for move in self.state["moves"]}
        row, col = random.choice([cell for cell in product(range(SIZE), repeat=2) if cell not in taken])
        request, seat = (
            {"room": self.state["room"], "seq": self.state["seq"], "row": row, "col": col},
            self.state["turn"],
        )
        await asyncio.sleep(PAUSE_SECONDS)
        reply = await self.request("move", **request)
        if reply["type"] == "ok":
            self.history.acknowledged.append((request, seat, reply["seq"]))
            self.ack_times.append(time.monotonic())
        else:
            assert reply["code"] == "stale_seq", f"{request} got {reply}"


async def play_games(cluster: Cluster, history: History, ack_times: list[float]) -> None:
    """Plays one game after another, with two players and a spectator.

    The first player has a second socket, so that two moves race for each of that player's turns.
    """
    first, second, spectator = (FailoverClient(cluster, history, "", ack_times) for _ in range(3))
    await first.request("ping")
    clients = [first, second, spectator, FailoverClient(cluster, history, first.token, ack_times)]
    for game in count():
        room = (await first.request("create", key=f"game {game}", **SETTINGS))["room"]
        await second.request("join", room=room)
        await asyncio.gather(*(client.play(room) for client in clients))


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
            fault_ended = time.monotonic()
            async with asyncio.timeout(30):
                while any(ack_times[-1] < fault_ended + 1 for ack_times in ack_times_by_game):
                    await asyncio.sleep(PAUSE_SECONDS)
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
