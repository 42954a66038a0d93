"""Runs a temporary cluster on loopback: PostgreSQL, a NATS server and several oxo nodes. It works only on Linux."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from glob import glob
from pathlib import Path

from scripts.common.link import Link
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

    def __init__(self, url: str, port: int, folder: str, command: list[str], kill_signal: signal.Signals) -> None:
        self.url, self.port, self.folder, self.command, self.kill_signal = url, port, folder, command, kill_signal

    async def start(self) -> None:
        self.process = await asyncio.create_subprocess_exec(
            *self.command, cwd=self.folder, user=USER, stderr=subprocess.DEVNULL
        )

    async def kill(self) -> None:
        """Crashes the service. It is resumed first, in case it is frozen."""
        if self.process.returncode is None:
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
            # A child ends when its client disconnects.
            with suppress(ProcessLookupError):
                os.kill(process, number)


@dataclass
class Cluster:
    postgres: Service
    nats: Service
    nodes: list[Server]
    # These exist only in a cluster that is `partitionable`: a synchronous standby, and each node's links to PostgreSQL
    # and to NATS.
    standby: Service | None = None
    links: list[tuple[Link, Link]] = field(default_factory=list)

    def sql(self, query: str) -> list[list[str]]:
        """Runs a query with psql, and returns its rows as text."""
        output = subprocess.check_output([find_program("psql"), "-XAtF\t", "-c", query, self.postgres.url], text=True)
        return [line.split("\t") for line in output.splitlines()]


async def start_postgres(stack: AsyncExitStack, folder: str, data: str, create: list[str]) -> Service:
    """Runs `create`, which fills the folder `data`, and then PostgreSQL on that."""
    await asyncio.to_thread(
        subprocess.check_output, [find_program(create[0]), *create[1:], "-D", data], cwd=folder, user=USER
    )
    port = free_port()
    command = [find_program("postgres"), "-D", data, "-h", "127.0.0.1", "-p", str(port), "-k", ""]
    postgres = Service(f"postgres://oxo@127.0.0.1:{port}/postgres", port, folder, command, signal.SIGQUIT)
    await postgres.start()
    stack.push_async_callback(postgres.kill)
    async with asyncio.timeout(30):
        while await asyncio.to_thread(subprocess.call, [find_program("pg_isready"), "-qd", postgres.url]) != 0:
            await asyncio.sleep(0.2)
    return postgres


@asynccontextmanager
async def running_cluster(nodes: int, binary: str = OXO, partitionable: bool = False) -> AsyncIterator[Cluster]:
    """Runs a cluster with this many nodes and no rate limits, and kills all its processes on exit."""
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        shutil.chown(folder, USER or os.geteuid())
        port = free_port()
        command = [find_program("nats-server"), "-a", "127.0.0.1", "-p", str(port)]
        nats = Service(f"nats://127.0.0.1:{port}", port, folder, command, signal.SIGKILL)
        await nats.start()
        stack.push_async_callback(nats.kill)
        create = ["initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-U", "oxo", "-A", "trust"]
        cluster = Cluster(await start_postgres(stack, folder, "data", create), nats, [])
        if partitionable:
            create = ["pg_basebackup", "-R", "--no-sync", "-c", "fast", "-d", cluster.postgres.url]
            cluster.standby = await start_postgres(stack, folder, "standby", create)
            cluster.sql("ALTER SYSTEM SET synchronous_standby_names = '*'")
            cluster.sql("SELECT pg_reload_conf()")
        for _ in range(nodes):
            database, bus = cluster.postgres.url, nats.url
            if cluster.standby:
                cluster.links.append(links := (Link(cluster.postgres.port), Link(nats.port)))
                for link in links:
                    stack.callback((await link.start()).close)
                hosts = f"127.0.0.1:{links[0].port},127.0.0.1:{cluster.standby.port}"
                database = f"postgres://oxo@{hosts}/postgres?target_session_attrs=primary"
                bus = f"nats://127.0.0.1:{links[1].port}"
            cluster.nodes.append(server := Server(database, ("--nats", bus, "--rate-limits", "off"), binary))
            await server.start()
            stack.push_async_callback(server.kill)
        yield cluster
