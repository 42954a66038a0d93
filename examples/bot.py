"""A whole bot. Run `pip install websockets`, then `python bot.py SERVER_OR_TOURNAMENT_LINK [NAME]`."""

import json
import os
import random
import sys
import time
from pathlib import Path
from typing import Any

from websockets import WebSocketException
from websockets.sync.client import ClientConnection, connect


def choose(state: dict[str, Any]) -> dict[str, int]:  # Your strategy goes here. This one plays any empty cell.
    taken, lines = {(move["row"], move["col"]) for move in state["moves"]}, range(state["size"])
    return random.choice([{"row": row, "col": col} for row in lines for col in lines if (row, col) not in taken])


def play(socket: ClientConnection, token: str | None, answered: dict[str, int]) -> None:
    def send(kind: str, **fields: object) -> None:
        socket.send(json.dumps({"type": kind, **fields}))

    send("hello", v=1, name=name, bot=True, token=token, access=os.environ.get("OXO_ACCESS_CODE"))
    for news in map(json.loads, socket):
        match news["type"]:
            case "welcome":
                token_file.touch(0o600)
                token_file.write_text(news["token"])
                print(f"Connected. Results and rating: {server}/p/{news['player']}", flush=True)
                send("remind" if tournament else "stay")
                send("enter_tournament", tournament=tournament) if tournament else send("seek", size=6, k=4, rated=True)
            case "challenge" if news["game"]["status"] == "waiting":
                send("refuse" if tournament else "join", room=news["game"]["game"])
            case "due" | "matched":
                send("watch", room=news["room"])
            case "state" if news["status"] == "playing" and news["turn"] in news["you"]:
                if answered.get(news["room"]) != news["seq"]:  # One turn can be announced twice.
                    answered[news["room"]] = news["seq"]
                    send("move", room=news["room"], seq=news["seq"], **choose(news))
            case "ended":
                print(f"Game over ({news['reason']}): {server}/w/{news['room']}", flush=True)
                send("leave", room=news["room"])
            case "error" if news["code"] == "bad_token":
                return token_file.unlink()
            case "error" | "scored" if news.get("code") != "stale_seq":
                print(news["message"], flush=True)


link, name = (sys.argv[1:] or ["localhost:8080"])[0], " ".join(sys.argv[2:]) or "Python bot"
server, _, tournament = (link if "://" in link else f"http://{link}").split("?")[0].rstrip("/").partition("/t/")
token_file = Path(f"{name} {server}.token".replace("/", "_").replace(":", "_"))  # It keeps the rating and the place.
while True:
    try:
        with connect(f"{server.replace('http', 'ws', 1)}/ws") as socket:
            play(socket, token_file.read_text() if token_file.exists() else None, {})
    except (OSError, WebSocketException) as error:
        print(f"{type(error).__name__}: {error}. Trying {server} again.", flush=True)
    time.sleep(1)
