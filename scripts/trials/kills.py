"""Repeatedly kills a server with SIGKILL under load, and fails if an acknowledged move is lost."""

import argparse
import asyncio
import random
from dataclasses import dataclass, field

from websockets import WebSocketException

from scripts.common.client import Client, Message
from scripts.common.server import Server, running_server

CONCURRENT_GAMES = 40
SIZE = 20
# The board is filled row by row with K = 20, and play stops before the last row, where a line could be completed.
MOVES_PER_GAME = SIZE * (SIZE - 1)


@dataclass
class Pair:
    """Two players who move as fast as they can, and remember which moves the server acknowledged."""

    tokens: list[str] = field(default_factory=lambda: ["", ""])
    # The number of acknowledged moves in each room. The last room is the one being played.
    acknowledged: dict[str, int] = field(default_factory=dict)
    # The move that is waiting for its reply. It is sent again after a restart.
    unanswered: Message | None = None
    # How many moves were committed just before a kill, so that their reply never arrived.
    stored_but_unanswered: int = 0

    async def play(self, server: Server) -> None:
        """Connects both players, and plays until the server is killed."""
        seats = []
        try:
            for seat in (0, 1):
                seats.append(await Client.open(server, self.tokens[seat]))
                self.tokens[seat] = seats[seat].token
            while True:
                await self.play_game(seats)
        except (OSError, WebSocketException):
            return
        finally:
            for client in seats:
                client.abort()

    async def play_game(self, seats: list[Client]) -> None:
        """Plays or resumes a game. The idempotency key makes `create` return the same room after a restart."""
        finished = sum(count == MOVES_PER_GAME for count in self.acknowledged.values())
        room = (await seats[0].request_ok("create", size=SIZE, key=f"game {finished}"))["room"]
        state = await seats[1].request_ok("join", room=room)
        count, seq = self.acknowledged.setdefault(room, 0), state["seq"]
        self.verify(state)
        self.stored_but_unanswered += len(state["moves"]) - count
        while count < MOVES_PER_GAME:
            self.unanswered = self.unanswered or {"room": room, "seq": seq, "row": count // SIZE, "col": count % SIZE}
            seq = (await seats[count % 2].request_ok("move", **self.unanswered))["seq"]
            self.unanswered = None
            self.acknowledged[room] = count = count + 1

    def verify(self, state: Message) -> None:
        """Fails unless the room has every acknowledged move in order, and at most the unanswered move besides."""
        cells = [move["row"] * SIZE + move["col"] for move in state["moves"]]
        acknowledged = self.acknowledged[state["room"]]
        at_most = acknowledged + (self.unanswered is not None and self.unanswered["room"] == state["room"])
        assert acknowledged <= len(cells) <= at_most and cells == list(range(len(cells))), (
            f"{acknowledged} promised: {state}"
        )


async def main(kills: int) -> None:
    pairs = [Pair() for _ in range(CONCURRENT_GAMES)]
    async with running_server("--rate-limits", "off") as server:
        for _ in range(kills):
            async with asyncio.TaskGroup() as games:
                for pair in pairs:
                    games.create_task(pair.play(server))
                await asyncio.sleep(random.uniform(0.2, 0.8))
                await server.kill()
            await server.start()
        reader = await Client.open(server)
        for pair in pairs:
            for room in pair.acknowledged:
                pair.verify(await reader.request_ok("replay", game=room))
        assert await server.check()
    moves = sum(sum(pair.acknowledged.values()) for pair in pairs)
    unanswered = sum(pair.stored_but_unanswered for pair in pairs)
    assert moves > kills * CONCURRENT_GAMES, f"{moves} moves are no load"
    print(
        f"{kills} kills, {moves} acknowledged moves, none lost; {unanswered} were stored before a kill took the reply"
    )


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("kills", nargs="?", type=int, default=200, help="how many times to kill (default: %(default)s)")
asyncio.run(main(parser.parse_args().kills))
