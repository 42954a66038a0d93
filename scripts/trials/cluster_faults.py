"""Kills, freezes and restarts nodes, PostgreSQL and NATS under load: `python -m scripts.trials.cluster_faults [ROUNDS]`."""

import asyncio
import json
import random
import signal
import sys
import time
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count, pairwise, product

from websockets import WebSocketException

from scripts.common.client import Client, Message
from scripts.common.cluster import Cluster, Service, running
from scripts.common.server import Server
from scripts.trials.history import History

TABLES = 30
SIZE = 15
SETTINGS = {"size": SIZE, "k": 5, "rated": True, "clock": {"initial_ms": 600_000}}
THINKING = 0.05
# Longer than a lease.
OUTAGE = 7
# How long a client waits for a silent node before it tries another.
PATIENCE = 1.5


@dataclass
class Member:
    """One socket at a time, on any node. It moves whenever it has the turn."""

    cluster: Cluster
    history: History
    token: str
    # When each of its table's moves was acknowledged.
    times: list[float]
    client: Client | None = None
    heard: list[Message] = field(default_factory=list)
    state: Message = field(default_factory=dict)

    async def connect(self) -> Client:
        while not self.client:
            try:
                self.client = await asyncio.wait_for(Client.open(random.choice(self.cluster.nodes), self.token), 1)
            except (OSError, WebSocketException, AssertionError):
                await asyncio.sleep(THINKING)
        return self.client

    async def ask(self, kind: str, **fields: object) -> Message:
        """Sends it again, as it was, until it has an answer."""
        while True:
            try:
                if not self.client:
                    self.token, self.heard = (await self.connect()).token, []
                    self.history.sockets.append(self.heard)
                    if self.state and (await self.exchange("watch", room=self.state["room"]))["type"] == "error":
                        raise ConnectionError
                if (reply := await self.exchange(kind, **fields)).get("code") != "unavailable":
                    return reply
            except (OSError, WebSocketException):
                self.hang_up()
            await asyncio.sleep(THINKING)

    async def exchange(self, kind: str, **fields: object) -> Message:
        client = await self.connect()
        client.last_id += 1
        await client.socket.send(json.dumps({"type": kind, "id": client.last_id, **fields}))
        while (message := await self.hear(client)).get("id") != client.last_id:
            pass
        return message

    async def hear(self, client: Client) -> Message:
        """A node that still answers pings is waited for."""
        while True:
            try:
                message: Message = json.loads(await asyncio.wait_for(client.socket.recv(), PATIENCE))
                break
            except TimeoutError:
                await asyncio.wait_for(await client.socket.ping(), PATIENCE)
        if "seq" in message and message["type"] not in ("ok", "error"):
            self.heard.append(message)
            if message["type"] == "state":
                self.state = {**message, "moves": [*message["moves"]]}
            else:
                self.state |= {"seq": message["seq"], "turn": message.get("turn")}
                self.state["moves"] += [message] * (message["type"] == "moved")
                self.state["status"] = "finished" if message["type"] == "ended" else self.state["status"]
        return message

    def hang_up(self) -> None:
        if self.client:
            self.client.vanish()
        self.client = None

    async def play(self, room: str) -> None:
        await self.ask("watch", room=room)
        while self.state["status"] != "finished":
            if self.state["turn"] in self.state["you"]:
                await self.move()
                continue
            try:
                await self.hear(await self.connect())
            except (OSError, WebSocketException):
                self.hang_up()
                await self.ask("ping")
        await self.ask("leave", room=room)
        self.state = {}

    async def move(self) -> None:
        taken = {(move["row"], move["col"]) for move in self.state["moves"]}
        row, col = random.choice([cell for cell in product(range(SIZE), repeat=2) if cell not in taken])
        request, seat = (
            {"room": self.state["room"], "seq": self.state["seq"], "row": row, "col": col},
            self.state["turn"],
        )
        await asyncio.sleep(THINKING)
        reply = await self.ask("move", **request)
        if reply["type"] == "ok":
            self.history.acknowledged.append((request, seat, reply["seq"]))
            self.times.append(time.monotonic())
        else:
            assert reply["code"] == "stale_seq", f"{request} got {reply}"


async def table(cluster: Cluster, history: History, times: list[float]) -> None:
    """Two players and a spectator. The first player has a second socket, whose moves race with the other's."""
    first, second, spectator = (Member(cluster, history, "", times) for _ in range(3))
    await first.ask("ping")
    members = [first, second, spectator, Member(cluster, history, first.token, times)]
    for game in count():
        room = (await first.ask("create", key=f"game {game}", **SETTINGS))["room"]
        await second.ask("join", room=room)
        await asyncio.gather(*(member.play(room) for member in members))


async def kill(victim: Server | Service) -> None:
    await victim.kill()
    await asyncio.sleep(OUTAGE)
    await victim.start()


async def freeze(victim: Server | Service) -> None:
    victim.signal(signal.SIGSTOP)
    try:
        await asyncio.sleep(OUTAGE)
    finally:
        victim.signal(signal.SIGCONT)


async def restart(victim: Server | Service) -> None:
    if isinstance(victim, Server):
        victim.signal(signal.SIGTERM)
        assert await victim.process.wait() == 0
    else:
        await victim.kill()
    await victim.start()


async def main(rounds: int) -> None:
    history, pauses = History(), defaultdict(list)
    tables: list[list[float]] = [[] for _ in range(TABLES)]
    async with running(3) as cluster, asyncio.TaskGroup() as group:
        games = [group.create_task(table(cluster, history, times)) for times in tables]
        await asyncio.sleep(3)
        for _, fault, name in product(range(rounds), [restart, kill, freeze], ["a node", "PostgreSQL", "NATS"]):
            victims: dict[str, Server | Service] = {"PostgreSQL": cluster.postgres, "NATS": cluster.nats}
            marks = [len(times) - 1 for times in tables]
            await fault(victims.get(name) or random.choice(cluster.nodes))
            over = time.monotonic()
            async with asyncio.timeout(30):
                while any(times[-1] < over + 1 for times in tables):
                    await asyncio.sleep(THINKING)
            gaps = (b - a for times, mark in zip(tables, marks, strict=True) for a, b in pairwise(times[mark:]))
            pauses[f"{fault.__name__} {name}"].append(max(gaps))
            # Until then no node takes another for dead.
            await asyncio.sleep(5 if name == "NATS" and fault != restart else 0)
        for game in games:
            game.cancel()
        await asyncio.sleep(1)
        history.judge(cluster)
        assert await cluster.nodes[0].check()
    told = sum(map(len, history.sockets))
    print(f"{len(history.acknowledged)} acknowledged moves and {told} frames on {len(history.sockets)} sockets agree")
    for what, longest in pauses.items():
        print(f"{what}: no game stood still for more than {max(longest):.1f} s")


asyncio.run(main(int(sys.argv[1]) if len(sys.argv) > 1 else 3))
