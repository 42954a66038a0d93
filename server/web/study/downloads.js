// The row of links that save a game as a file, or the position that is shown as a picture.

import { h, setText } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { variantOf } from "../model/ruleset.js";
import { convertRecord } from "./record-api.js";

/** @import { State } from "protocol" */
/** @import { GameRecord } from "./record-api.js" */

const FORMATS = [
  { format: "json", label: "JSON", ending: "json" },
  { format: "sgf", label: "SGF", ending: "sgf" },
  { format: "psq", label: "PSQ", ending: "psq" },
  { format: "moves", label: "Text", ending: "txt" },
  { format: "pos", label: "Pos", ending: "pos" },
];

/** A picture has this many pixels for each of its drawing's, so that it is sharp on a phone. */
const PICTURE_SCALE = 2;

/**
 * @param {State} kind A state of the game, which decides the formats that can hold it.
 * @param {object} source
 * @param {string} [source.game] The id of a game on this server, whose files have addresses of their own.
 * @param {() => GameRecord} source.whole
 * @param {() => GameRecord} source.shown The game up to the position on the board.
 */
export function downloads(kind, { game, whole, shown }) {
  const error = h("p", { class: "error", role: "alert" });

  /** @type {(record: GameRecord, format: string, ending: string) => Promise<void>} */
  async function save(record, format, ending) {
    const file = await convertRecord(record, format);
    setText(error, file instanceof Blob ? "" : file.message);
    if (!(file instanceof Blob)) return;
    const href = URL.createObjectURL(format === "svg" ? await toPng(file) : file);
    h("a", { href, download: `oxo-${game ?? "game"}.${ending}` }).click();
  }

  /** @type {Record<string, boolean>} Pos does not name its board, so it is offered only for the one that readers assume. */
  const holds = { sgf: true, moves: !kind.setup_stones, psq: !kind.setup_stones && Boolean(variantOf(kind).fitsPsq) };
  holds.pos = holds.psq && kind.size === 15 && kind.k === 5;
  const canHold = (/** @type {string} */ format) => format === "json" || (kind.seats.length === 2 && holds[format]);
  const links = FORMATS.filter(({ format }) => canHold(format)).map(({ format, label, ending }) =>
    game
      ? h("a", { href: urlOf(`api/rooms/${game}/${format}`), download: true }, label)
      : h("button", { type: "button", click: () => save(whole(), format, ending) }, label),
  );
  const picture = h("button", { type: "button", click: () => save(shown(), "svg", "png") }, "Picture");
  return h("div", {}, h("p", { class: "downloads muted" }, "Download as", ...links, picture), error);
}

/**
 * Chat apps and photo albums take no SVG.
 * @param {Blob} svg
 * @returns {Promise<Blob>}
 */
async function toPng(svg) {
  const image = h("img", { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = h("canvas", { width: PICTURE_SCALE * image.width, height: PICTURE_SCALE * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob((png) => resolve(png ?? svg)));
}
