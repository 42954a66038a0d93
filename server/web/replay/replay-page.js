// `/w/ROOM-N#MOVE`: one game of this server, move by move.

import { rename, urlOf } from "../lib/navigation.js";
import { h, setText } from "../lib/dom.js";
import { Room } from "../net/room-client.js";
import { missingPage } from "../components/not-found.js";
import { isOnlyPerson } from "../model/state.js";
import { WISHES, nameOf, said } from "../model/text.js";
import { showGame } from "./viewer.js";

/** @import { Visit } from "../main.js" */

/**
 * @param {Visit} visit
 * @param {string} game
 */
export async function replayPage(visit, game) {
  const record = await visit.link.ask({ type: "replay", game });
  if (visit.signal.aborted) return;
  if (record.type !== "record") return missingPage(visit);
  const id = `${record.room}-${record.game}`;
  const download = (/** @type {[string, string]} */ [format, label]) =>
    h("a", { href: urlOf(`api/rooms/${id}/${format}`), download: true }, label);
  showGame(visit, record, {
    news:
      record.you.length && record.status === "finished" && !isOnlyPerson(record) ? newsFrom(visit, record) : undefined,
    extras: [
      h("a", { class: "button", href: urlOf(`${record.you.length ? "r" : "w"}/${record.room}`) }, "Go to the room"),
      h("p", { class: "downloads quiet" }, "Download as", ...formatsFor(record).map(download)),
      h("p", { class: "quiet" }, "Arrow keys step. This page's address points at the move shown."),
    ],
    moved: (move) => rename(`w/${id}#${move}`),
  });
}

/**
 * Keeps a player in the room while they look back, and says when they are wanted there.
 * @param {Visit} visit
 * @param {import("protocol").State} record
 */
function newsFrom({ link, signal }, record) {
  const [room, text] = [new Room(link), h("p", { role: "status" })];
  const back = h("a", { class: "button primary", href: urlOf(`r/${record.room}`) }, "Back to the game");
  const element = h("div", { class: "offer", hidden: true }, text, back);
  room.onChange = () => {
    const { state } = room;
    if (!state) return;
    const offer = state.offers?.find(({ awaiting }) => awaiting.some((seat) => state.you.includes(seat)));
    const line = room.chat.slice(-1).find(({ seat }) => !state.you.includes(seat ?? -1));
    const news = [
      state.status === "playing" && "Another game is under way.",
      offer && `${nameOf(state, offer.seat)} ${WISHES[offer.what]}.`,
      line && said(line),
    ];
    setText(text, news.filter(Boolean).join(" "));
    element.hidden = !text.textContent;
  };
  signal.addEventListener("abort", () => room.close());
  room.enter({ type: "watch", room: record.room });
  return element;
}

/**
 * @param {import("protocol").State} record
 * @returns {[format: string, label: string][]}
 */
function formatsFor({ seats }) {
  return seats.length > 2
    ? [["json", "JSON"]]
    : [
        ["json", "JSON"],
        ["sgf", "SGF"],
        ["psq", "PSQ"],
        ["moves", "Text"],
      ];
}
