"""A whole bot. Run `pip install websockets`, then `python bot.py SERVER_OR_TOURNAMENT_LINK [NAME]`."""

import contextlib
import json
import os
import random
import sys
import time
import typing
from pathlib import Path

from websockets import WebSocketException
from websockets.sync.client import ClientConnection, connect


def choose(state: dict[str, typing.Any]) -> tuple[int, int]:
    """Your strategy goes here. This one plays any empty cell."""
    taken = {(move["row"], move["col"]) for move in state["moves"]}
    return random.choice([(r, c) for r in range(state["size"]) for c in range(state["size"]) if (r, c) not in taken])


def play(socket: ClientConnection, token: str | None) -> None:
    def send(kind: str, **fields: object) -> None:
        socket.send(json.dumps({"type": kind, **fields}))

    send("hello", v=1, name=name, bot=True, token=token, access=os.environ.get("OXO_ACCESS_CODE"))
    for news in map(json.loads, socket):
        match news["type"]:
            case "welcome":
                token_file.touch(0o600)
                token_file.write_text(news["token"])
                print(f"Waiting for a game. Results and rating: {server}/p/{news['player']}", flush=True)
                send("remind" if tournament else "stay")
                send("enter_tournament", tournament=tournament) if tournament else send("seek", size=6, k=4, rated=True)
            case "challenge" if news["game"]["status"] == "waiting":
                send("refuse" if tournament else "join", room=news["game"]["game"])
            case "due" | "matched":
                send("watch", room=news["room"])
            case "state" if news["status"] == "playing" and news["turn"] in news["you"]:
                row, col = choose(news)
                send("move", room=news["room"], seq=news["seq"], row=row, col=col)
            case "ended":
                print(f"Game over ({news['reason']}): {server}/w/{news['room']}", flush=True)
                send("leave", room=news["room"])
            case "error" if news["code"] == "bad_token":
                return token_file.unlink()
            case "error" | "scored" if news.get("code") != "stale_seq":
                print(news["message"], flush=True)


link = sys.argv[1] if len(sys.argv) > 1 else "localhost:8080"
name = sys.argv[2] if len(sys.argv) > 2 else "Python bot"
server, _, tournament = (link if "://" in link else f"http://{link}").split("?")[0].rstrip("/").partition("/t/")
token_file = Path(f"{name} {server}.token".replace("/", "_").replace(":", "_"))  # It keeps the rating and the place.
while True:
    with contextlib.suppress(OSError, WebSocketException), connect(f"{server.replace('http', 'ws', 1)}/ws") as socket:
        play(socket, token_file.read_text() if token_file.exists() else None)
    print(f"No oxo server answers at {server}. Trying again.", flush=True)
    time.sleep(1)
