"""Measures the bytes a second that a follower of a busy lobby or tournament gets, whole and as patches."""

import argparse
import asyncio
import time
from collections.abc import Awaitable
from contextlib import suppress

from scripts.common.client import FIRST_PLAYER_WINS, Client
from scripts.common.server import Server, running_server

SECONDS = 30
# Unused bandwidth is saved up for a burst, and the count starts once that is spent.
WARM_UP_SECONDS = 10
MOVE_SECONDS = 0.4
PAIRS = 50
ENTRANTS = 32


async def win_as_first(seats: list[Client], room: str) -> None:
    """Plays a game in which the player who starts wins."""
    for seat in seats:
        state = await seat.request_ok("join", room=room)
    seats, seq = sorted(seats, key=lambda seat: (seat is seats[-1]) != (state["turn"] in state["you"])), state["seq"]
    for number, (row, col) in enumerate(FIRST_PLAYER_WINS):
        await asyncio.sleep(MOVE_SECONDS)
        seq = (await seats[number % 2].request_ok("move", room=room, seq=seq, row=row, col=col))["seq"]


async def play_listed_games(server: Server, delay: float) -> None:
    await asyncio.sleep(delay)
    seats = [await Client.open(server), await Client.open(server)]
    while True:
        await win_as_first(seats, (await seats[0].request_ok("create", listed=True))["room"])


async def play_tournament(reader: Client, tournament: str, entrants: dict[str, Client]) -> None:
    """Plays the games that are under way, again and again."""
    while True:
        await asyncio.sleep(MOVE_SECONDS)
        view = await reader.request_ok("tournament", tournament=tournament)
        await asyncio.gather(
            *(
                win_as_first(
                    [entrants[view["entrants"][index]["player"]] for index in pairing["entrants"]], game["room"]
                )
                for pairing in view["pairings"]
                for game in pairing["games"]
                if game.get("room") and game.get("points") is None
            )
        )


async def bytes_a_second(server: Server, kind: str, **fields: object) -> float:
    client, total = await Client.open(server), 0
    await client.request_ok(kind, follow=True, **fields)
    start = time.monotonic() + WARM_UP_SECONDS
    with suppress(TimeoutError):
        async with asyncio.timeout(WARM_UP_SECONDS + SECONDS):
            async for message in client.socket:
                total += len(message) if time.monotonic() > start else 0
    return total / SECONDS


async def compare(server: Server, load: Awaitable[object], kind: str, **fields: object) -> None:
    playing = asyncio.ensure_future(load)
    whole, patches = await asyncio.gather(*(bytes_a_second(server, kind, patches=it, **fields) for it in (False, True)))
    assert not playing.done(), playing.result()
    playing.cancel()
    with suppress(asyncio.CancelledError):
        await playing
    print(f"{kind}: {whole:.0f} bytes a second whole, {patches:.0f} as patches ({patches / whole:.1%})")


async def main() -> None:
    async with running_server("--rate-limits", "off") as server:
        await compare(server, asyncio.gather(*(play_listed_games(server, it / 25) for it in range(PAIRS))), "lobby")
        organiser, entrants = await Client.open(server), {}
        tournament = (await organiser.request_ok("create_tournament", size=3, opening=False))["tournament"]
        for _ in range(ENTRANTS):
            entrant = await Client.open(server, is_bot=True)
            entrants[(await entrant.request_ok("profile"))["player"]] = entrant
            await entrant.request_ok("enter_tournament", tournament=tournament)
        await organiser.request_ok("start_tournament", tournament=tournament)
        await compare(server, play_tournament(organiser, tournament, entrants), "tournament", tournament=tournament)


argparse.ArgumentParser(description=__doc__).parse_args()
asyncio.run(main())
