// The page at `/w/ROOM-N#MOVE`, which replays game N of a room on this server.

import { linkButton } from "../components/link-button.js";
import { showNotFound } from "../components/not-found.js";
import { h, setText } from "../lib/dom.js";
import { replaceUrl, urlOf } from "../lib/navigation.js";
import { isSoloGame } from "../model/state.js";
import { OFFER_TEXTS, formatChatLine, seatName } from "../model/text.js";
import { RoomClient } from "../net/room-client.js";
import { showViewer } from "./viewer.js";

/** @import { State } from "protocol" */
/** @import { PageContext } from "../components/page.js" */

/**
 * @param {PageContext} context
 * @param {string} game
 */
export async function replayPage(context, game) {
  const record = await context.connection.request({ type: "replay", game });
  if (context.signal.aborted) return;
  if (record.type !== "record") return showNotFound(context);
  const id = `${record.room}-${record.game}`;
  const download = (/** @type {[string, string]} */ [format, label]) =>
    h("a", { href: urlOf(`api/rooms/${id}/${format}`), download: true }, label);
  showViewer(context, record, {
    notice:
      record.you.length && record.status === "finished" && !isSoloGame(record)
        ? roomNotice(context, record)
        : undefined,
    extras: [
      linkButton("Go to the room", `${record.you.length ? "r" : "w"}/${record.room}`),
      h("p", { class: "downloads muted" }, "Download as", ...formatsFor(record).map(download)),
      h("p", { class: "muted" }, "Arrow keys step. This page's address points at the move shown."),
    ],
    onStep: (move) => replaceUrl(`w/${id}#${move}`),
  });
}

/**
 * A banner for a player who is reviewing their game. It stays subscribed to the room, and appears when there is an
 * offer, a chat message or a new game.
 * @param {PageContext} context
 * @param {State} record
 */
function roomNotice({ connection, signal }, record) {
  const room = new RoomClient(connection);
  const text = h("p", { role: "status" });
  const back = linkButton("Back to the game", `r/${record.room}`, "primary");
  const element = h("div", { class: "offer", hidden: true }, text, back);
  room.onChange = () => {
    const { state } = room;
    if (!state) return;
    const offer = state.offers?.find(({ awaiting }) => awaiting.some((seat) => state.you.includes(seat)));
    const line = room.chat.slice(-1).find(({ seat }) => !state.you.includes(seat ?? -1));
    const sentences = [
      state.status === "playing" && "Another game is under way.",
      offer && `${seatName(state, offer.seat)} ${OFFER_TEXTS[offer.what]}.`,
      line && formatChatLine(line),
    ];
    setText(text, sentences.filter(Boolean).join(" "));
    element.hidden = !text.textContent;
  };
  signal.addEventListener("abort", () => room.close());
  room.enter({ type: "watch", room: record.room });
  return element;
}

/**
 * The formats in which a game can be downloaded. Only JSON can hold more than two players.
 * @param {State} record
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
