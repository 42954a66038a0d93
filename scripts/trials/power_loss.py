"""Cuts a server's power at random points under load, and fails if a move that it had announced is lost.

The server runs once under strace, which records in one order every write and sync of its files and everything that it
sends. Each point in that record then gives a disk: what had been synced, and of the rest a random choice of sectors.
A new server is started on each such disk.
"""

import argparse
import asyncio
import os
import random
import re
import signal
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from scripts.common.client import FIRST_PLAYER_WINS, Client
from scripts.common.paths import OXO
from scripts.common.server import Server

PAIRS = 8
GAMES_OF_A_PAIR = 100
# Four before the moves, and one after.
EVENTS_OF_A_GAME = 10
SECTOR = 512
FILES = ("oxo.db", "oxo.db-wal")
# With -y and -xx, a descriptor is followed by its path, and all paths and data are in hexadecimal.
CALL = re.compile(r"(\d+) +(\w+)\(\d+<([^>]*)>(.*)")
RESUMED_SYNC = re.compile(r"(\d+) +<\.\.\. f(?:data)?sync resumed>")
ANNOUNCED = re.compile(rb'"room":"(\w{8})","seq":(\d+)')


@dataclass
class Write:
    """Data at an offset. With no data, the file is cut to that length."""

    file: str
    offset: int
    data: bytes | None


@dataclass
class Sync:
    file: str


@dataclass
class Announcement:
    room: str
    seq: int


@dataclass
class File:
    synced: bytearray
    unsynced: list[Write] = field(default_factory=list)

    def sync(self) -> None:
        for write in self.unsynced:
            apply(self.synced, write.offset, write.data)
        self.unsynced = []

    def after_power_loss(self) -> bytearray:
        """Of what was not synced, the disk has none, all, or any of the sectors."""
        content, chance = self.synced.copy(), random.choice([0, 0.5, 0.9, 0.99, 1])
        for write in self.unsynced:
            if write.data is None:
                if random.random() < chance:
                    apply(content, write.offset, None)
                continue
            for start in range(-(write.offset % SECTOR), len(write.data), SECTOR):
                if random.random() < chance:
                    apply(content, write.offset + max(start, 0), write.data[max(start, 0) : start + SECTOR])
        return content


def apply(content: bytearray, offset: int, data: bytes | None) -> None:
    content.extend(bytes(max(0, offset - len(content))))
    content[offset : None if data is None else offset + len(data)] = data or b""


def unhex(text: str) -> bytes:
    return bytes.fromhex(text.replace("\\x", ""))


def read_trace(path: Path) -> Iterator[Write | Sync | Announcement]:
    """A write or a message counts from when its call begins, and a sync only once it has returned."""
    syncing: dict[str, str] = {}
    with path.open() as lines:
        for line in lines:
            if (resumed := RESUMED_SYNC.match(line)) and resumed[1] in syncing:
                yield Sync(syncing.pop(resumed[1]))
            if not (found := CALL.match(line)):
                continue
            thread, call, target, rest = found.groups()
            file, data = Path(unhex(target).decode()).name, unhex("".join(re.findall(r'"([^"]*)"', rest)))
            last_number = int(re.findall(r", (\d+)", rest)[-1]) if call in ("pwrite64", "ftruncate") else 0
            if file.startswith("socket:"):
                yield from (Announcement(room.decode(), int(seq)) for room, seq in ANNOUNCED.findall(data))
            elif file not in FILES:
                continue
            elif call in ("pwrite64", "ftruncate"):
                yield Write(file, last_number, data if call == "pwrite64" else None)
            elif "unfinished" in rest:
                syncing[thread] = file
            else:
                assert call in ("fsync", "fdatasync"), line
                yield Sync(file)


async def play(server: Server) -> None:
    """Rated games, so that lists and ratings are written too."""
    seats = [await Client.open(server), await Client.open(server)]
    for _ in range(GAMES_OF_A_PAIR):
        room = (await seats[0].request_ok("create", rated=True, clock={"initial_ms": 3_600_000}))["room"]
        seq = (await seats[1].request_ok("join", room=room))["seq"]
        for number, (row, col) in enumerate(FIRST_PLAYER_WINS):
            seq = (await seats[number % 2].request_ok("move", room=room, seq=seq, row=row, col=col))["seq"]


async def record(folder: Path, sync: str) -> tuple[bytes, list[Write | Sync | Announcement]]:
    """Returns a new database, and all that a server does with it."""
    server = Server(str(folder / FILES[0]), ("--rate-limits", "off", "--sync", sync))
    await server.start()
    server.signal(signal.SIGTERM)
    await server.process.wait()
    first = (folder / FILES[0]).read_bytes()
    calls = "trace=pwrite64,ftruncate,fsync,fdatasync,write,writev,sendto"
    await server.start(under=("strace", "-f", "-y", "-xx", "-s", "1000000", "-e", calls, "-o", str(folder / "trace")))
    try:
        await asyncio.gather(*(play(server) for _ in range(PAIRS)))
    finally:
        tracer = server.process.pid
        os.kill(int(Path(f"/proc/{tracer}/task/{tracer}/children").read_text()), signal.SIGKILL)
        await server.process.wait()
    return first, list(read_trace(folder / "trace"))


async def lost_events(files: dict[str, File], announced: dict[str, int]) -> int:
    """Starts a server on a disk that has lost its power, checks the database, and counts the announced events it lacks."""
    with tempfile.TemporaryDirectory() as folder:
        for name, file in files.items():
            Path(folder, name).write_bytes(file.after_power_loss())
        server = Server(f"{folder}/{FILES[0]}", ())
        await server.start()
        await server.kill()
        await asyncio.to_thread(subprocess.check_output, [OXO, "check", "--db", server.database])
        with closing(sqlite3.connect(server.database)) as database:
            stored = dict(database.execute("SELECT id, seq FROM rooms"))
    return sum(max(0, seq - stored.get(room, 0)) for room, seq in announced.items())


async def main(points: int, sync: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        first, steps = await record(Path(folder), sync)
    ended = {step.room for step in steps if isinstance(step, Announcement) and step.seq == EVENTS_OF_A_GAME}
    assert len(ended) == PAIRS * GAMES_OF_A_PAIR, "the trace was not understood"
    assert any(isinstance(step, Write) and step.file == FILES[0] for step in steps), "the load has no checkpoint"
    files = {FILES[0]: File(bytearray(first)), FILES[1]: File(bytearray())}
    cuts, failures = set(random.sample(range(len(steps)), points)), 0
    announced: dict[str, int] = {}
    for index, step in enumerate(steps):
        match step:
            case Write():
                files[step.file].unsynced.append(step)
            case Sync():
                files[step.file].sync()
            case Announcement():
                announced[step.room] = max(step.seq, announced.get(step.room, 0))
        if index in cuts:
            failures += await lost_events(files, announced) > 0
    syncs = sum(isinstance(step, Sync) for step in steps)
    print(f"{sum(announced.values())} events, {syncs} syncs; {failures} of {points} power cuts lost an announced event")
    raise SystemExit(failures > 0)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("points", nargs="?", type=int, default=1000, help="how many cuts to try (default: %(default)s)")
parser.add_argument("--sync", choices=["full", "normal"], default="full", help="the server's flag; normal must fail")
asyncio.run(main(**vars(parser.parse_args())))
