// A whole bot, for Node 22 or later: `node bot.mjs SERVER_OR_TOURNAMENT_LINK [NAME]`.

import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";

/**
 * Your strategy goes here. This one plays any empty cell.
 * @param {{ size: number, moves: { seat: number, row: number, col: number }[] }} state
 */
function choose({ size, moves }) {
  const cells = Array.from({ length: size * size }, (_, at) => ({ row: Math.floor(at / size), col: at % size }));
  const empty = cells.filter(({ row, col }) => !moves.some((move) => move.row === row && move.col === col));
  return empty[Math.floor(Math.random() * empty.length)];
}

const [link = "localhost:8080", name = "JavaScript bot"] = process.argv.slice(2);
const [server, tournament] = (link.includes("://") ? link : `http://${link}`).replace(/\/?(\?.*)?$/, "").split("/t/");
const tokenFile = encodeURIComponent(`${name} ${server}.token`); // It keeps the bot's rating and its place.

function connect() {
  const socket = new WebSocket(`${server.replace("http", "ws")}/ws`);
  /** @type {(type: string, fields?: object) => void} */
  const send = (type, fields) => socket.send(JSON.stringify({ type, ...fields }));
  const answered = new Map(); // One turn can be announced twice.
  const token = existsSync(tokenFile) ? readFileSync(tokenFile, "utf8") : null;
  socket.onopen = () => send("hello", { v: 1, name, bot: true, token, access: process.env.OXO_ACCESS_CODE });
  socket.onclose = socket.onerror = () => {
    socket.onclose = socket.onerror = null;
    console.log(`No oxo server answers at ${server}. Trying again.`);
    setTimeout(connect, 1000);
  };
  socket.onmessage = ({ data }) => {
    const { type, room, ...news } = JSON.parse(data);
    if (type === "welcome") {
      writeFileSync(tokenFile, news.token, { mode: 0o600 });
      console.log(`Connected. Results and rating: ${server}/p/${news.player}`);
      send(tournament ? "remind" : "stay");
      send(tournament ? "enter_tournament" : "seek", tournament ? { tournament } : { size: 6, k: 4, rated: true });
    } else if (type === "challenge" && news.game.status === "waiting") {
      send(tournament ? "refuse" : "join", { room: news.game.game });
    } else if (type === "due" || type === "matched") {
      send("watch", { room });
    } else if (type === "state" && news.status === "playing" && news.you.includes(news.turn)) {
      if (answered.get(room) !== news.seq) send("move", { room, seq: news.seq, ...choose(news) });
      answered.set(room, news.seq);
    } else if (type === "ended") {
      console.log(`Game over (${news.reason}): ${server}/w/${room}`);
      send("leave", { room });
    } else if (news.code === "bad_token") {
      rmSync(tokenFile);
      socket.close();
    } else if (type === "scored" || (type === "error" && news.code !== "stale_seq")) {
      console.log(news.message);
    }
  };
}

connect();
