// `/tournaments`: those that are listed, the user's own, and the form for a new one.

import { navigate, urlOf } from "../../lib/navigation.js";
import { field, h, range, setOptions, setText } from "../../lib/dom.js";
import { newIdempotencyKey } from "../../net/room-client.js";
import { SIZES, settingsFromQuery, drawWarning } from "../../model/settings.js";
import { displayName, formatRules } from "../../model/text.js";
import { formatClock } from "../shared/public-games.js";
import { checkbox, loadMoreButton, section, showWithTabs } from "../shared/layout.js";

/** @import { System, TournamentSettings, TournamentStatus, TournamentSummary } from "protocol" */
/** @import { PageContext } from "../../main.js" */

/** @type {Record<TournamentStatus, string>} */
export const STATUS_LABELS = { open: "Open", running: "Running", finished: "Finished", cancelled: "Cancelled" };

/** @type {Record<System, string>} */
const SYSTEM_LABELS = { round_robin: "Round robin", swiss: "Swiss" };

const MOVE_SECONDS = [0.5, 1, 2, 5, 10, 15, 30, 60, 300];

/** @param {TournamentSettings} settings */
export function formatTournamentSettings(settings) {
  const clock = formatClock({ initial_ms: settings.move_ms, per_move: true });
  return [
    SYSTEM_LABELS[settings.system],
    formatRules(settings),
    clock,
    settings.opening && "random openings",
    settings.rated && "rated",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {TournamentSummary} summary */
export function tournamentRow({ tournament, organiser, status, players, settings }) {
  const about = h(
    "small",
    {},
    `By ${displayName(organiser)} · ${players} entered · ${formatTournamentSettings(settings)}`,
  );
  const statusLabel = h(
    "span",
    { class: status === "open" ? "row-status is-highlighted" : "row-status" },
    STATUS_LABELS[status],
  );
  const what = h("span", { class: "title-block" }, h("b", {}, h("bdi", {}, settings.title)), about);
  return h("li", {}, h("a", { class: "game-row", href: urlOf(`t/${tournament}`) }, what, statusLabel));
}

/** @param {PageContext} context */
export async function tournamentsPage(context) {
  const lists = await Promise.all([
    tournamentList(context, "Your tournaments", true),
    tournamentList(context, "Listed tournaments", false),
  ]);
  const about = h("p", { class: "muted" }, "You get a link. People open it, and bots are pointed at it.");
  showWithTabs(
    context,
    "Tournaments",
    h("div", {}, h("h1", {}, "New tournament"), about),
    createForm(context),
    ...lists,
  );
}

/**
 * @param {PageContext} context
 * @param {string} title
 * @param {boolean} mine
 */
async function tournamentList({ connection }, title, mine) {
  /** @type {(cursor?: string) => Promise<[Node[], string | null]>} */
  const fetchPage = async (cursor) => {
    const page = await connection.request({ type: "tournaments", mine, cursor });
    return page.type === "tournaments" ? [page.tournaments.map(tournamentRow), page.next] : [[], cursor ?? null];
  };
  const [rows, next] = await fetchPage();
  const element = h("ul", { class: "game-list card" }, ...rows);
  return rows.length > 0 && section(title, element, loadMoreButton("Older tournaments", element, next, fetchPage));
}

/** @param {PageContext} context */
function createForm({ connection, signal }) {
  const title = h("input", { placeholder: "Tournament", autocomplete: "off", dir: "auto", maxlength: 400 });
  const [system, rounds, size, k, time] = range(1, 5).map(() => h("select"));
  setOptions(system, Object.entries(SYSTEM_LABELS), "round_robin");
  setOptions(
    rounds,
    [["", "As needed"], ...range(1, 20).map((it) => /** @type {[number, string]} */ ([it, String(it)]))],
    "",
  );
  setOptions(
    size,
    SIZES.map((it) => [it, `${it}×${it}`]),
    15,
  );
  setOptions(
    time,
    MOVE_SECONDS.map((it) => [it * 1000, `${it} s`]),
    10_000,
  );
  const boxes = ["Start from random openings", "Rated", "Show it in the lobby"].map((label) => checkbox(label));
  const [warning, error] = [
    h("p", { class: "muted", "aria-live": "polite" }),
    h("p", { class: "error", role: "alert" }),
  ];
  let key = "";

  function change() {
    const boardSize = Number(size.value);
    setOptions(
      k,
      range(3, boardSize).map((it) => [it, String(it)]),
      Math.min(Number(k.value) || 5, boardSize),
    );
    rounds.disabled = system.value !== "swiss";
    setText(warning, drawWarning(settingsFromQuery(new URLSearchParams({ size: size.value, k: k.value }))));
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
      ...{ opening, rated, listed, key },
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
