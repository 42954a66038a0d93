"""A server of the trial's own on loopback, and a client for it."""

import asyncio
import json
import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

OXO = os.environ.get("OXO_BIN", str(Path(__file__).parent.parent / "target/release/oxo"))

Message = dict[str, Any]


class Server:
    process: asyncio.subprocess.Process

    def __init__(self, database: str, flags: tuple[str, ...]) -> None:
        self.database = database
        self.flags = flags
        self.address = "127.0.0.1:0"

    async def start(self) -> None:
        """On the port that it had before, if it had one."""
        flags = ("--listen", self.address, "--db", self.database, "--log", "warn", *self.flags)
        self.process = await asyncio.create_subprocess_exec(OXO, "serve", *flags, stdout=asyncio.subprocess.PIPE)
        assert self.process.stdout
        self.address = (await self.process.stdout.readline()).decode().strip().split("://")[1]

    async def kill(self) -> None:
        self.process.kill()
        await self.process.wait()

    def signal(self, number: int) -> None:
        self.process.send_signal(number)

    async def check(self) -> bool:
        check = await asyncio.create_subprocess_exec(OXO, "check", "--db", self.database)
        return await check.wait() == 0


@asynccontextmanager
async def serving(*flags: str) -> AsyncIterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        server = Server(f"{folder}/oxo.db", flags)
        await server.start()
        try:
            yield server
        finally:
            await server.kill()


class Client:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.token = ""
        self.last_id = 0

    @staticmethod
    async def open(server: Server, token: str = "") -> "Client":
        client = Client(await connect(f"ws://{server.address}/ws", proxy=None, max_queue=None, close_timeout=1))
        client.token = (await client.must("hello", v=1, name="Trial", token=token or None))["token"]
        return client

    async def ask(self, kind: str, **fields: object) -> Message:
        """Skips whatever comes before the reply."""
        self.last_id += 1
        await self.socket.send(json.dumps({"type": kind, "id": self.last_id, **fields}))
        while True:
            message: Message = json.loads(await self.socket.recv())
            if message.get("id") == self.last_id:
                return message

    async def must(self, kind: str, **fields: object) -> Message:
        reply = await self.ask(kind, **fields)
        assert reply["type"] != "error", f"{kind} {fields} got {reply}"
        return reply

    def vanish(self) -> None:
        """With no closing handshake."""
        self.socket.transport.abort()
