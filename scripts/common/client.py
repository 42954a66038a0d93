"""A minimal WebSocket client for oxo's protocol."""

import json
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from scripts.common.server import Server

Message = dict[str, Any]
# Five moves on 3×3, with which the player who starts completes the top row.
FIRST_PLAYER_WINS = [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)]


class Client:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.token = ""
        self.last_id = 0

    @staticmethod
    async def open(server: Server, token: str = "", is_bot: bool = False) -> "Client":
        """Connects and says `hello`, as the player with this token or else as a new guest."""
        client = Client(await connect(f"ws://{server.address}/ws", proxy=None, max_queue=None, close_timeout=1))
        client.token = (await client.request_ok("hello", v=1, name="Trial", token=token or None, bot=is_bot))["token"]
        return client

    async def request(self, kind: str, **fields: object) -> Message:
        """Sends a request and returns its reply. Messages that arrive before the reply are discarded."""
        self.last_id += 1
        await self.socket.send(json.dumps({"type": kind, "id": self.last_id, **fields}))
        while True:
            message: Message = json.loads(await self.socket.recv())
            if message.get("id") == self.last_id:
                return message

    async def request_ok(self, kind: str, **fields: object) -> Message:
        """Like `request`, but fails if the reply is an error."""
        reply = await self.request(kind, **fields)
        assert reply["type"] != "error", f"{kind} {fields} got {reply}"
        return reply

    def abort(self) -> None:
        """Drops the connection without a closing handshake."""
        self.socket.transport.abort()
