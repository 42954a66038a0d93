// `/import`: a game from a file. The server reads it and keeps nothing, so the history entry holds it.

import { rename, urlOf } from "../lib/navigation.js";
import { field, h, setText } from "../lib/dom.js";
import { showGame } from "./viewer.js";

/** @import { State } from "protocol" */
/** @import { Visit } from "../main.js" */

/** The server's limit. A larger file is not worth sending. */
const LARGEST_KIB = 256;

/** @param {Visit} visit */
export function importPage(visit) {
  if (history.state?.record) return open(visit, history.state.record);
  const complaint = h("p", { class: "complaint", role: "alert" });

  /** @param {Blob | undefined} body */
  async function read(body) {
    if (!body) return;
    if (body.size > LARGEST_KIB * 1024) return setText(complaint, `A record has at most ${LARGEST_KIB} KiB.`);
    const answer = await fetch(urlOf("api/records"), { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({ message: "The server could not be reached. Try again." }));
    if (answer.type !== "record") setText(complaint, answer.message);
    else if (!visit.signal.aborted) open(visit, answer);
  }

  const file = h("input", { type: "file", change: () => read(file.files?.[0]) });
  const text = h("textarea", { rows: 5, placeholder: "h8 i9 h9 …", spellcheck: "false" });
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    read(new Blob([text.value]));
  };
  document.title = "Open a game · oxo";
  visit.show(
    h(
      "form",
      { class: "sheet stack", submit },
      h("h1", {}, "Open a game"),
      h("p", { class: "quiet" }, "oxo's JSON, SGF, Piskvork's PSQ, or a list of moves."),
      field("A file", file),
      field("Or paste it", text),
      complaint,
      h("button", { class: "button primary" }, "Open"),
    ),
  );
}

/**
 * @param {Visit} visit
 * @param {State} record
 */
function open(visit, record) {
  const another = h("a", { class: "button", href: urlOf("import") }, "Open another game");
  showGame(visit, record, { extras: [another], moved: (move) => rename(`import#${move}`, { record }) });
}
