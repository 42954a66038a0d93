"""Runs a temporary cluster on loopback: PostgreSQL, a NATS server and several oxo nodes. It works only on Linux."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from glob import glob
from pathlib import Path

from scripts.common.paths import OXO
from scripts.common.server import Server

# Debian installs the PostgreSQL and NATS servers outside the default PATH.
PATH = os.pathsep.join([*glob("/usr/lib/postgresql/*/bin"), "/usr/sbin", os.environ["PATH"]])
# PostgreSQL refuses to run as root.
USER = "nobody" if os.geteuid() == 0 else None


def find_program(program: str) -> str:
    found = shutil.which(program, path=PATH)
    assert found, f"{program} is not installed"
    return found


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Service:
    """A PostgreSQL or NATS process. `kill_signal` is the signal that stops it as a crash would."""

    process: asyncio.subprocess.Process

    def __init__(self, url: str, folder: str, command: list[str], kill_signal: signal.Signals) -> None:
        self.url, self.folder, self.command, self.kill_signal = url, folder, command, kill_signal

    async def start(self) -> None:
        self.process = await asyncio.create_subprocess_exec(
            *self.command, cwd=self.folder, user=USER, stderr=subprocess.DEVNULL
        )

    async def kill(self) -> None:
        """Crashes the service. It is resumed first, in case it is frozen."""
        self.signal(signal.SIGCONT)
        self.process.send_signal(self.kill_signal)
        await self.process.wait()

    def processes(self) -> list[int]:
        """Returns the ids of the service's process and its children. PostgreSQL has a child for each connection."""
        children = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text()
        return [self.process.pid, *map(int, children.split())]

    def signal(self, number: signal.Signals) -> None:
        """Signals the main process first, so that a frozen one forks no more children, and then all of them."""
        self.process.send_signal(number)
        for process in self.processes():
            os.kill(process, number)


@dataclass
class Cluster:
    postgres: Service
    nats: Service
    nodes: list[Server]

    def sql(self, query: str) -> list[list[str]]:
        """Runs a query with psql, and returns its rows as text."""
        output = subprocess.check_output([find_program("psql"), "-XAtF\t", "-c", query, self.postgres.url], text=True)
        return [line.split("\t") for line in output.splitlines()]


@asynccontextmanager
async def running_cluster(nodes: int, binary: str = OXO) -> AsyncIterator[Cluster]:
    """Runs a cluster with this many nodes and no rate limits, and kills all its processes on exit."""
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        shutil.chown(folder, USER or os.geteuid())
        init = [find_program("initdb"), "--no-sync", "--no-locale", "-E", "UTF8", "-U", "oxo", "-A", "trust", "data"]
        await asyncio.to_thread(subprocess.check_output, init, cwd=folder, user=USER)
        postgres_port, nats_port = free_port(), free_port()
        command = [find_program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(postgres_port), "-k", ""]
        postgres = Service(f"postgres://oxo@127.0.0.1:{postgres_port}/postgres", folder, command, signal.SIGQUIT)
        command = [find_program("nats-server"), "-a", "127.0.0.1", "-p", str(nats_port)]
        nats = Service(f"nats://127.0.0.1:{nats_port}", folder, command, signal.SIGKILL)
        for service in postgres, nats:
            await service.start()
            stack.push_async_callback(service.kill)
        async with asyncio.timeout(30):
            while await asyncio.to_thread(subprocess.call, [find_program("pg_isready"), "-qd", postgres.url]) != 0:
                await asyncio.sleep(0.2)
        servers = [Server(postgres.url, ("--nats", nats.url, "--rate-limits", "off"), binary) for _ in range(nodes)]
        for server in servers:
            await server.start()
            stack.push_async_callback(server.kill)
        yield Cluster(postgres, nats, servers)
