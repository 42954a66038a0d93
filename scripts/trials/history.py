"""Checks everything that clients received against the rooms' logs in PostgreSQL, for the trials of a cluster."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from scripts.common.client import Message
from scripts.common.cluster import Cluster
from scripts.common.paths import ROOT

DICTIONARY = (ROOT / "server/src/store/compression/dictionary.txt").read_bytes()
# A room's stored events in order, each as its kind and its fields.
Log = list[tuple[str, Message]]


@dataclass
class History:
    """What the clients saw during a trial."""

    # For each socket, every state and event that it received, in order.
    sockets: list[list[Message]] = field(default_factory=list)
    # Each `move` request that got an `ok`, with the seat that sent it and the `seq` of the reply.
    acknowledged: list[tuple[Message, int, int]] = field(default_factory=list)

    def verify(self, cluster: Cluster) -> None:
        """Fails if a log has a gap, a move is lost or doubled, or a game was not counted exactly once."""
        logs: dict[str, Log] = defaultdict(list)
        for room, seq, event in stored_events(cluster):
            entry = json.loads(event)
            # An event with a refund of lag is stored inside an object that has both.
            logs[room].extend(entry.get("event", entry).items())
            assert len(logs[room]) == seq, f"the log of {room} has a gap before {seq}"
        for room, log in logs.items():
            cells = [(move["row"], move["col"]) for move in moves(log)]
            assert len(cells) == len(set(cells)), f"{room} has a move twice"
        for request, seat, reply_seq in self.acknowledged:
            move = {"seat": seat, "row": request["row"], "col": request["col"], "seen": request["seq"]}
            assert logs[request["room"]][reply_seq - 1 : reply_seq] == [("moved", move)], (
                f"{request} got {reply_seq}, and is lost"
            )
        for received in self.sockets:
            verify_socket(received, logs)
        endings = [body["why"] for log in logs.values() for kind, body in log if kind == "ended"]
        assert set(endings) == {"line"}, f"games ended off the board: {set(endings)}"
        counts = cluster.sql(
            "SELECT count(*), (SELECT sum(wins) FROM standings WHERE board IN ('wins', 'unranked')) FROM ratings"
        )
        assert counts == [[str(2 * len(endings)), str(len(endings))]], f"{len(endings)} games were counted as {counts}"


def stored_events(cluster: Cluster) -> Iterator[tuple[str, int, str]]:
    """Yields the room, the `seq` and the JSON of every event, from its row or its archive, in each room's order."""
    query = """SELECT id, log.seq, event, entries FROM rooms JOIN (
                   SELECT room, seq, event, '' AS entries FROM events
                   UNION ALL SELECT room, seq, '', encode(entries, 'hex') FROM archives
               ) AS log ON position = room ORDER BY room, log.seq"""
    for room, last, event, archived in cluster.sql(query):
        text = zlib.decompressobj(-zlib.MAX_WBITS, DICTIONARY).decompress(bytes.fromhex(archived)).decode()
        events = [line.split(" ", 1)[1] for line in text.splitlines()] or [event]
        for seq, each in enumerate(events, int(last) + 1 - len(events)):
            yield room, seq, each


def verify_socket(received: list[Message], logs: dict[str, Log]) -> None:
    """Fails unless the socket received the stored events in order, with no gap but those that a state filled."""
    last_seq: dict[str, int] = defaultdict(int)
    for message in received:
        room, seq = message["room"], message["seq"]
        assert seq <= len(logs[room]), f"{message} was told, and is not stored"
        if message["type"] == "state":
            assert seq >= last_seq[room], f"{message} went back from {last_seq[room]}"
            assert message["moves"] == moves(logs[room][:seq]), f"{message} is another history"
        else:
            assert seq == last_seq[room] + 1, f"{message} came after {last_seq[room]}"
            kind, body = logs[room][seq - 1]
            same = all(message[name] == body[name] for name in ("seat", "row", "col", "winner") if name in body)
            assert message["type"] == kind and same, f"{message} was told, and {kind} {body} is stored"
        last_seq[room] = seq


def moves(log: Log) -> list[Message]:
    return [{name: body[name] for name in ("seat", "row", "col")} for kind, body in log if kind == "moved"]
