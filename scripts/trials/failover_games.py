"""Games whose clients keep playing through any failure in a cluster, and record all that they are told."""

import asyncio
import json
import random
import time
from dataclasses import dataclass, field
from itertools import count, product

from websockets import WebSocketException

from scripts.common.client import Client, Message
from scripts.common.cluster import Cluster
from scripts.trials.history import History

CONCURRENT_GAMES = 30
SIZE = 15
SETTINGS = {"size": SIZE, "k": 5, "rated": True, "clock": {"initial_ms": 600_000}}
# The pause before each move and between retries.
PAUSE_SECONDS = 0.05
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


async def wait_until_all_move(ack_times_by_game: list[list[float]]) -> None:
    """Returns once every game has had a move acknowledged a second or more from now."""
    began = time.monotonic()
    async with asyncio.timeout(30):
        while any(not ack_times or ack_times[-1] < began + 1 for ack_times in ack_times_by_game):
            await asyncio.sleep(PAUSE_SECONDS)
