// A bot on the socket, for Node 22 or later: `node bot.mjs SERVER_OR_TOURNAMENT_LINK [NAME]`.

import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const variants = ["swap2", "renju", "ultimate", "gravity", "misere"]; // What `choose` can play, beside plain K in a row.

/**
 * Your strategy goes here. This one plays any legal move. If there are `choices`, an opening rule asks for one of them.
 * @param {{ size: number, rows?: number, moves: { seat: number, row: number, col: number }[],
 *   legal?: number[][], forbidden?: number[][], choices?: string[] }} state
 */
function choose({ size, rows = size, moves, legal, forbidden = [], choices }) {
  if (choices) return { choice: choices[Math.floor(Math.random() * choices.length)] };
  const cells = Array.from({ length: rows * size }, (_, i) => [Math.floor(i / size), i % size]);
  const closed = [...moves.map(({ row, col }) => [row, col]), ...forbidden];
  const open = legal ?? cells.filter(([row, col]) => !closed.some((cell) => cell[0] === row && cell[1] === col));
  const [row, col] = open[Math.floor(Math.random() * open.length)];
  return { row, col };
}

const [url = "localhost:8080", name = "JavaScript bot"] = process.argv.slice(2);
const [server, tournament] = (url.includes("://") ? url : `http://${url}`).replace(/\/?(\?.*)?$/, "").split("/t/");
const tokenFile = encodeURIComponent(`${name} ${server}.token`); // The bot's identity across restarts.

function connect() {
  const socket = new WebSocket(`${server.replace("http", "ws")}/ws`);
  /** @type {(type: string, fields?: object) => void} */
  const send = (type, fields) => socket.send(JSON.stringify({ type, ...fields }));
  const lastSeq = new Map(); // By room, so that a turn that is announced twice gets one move.
  const seats = new Map(); // This bot's seat in each room.
  const token = existsSync(tokenFile) ? readFileSync(tokenFile, "utf8") : null;
  socket.onopen = () => send("hello", { v: 1, name, bot: true, token, variants, access: process.env.OXO_ACCESS_CODE });
  socket.onclose = socket.onerror = () => {
    socket.onclose = socket.onerror = null;
    console.log(`No oxo server answers at ${server}. Trying again.`);
    setTimeout(connect, 1000);
  };
  socket.onmessage = ({ data }) => {
    const { type, room, ...event } = JSON.parse(data);
    if (type === "welcome") {
      writeFileSync(tokenFile, event.token, { mode: 0o600 });
      console.log(`Connected. Results and rating: ${server}/p/${event.player}`);
      send(tournament ? "remind" : "stay"); // Both ask for `due`; `stay` also lists the bot in the lobby.
      send(tournament ? "enter_tournament" : "seek", tournament ? { tournament } : { size: 6, k: 4, rated: true });
    } else if (type === "challenge" && event.game.status === "waiting") {
      send(tournament ? "refuse" : "join", { room: event.game.game });
    } else if (type === "due" || type === "matched") {
      send("watch", { room }); // It is our turn, or a game has begun. `watch` fetches the room's state.
    } else if (type === "state" && event.status === "playing") {
      seats.set(room, event.you[0]);
      if (!event.you.includes(event.turn) || lastSeq.get(room) === event.seq) return;
      lastSeq.set(room, event.seq);
      const action = choose(event);
      send("choice" in action ? "choose" : "move", { room, seq: event.seq, ...action });
    } else if (type === "ended") {
      const result = event.winner === null ? "Nobody won" : event.winner === seats.get(room) ? "I won" : "I lost";
      console.log(`Game over (${event.reason}): ${server}/w/${room} ${result}.`);
      seats.delete(room);
      send("leave", { room });
    } else if (event.code === "bad_token") {
      rmSync(tokenFile); // The server does not know this token, so reconnect as a new player.
      socket.close();
    } else if (["scored", "tournament_update"].includes(type) || (type === "error" && event.code !== "stale_seq")) {
      console.log(event.message);
    }
  };
}

connect();
