// The page at `/import`, which opens a game from a file or from pasted text. The server parses the record but does not
// store it, so it is kept in `history.state` to survive a reload.

import { linkButton } from "../components/link-button.js";
import { setTitle } from "../components/page.js";
import { field, h, setText } from "../lib/dom.js";
import { replaceUrl, urlOf } from "../lib/navigation.js";
import { showViewer } from "./viewer.js";

/** @import { State } from "protocol" */
/** @import { PageContext } from "../components/page.js" */

/** The server's limit on a record's size, checked here to save uploading a file that it would refuse. */
const MAX_RECORD_KIB = 256;

/** @param {PageContext} context */
export function importPage(context) {
  if (history.state?.record) return showRecord(context, history.state.record);
  const error = h("p", { class: "error", role: "alert" });

  /** @param {Blob | undefined} body */
  async function upload(body) {
    if (!body) return;
    if (body.size > MAX_RECORD_KIB * 1024) return setText(error, `A record has at most ${MAX_RECORD_KIB} KiB.`);
    const reply = await fetch(urlOf("api/records"), { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({ message: "The server could not be reached. Try again." }));
    if (reply.type !== "record") setText(error, reply.message);
    else if (!context.signal.aborted) showRecord(context, reply);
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
  setTitle("Open a game");
  context.show(
    h(
      "form",
      { class: "page stack", submit },
      h("h1", {}, "Open a game"),
      h("p", { class: "muted" }, "oxo's JSON, SGF, Piskvork's PSQ, or a list of moves."),
      field("A file", file),
      field("Or paste it", text),
      error,
      h("button", { class: "button primary" }, "Open"),
    ),
  );
}

/**
 * @param {PageContext} context
 * @param {State} record
 */
function showRecord(context, record) {
  const another = linkButton("Open another game", "import");
  showViewer(context, record, { extras: [another], onStep: (move) => replaceUrl(`import#${move}`, { record }) });
}
