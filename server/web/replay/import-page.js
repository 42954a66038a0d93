// The page at `/import`, which opens games from a file or from pasted text, and with `?saved=ID` one from the library.
// The server stores nothing that it only reads, so an open game is kept in `history.state` to survive a reload.

import { linkButton } from "../components/link-button.js";
import { showNotFound } from "../components/not-found.js";
import { setTitle } from "../components/page.js";
import { button, checkbox, field, h, numberOptions, setOptions, setText } from "../lib/dom.js";
import { navigate, replaceUrl } from "../lib/navigation.js";
import { SIZES } from "../model/settings.js";
import { VARIANTS } from "../model/variants.js";
import { readAllRecords, saveRecords } from "../study/record-api.js";
import { summarize } from "../study/record-row.js";
import { fileGames } from "./file-games.js";
import { Viewer } from "./viewer.js";

export { loadStyles } from "../study/styles.js";

/** @import { State } from "protocol" */
/** @import { PageContext } from "../components/page.js" */
/** @import { ViewerOptions } from "./viewer.js" */
/** @import { FileGame } from "./file-games.js" */

/** The server's limit on a file's size, checked here to save uploading one that it would refuse. */
const MAX_FILE_MIB = 16;

const ROWS_FROM_TOP =
  "Rows were counted from the top, as in oxo's text files. If the game is upside down, open it again and tick “pos”.";

/** @type {FileGame[]} The games of the last file that had several, so that Back returns to their list. */
let lastFile = [];

/** @param {PageContext} context */
export async function importPage(context) {
  const saved = new URLSearchParams(location.search).get("saved");
  if (saved) {
    const record = await context.connection.request({ type: "open_saved", saved });
    if (context.signal.aborted) return;
    if (record.type !== "record") return showNotFound(context);
    return void new Viewer(context, record, { path: `import?saved=${encodeURIComponent(saved)}`, saved, extras: [] });
  }
  if (history.state?.record) return showRecord(context, history.state.record);
  if (history.state?.isList && lastFile.length > 0) return showList(context);
  setTitle("Open a game");
  context.show(uploadForm(context));
}

/** @param {PageContext} context */
function uploadForm(context) {
  const error = h("p", { class: "error", role: "alert" });
  const progress = h("progress", { hidden: true, "aria-label": "Games read" });
  const [size, k, variant] = [h("select"), h("select"), h("select")];
  setOptions(size, [["", "Usual"], ...numberOptions(SIZES[0], Math.max(...SIZES))], "");
  setOptions(k, [["", "Usual"], ...numberOptions(SIZES[0], Math.max(...SIZES))], "");
  setOptions(
    variant,
    [["", "None"], ...VARIANTS.map((it) => /** @type {[string, string]} */ ([it.name, it.title]))],
    "",
  );
  const isPos = checkbox(" A list of moves counts rows from the bottom, as the board does (pos)");
  const asGomoku = checkbox(" Read SGF as Gomoku, even if it says that it is Go");
  const more = h(
    "details",
    {},
    h("summary", {}, "If the file does not say"),
    h(
      "div",
      { class: "stack" },
      h("div", { class: "input-row" }, field("Size", size), field("In a row", k), field("Variant", variant)),
      asGomoku[0],
    ),
  );
  let reading = new AbortController();
  context.signal.addEventListener("abort", () => reading.abort());

  /** @param {Blob | undefined} body */
  async function upload(body) {
    if (!body) return;
    if (body.size > MAX_FILE_MIB << 20) return setText(error, `A file of games has at most ${MAX_FILE_MIB} MiB.`);
    reading.abort();
    const [{ signal }, games] = [(reading = new AbortController()), /** @type {FileGame[]} */ ([])];
    const from = (isPos[1].checked || (body instanceof File && /\.pos(\.txt)?$/i.test(body.name))) && "pos";
    const options = { size: size.value, k: k.value, variant: variant.value, from, as_gomoku: asGomoku[1].checked };
    progress.removeAttribute("value");
    progress.hidden = false;
    const failure = await readAllRecords(body, options, signal, (game, json) => {
      if (game.type === "error") games.push({ json, problems: [game.message] });
      else games.push({ json, summary: summarize(game), problems: game.warnings ?? [] });
      [progress.max, progress.value] = [game.games ?? 1, games.length];
    });
    if (signal.aborted) return;
    progress.hidden = true;
    const problem = failure || (games.some((it) => it.summary) ? "" : games[0].problems[0]);
    setText(error, problem);
    more.open ||= problem.includes("as Gomoku") || problem.includes("; if ");
    if (problem) return;
    if (games.length === 1) {
      const record = JSON.parse(games[0].json);
      const isBareList =
        !from && /^[a-z\d\s,.;]*$/i.test(await body.slice(0, 2000).text()) && !/\d,\d/.test(await body.text());
      record.warnings.push(...(isBareList ? [ROWS_FROM_TOP] : []));
      return showRecord(context, record);
    }
    lastFile = games;
    replaceUrl("import", { isList: true });
    showList(context);
  }

  /** Whether the file was chosen after the text was last edited. Open takes the newer of the two. */
  let isFileNewer = false;
  const chooseFile = () => {
    isFileNewer = true;
    upload(file.files?.[0]);
  };
  const file = h("input", { type: "file", change: chooseFile });
  const text = h("textarea", {
    rows: 5,
    placeholder: "h8 i9 h9 …",
    spellcheck: "false",
    input: () => (isFileNewer = false),
  });
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const pasted = text.value.trim() ? new Blob([text.value]) : undefined;
    const body = isFileNewer ? (file.files?.[0] ?? pasted) : (pasted ?? file.files?.[0]);
    if (body) upload(body);
    else setText(error, "Choose a file, or paste a game.");
  };
  return h(
    "form",
    { class: "page stack study", submit },
    h("h1", {}, "Open a game"),
    h(
      "p",
      { class: "muted" },
      "oxo's JSON, SGF, a file of Piskvork, RenjuNet or PlayOK, or a list of moves. A file may have many games.",
    ),
    field("A file", file),
    field("Or paste it", text),
    isPos[0],
    more,
    progress,
    error,
    h("button", { class: "button primary" }, "Open"),
  );
}

/** @param {PageContext} context */
function showList(context) {
  setTitle("Games in a file");
  context.show(fileGames(context, lastFile, ({ json }) => navigate("import", { record: JSON.parse(json) })));
}

/**
 * @param {PageContext} context
 * @param {State & { warnings?: string[] }} record
 */
function showRecord(context, record) {
  const status = h("p", { role: "status" });
  const save = button("Save to My games", async () => {
    const reply = await saveRecords(context.connection, JSON.stringify(record));
    if (reply.type === "saved") options.saved = reply.saved[0];
    setText(status, reply.type === "error" ? reply.message : "Saved to My games.");
  });
  const notices = (record.warnings ?? []).map((warning) => h("p", { class: "warnings" }, warning));
  const buttons = h("div", { class: "buttons" }, save, linkButton("Open another game", "import"));
  /** @type {ViewerOptions} */
  const options = { path: "import", kept: { record }, notices, extras: [buttons, status] };
  new Viewer(context, record, options);
}
