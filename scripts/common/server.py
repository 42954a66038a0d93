"""Runs `oxo serve` as a child process on loopback."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.request import ProxyHandler, build_opener

from scripts.common.paths import OXO


class Server:
    """One server process, which can be killed and started again on the same database."""

    process: asyncio.subprocess.Process

    def __init__(self, database: str, flags: tuple[str, ...], binary: str = OXO) -> None:
        self.binary = binary
        self.database = database
        self.flags = flags
        self.address = "127.0.0.1:0"

    async def start(self, under: tuple[str, ...] = ()) -> None:
        """Starts the server, `under` another command if given, and waits until it listens.

        A restart uses the same port as before.
        """
        flags = ("--listen", self.address, "--db", self.database, "--log", "warn", *self.flags)
        self.process = await asyncio.create_subprocess_exec(
            *under, self.binary, "serve", *flags, stdout=asyncio.subprocess.PIPE
        )
        assert self.process.stdout
        self.address = (await self.process.stdout.readline()).decode().strip().split("://")[1]

    async def kill(self) -> None:
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()

    def signal(self, number: int) -> None:
        self.process.send_signal(number)

    def metrics(self) -> dict[str, float]:
        """Fetches /metrics, bypassing any HTTP proxy. Each key is a metric's name with its labels."""
        with build_opener(ProxyHandler({})).open(f"http://{self.address}/metrics") as response:
            samples = (line.decode().rsplit(" ", 1) for line in response if not line.startswith(b"#"))
            return {name: float(value) for name, value in samples}

    async def check(self) -> bool:
        """Runs `oxo check` on the server's database, and returns whether it found no fault."""
        check = await asyncio.create_subprocess_exec(self.binary, "check", "--db", self.database)
        return await check.wait() == 0


@asynccontextmanager
async def running_server(*flags: str) -> AsyncIterator[Server]:
    """Runs a server with these extra flags on a temporary SQLite database, and kills it on exit."""
    with tempfile.TemporaryDirectory() as folder:
        server = Server(f"{folder}/oxo.db", flags)
        await server.start()
        try:
            yield server
        finally:
            await server.kill()
