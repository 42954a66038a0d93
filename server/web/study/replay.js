// `/w/ROOM-N#MOVE`: one game of this server, move by move.

import { rename, urlOf } from "../address.js";
import { h } from "../dom.js";
import { missingPage } from "../pages/missing.js";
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
    extras: [
      h("a", { class: "button", href: urlOf(`${record.you.length ? "r" : "w"}/${record.room}`) }, "Go to the room"),
      h("p", { class: "downloads quiet" }, "Download as", ...formatsFor(record).map(download)),
      h("p", { class: "quiet" }, "Arrow keys step. This page's address points at the move shown."),
    ],
    moved: (move) => rename(`w/${id}#${move}`),
  });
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
