// The form that creates a tournament.

import { checkbox, field, h, numberOptions, range, setOptions, setText } from "../../lib/dom.js";
import { navigate } from "../../lib/navigation.js";
import { SIZE_OPTIONS, drawWarning, withSize } from "../../model/settings.js";
import { newIdempotencyKey } from "../../net/create-room.js";
import { SYSTEM_LABELS } from "./text.js";

/** @import { System } from "protocol" */
/** @import { PageContext } from "../../components/page.js" */

const MOVE_SECONDS = [0.5, 1, 2, 5, 10, 15, 30, 60, 300];

/** @param {PageContext} context */
export function createForm({ connection, signal }) {
  const title = h("input", { placeholder: "Tournament", autocomplete: "off", dir: "auto", maxlength: 400 });
  const [system, rounds, size, k, time] = range(1, 5).map(() => h("select"));
  setOptions(system, Object.entries(SYSTEM_LABELS), "round_robin");
  setOptions(rounds, [["", "As needed"], ...numberOptions(1, 20)], "");
  let board = { size: 15, k: 5, players: 2 };
  setOptions(size, SIZE_OPTIONS, board.size);
  setOptions(
    time,
    MOVE_SECONDS.map((it) => [it * 1000, `${it} s`]),
    10_000,
  );
  const boxes = ["Start from random openings", "Rated", "Show it in the lobby"].map((label) => checkbox(label));
  const warning = h("p", { class: "muted", "aria-live": "polite" });
  const error = h("p", { class: "error", role: "alert" });
  // The idempotency key changes with the form, so a double submit creates one tournament.
  let key = "";

  function change() {
    board = { ...board, k: Number(k.value) || board.k };
    if (board.size !== Number(size.value)) board = withSize(board, Number(size.value));
    setOptions(k, numberOptions(3, board.size), board.k);
    rounds.disabled = system.value !== "swiss";
    setText(warning, drawWarning(board));
    setText(error, "");
    key = newIdempotencyKey();
  }

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    const [opening, rated, listed] = boxes.map(([, box]) => box.checked);
    const reply = await connection.request({
      type: "create_tournament",
      title: title.value.trim() || null,
      system: /** @type {System} */ (system.value),
      rounds: (!rounds.disabled && Number(rounds.value)) || null,
      size: Number(size.value),
      k: Number(k.value),
      move_ms: Number(time.value),
      opening,
      rated,
      listed,
      key,
    });
    if (reply.type === "error") setText(error, reply.message);
    if (reply.type === "tournament" && !signal.aborted) navigate(`t/${reply.tournament}`);
  }

  change();
  return h(
    "form",
    { class: "card stack padded", submit, change },
    field("Title", title),
    h(
      "div",
      { class: "settings" },
      field("System", system),
      field("Rounds", rounds),
      field("Size", size),
      field("In a row", k),
      field("Time for a move", time),
    ),
    h("div", { class: "options" }, ...boxes.map(([label]) => label)),
    warning,
    error,
    h("button", { class: "button primary large" }, "Create the tournament"),
  );
}
