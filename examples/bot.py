"""A bot on the socket. Run `pip install websockets`, then `python bot.py SERVER_OR_TOURNAMENT_LINK [NAME]`."""

import json
import os
import random
import sys
import time
from pathlib import Path
from typing import Any

from websockets import WebSocketException
from websockets.sync.client import ClientConnection, connect

VARIANTS = ["swap2", "renju", "ultimate", "gravity", "misere"]  # What `choose` can play, beside plain K in a row.


def choose(state: dict[str, Any]) -> dict[str, Any]:  # Your strategy goes here. This one plays any legal move.
    if "choices" in state:  # An opening rule asks for a choice, such as a colour, in place of a move.
        return {"choice": random.choice(state["choices"])}
    cells = [[row, col] for row in range(state.get("rows", state["size"])) for col in range(state["size"])]
    closed = [[move["row"], move["col"]] for move in state["moves"]] + state.get("forbidden", [])
    row, col = random.choice(state.get("legal") or [cell for cell in cells if cell not in closed])
    return {"row": row, "col": col}


def play(socket: ClientConnection, token: str | None, last_seq: dict[str, int], seats: dict[str, int]) -> None:
    def send(kind: str, **fields: object) -> None:
        socket.send(json.dumps({"type": kind, **fields}))

    send("hello", v=1, name=name, bot=True, token=token, variants=VARIANTS, access=os.environ.get("OXO_ACCESS_CODE"))
    for event in map(json.loads, socket):
        match event["type"]:
            case "welcome":
                token_file.touch(0o600)
                token_file.write_text(event["token"])
                print(f"Connected. Results and rating: {server}/p/{event['player']}", flush=True)
                send("remind" if tournament else "stay")  # Both ask for `due`; `stay` also lists it in the lobby.
                send("enter_tournament", tournament=tournament) if tournament else send("seek", size=6, k=4, rated=True)
            case "challenge" if event["game"]["status"] == "waiting":
                send("refuse" if tournament else "join", room=event["game"]["game"])
            case "due" | "matched":  # It is our turn, or a game has begun. `watch` fetches the room's state.
                send("watch", room=event["room"])
            case "state" if event["status"] == "playing":
                seats[event["room"]] = event["you"][0]
                # Move once, even if a turn is announced twice.
                if event["turn"] in event["you"] and last_seq.get(event["room"]) != event["seq"]:
                    last_seq[event["room"]] = event["seq"]
                    action = choose(event)
                    send("choose" if "choice" in action else "move", room=event["room"], seq=event["seq"], **action)
            case "ended":
                result = {None: "Nobody won", seats.pop(event["room"], -1): "I won"}.get(event["winner"], "I lost")
                print(f"Game over ({event['reason']}): {server}/w/{event['room']} {result}.", flush=True)
                send("leave", room=event["room"])
            case "error" if event["code"] == "bad_token":  # The server does not know us, so reconnect as a new player.
                return token_file.unlink()
            case "error" | "scored" | "tournament_update" if event.get("code") != "stale_seq":
                print(event["message"], flush=True)


url, name = (sys.argv[1:] or ["localhost:8080"])[0], " ".join(sys.argv[2:]) or "Python bot"
server, _, tournament = (url if "://" in url else f"http://{url}").split("?")[0].rstrip("/").partition("/t/")
token_file = Path(f"{name} {server}.token".replace("/", "_").replace(":", "_"))  # The bot's identity across restarts.
while True:  # Reconnect whenever the connection ends.
    try:
        with connect(f"{server.replace('http', 'ws', 1)}/ws") as socket:
            play(socket, token_file.read_text() if token_file.exists() else None, {}, {})
    except (OSError, WebSocketException) as error:
        print(f"{type(error).__name__}: {error}. Trying {server} again.", flush=True)
    time.sleep(1)
