// The form that creates a tournament.

import { RulesetFields } from "../../components/ruleset-fields.js";
import { checkbox, field, h, numberOptions, range, setOptions, setText } from "../../lib/dom.js";
import { navigate } from "../../lib/navigation.js";
import { gameOf, hasRatings, lackedBy } from "../../model/ruleset.js";
import { drawWarning, settingsFromQuery, settingsOfGame, toRuleset, withChanges } from "../../model/settings.js";
import { GAMES } from "../../model/variants.js";
import { newIdempotencyKey } from "../../net/create-room.js";
import { SYSTEM_LABELS, formatInterval } from "./text.js";

/** @import { System } from "protocol" */
/** @import { PageContext } from "../../components/page.js" */
/** @import { SelectOption } from "../../lib/dom.js" */

const MOVE_SECONDS = [0.5, 1, 2, 5, 10, 15, 30, 60, 300];
/** @type {{ choices: SelectOption[], usual: string }} How many rounds there are. */
const SWISS_ROUNDS = { choices: [["", "As needed"], ...numberOptions(1, 20)], usual: "" };
/** @type {typeof SWISS_ROUNDS} How often a round begins. */
const LADDER_ROUNDS = {
  choices: [10_000, 60_000, 600_000, 3_600_000].map((ms) => [ms, `Every ${formatInterval(ms)}`]),
  usual: "600000",
};

/** @param {PageContext} context */
export function createForm({ connection, signal }) {
  const title = h("input", { placeholder: "Tournament", autocomplete: "off", dir: "auto", maxlength: 400 });
  const [system, rounds, time] = range(1, 3).map(() => h("select"));
  setOptions(system, Object.entries(SYSTEM_LABELS), "round_robin");
  let board = settingsFromQuery(new URLSearchParams("size=15&k=5"));
  // These listeners run before the form's own, which renders the change.
  const fields = new RulesetFields(connection, (changes) => (board = withChanges(board, changes)));
  const games = GAMES.filter(({ ruleset }) => ruleset.players === 2 && !lackedBy(connection.welcome, ruleset));
  const game = h("select", {
    change() {
      const picked = games.find(({ id }) => id === game.value);
      if (picked) board = withChanges(board, settingsOfGame(picked));
    },
  });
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
    const chosen = gameOf(board);
    /** @type {SelectOption[]} */
    const options = games.map(({ id, name }) => [id, name]);
    setOptions(game, chosen ? options : [...options, ["", "Custom"]], chosen?.id ?? "");
    fields.render(board);
    const [, rated] = boxes[1];
    rated.disabled = !hasRatings(toRuleset(board));
    if (rated.disabled) rated.checked = false;
    const { choices, usual } = system.value === "ladder" ? LADDER_ROUNDS : SWISS_ROUNDS;
    setOptions(rounds, choices, choices.some(([value]) => String(value) === rounds.value) ? rounds.value : usual);
    rounds.disabled = system.value === "round_robin";
    setText(warning, drawWarning(board));
    setText(error, "");
    key = newIdempotencyKey();
  }

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    if (!fields.validate()) return;
    const [opening, rated, listed] = boxes.map(([, box]) => box.checked);
    const reply = await connection.request({
      type: "create_tournament",
      title: title.value.trim() || null,
      system: /** @type {System} */ (system.value),
      rounds: (system.value === "swiss" && Number(rounds.value)) || null,
      round_ms: system.value === "ladder" ? Number(rounds.value) : null,
      ...toRuleset(board),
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
    h("div", { class: "input-row" }, field("Title", title), field("Game", game)),
    h(
      "div",
      { class: "settings" },
      field("System", system),
      field("Rounds", rounds),
      fields.size,
      fields.k,
      field("Time for a move", time),
    ),
    h("div", { class: "options" }, ...boxes.map(([label]) => label)),
    h(
      "details",
      {},
      h("summary", {}, "More rules"),
      h("div", { class: "options" }, fields.rows, fields.opening, fields.start, fields.exact),
    ),
    warning,
    error,
    h("button", { class: "button primary large" }, "Create the tournament"),
  );
}
