// The list of the games in a file, from which the user opens one or saves all.

import { linkButton } from "../components/link-button.js";
import { button, field, h, setChildren, setText } from "../lib/dom.js";
import { saveInHistory } from "../lib/navigation.js";
import { saveRecords } from "../study/record-api.js";
import { recordRow } from "../study/record-row.js";

/** @import { PageContext } from "../components/page.js" */
/** @import { RecordSummary } from "../study/record-row.js" */

/**
 * @typedef {object} FileGame One game of a file. It is kept as text, which takes a fraction of the memory.
 * @property {string} json
 * @property {RecordSummary} [summary] It has none if it cannot be read.
 * @property {string[]} problems Why it cannot be read, or else what was left out of it.
 */

const ROWS_AT_A_TIME = 50;
/** The most bytes of games that are saved in one request. The server takes 512 KiB. */
const BATCH_BYTES = 400_000;

const count = (/** @type {number} */ number) => `${number.toLocaleString("en")} game${number === 1 ? "" : "s"}`;

/**
 * @param {PageContext} context
 * @param {FileGame[]} games
 * @param {(game: FileGame) => void} onOpen
 */
export function fileGames({ connection, signal }, games, onOpen) {
  const [readable, troubled] = [games.filter((it) => it.summary), games.filter((it) => it.problems.length)];
  const [list, status] = [h("ul", { class: "game-list card" }), h("p", { role: "status" })];
  const progress = h("progress", { max: readable.length, hidden: true, "aria-label": "Games saved" });
  const filter = h("input", { value: history.state?.filter ?? "", input: () => render(ROWS_AT_A_TIME) });
  const open = (/** @type {FileGame} */ game) => {
    saveInHistory({ filter: filter.value });
    onOpen(game);
  };
  const onlyTroubled = h("input", { type: "checkbox", change: () => render(ROWS_AT_A_TIME) });
  const more = button("More games", () => render(list.children.length + ROWS_AT_A_TIME));
  const saveButton = button(`Save all ${count(readable.length)} to My games`, saveAll, "primary");
  saveButton.hidden = readable.length === 0;

  /** @param {number} rows */
  function render(rows) {
    const wanted = filter.value.trim().toLowerCase();
    const hasText = (/** @type {FileGame} */ { summary: it }) =>
      !wanted || (it && [...it.names, it.title, it.date].some((text) => text.toLowerCase().includes(wanted)));
    const matches = (onlyTroubled.checked ? troubled : games).filter(hasText);
    const row = (/** @type {FileGame} */ game) => {
      const problems = game.problems.length > 0 && h("p", { class: "warnings game-row" }, game.problems.join(" "));
      const opener =
        game.summary &&
        h("button", { type: "button", class: "game-row", click: () => open(game) }, ...recordRow(game.summary));
      return h("li", {}, opener, problems);
    };
    setChildren(list, ...matches.slice(0, rows).map(row));
    more.hidden = matches.length <= rows;
  }

  async function saveAll() {
    [saveButton.disabled, progress.hidden] = [true, false];
    let done = 0;
    for (const batch of batches(readable)) {
      const reply = await saveRecords(connection, batch.join("\n"));
      if (reply.type === "error" || signal.aborted) {
        saveButton.disabled = false;
        // A game that is saved again is kept once, so the user can simply press the button again.
        return setText(
          status,
          `Saved ${count(done)} of ${readable.length}. ${reply.type === "error" ? reply.message : ""}`,
        );
      }
      progress.value = done += batch.length;
    }
    progress.hidden = saveButton.hidden = true;
    setChildren(status, `Saved ${count(done)}. `, linkButton("Go to My games", "my"));
  }

  render(ROWS_AT_A_TIME);
  const unreadable = games.length - readable.length;
  return h(
    "div",
    { class: "page stack" },
    h("h1", {}, `The file has ${count(games.length)}`),
    unreadable > 0 && h("p", { class: "error" }, `${count(unreadable)} cannot be read.`),
    saveButton,
    progress,
    status,
    field("Find a name, an event or a date", filter),
    troubled.length > 0 &&
      h("label", {}, onlyTroubled, ` Show only the ${count(troubled.length)} with an error or a warning`),
    list,
    more,
  );
}

/** @param {FileGame[]} games */
function* batches(games) {
  let [batch, bytes] = [/** @type {string[]} */ ([]), 0];
  for (const { json } of games) {
    const { length } = new TextEncoder().encode(json);
    if (batch.length > 0 && bytes + length > BATCH_BYTES) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(json);
    bytes += length;
  }
  yield batch;
}
