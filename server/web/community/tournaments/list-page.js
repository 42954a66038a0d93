// `/tournaments`: those that are listed, the user's own, and the form for a new one.

import { go, urlOf } from "../../lib/navigation.js";
import { field, h, range, setChoices, setText } from "../../lib/dom.js";
import { newKey } from "../../net/room-client.js";
import { SIZES, fromQuery, warningAbout } from "../../model/settings.js";
import { handleOf, rulesOf } from "../../model/text.js";
import { clockOf } from "../shared/public-games.js";
import { checkbox, moreButton, section, showInHall } from "../shared/layout.js";

/** @import { System, TournamentSettings, TournamentStatus, TournamentSummary } from "protocol" */
/** @import { Visit } from "../../main.js" */

/** @type {Record<TournamentStatus, string>} */
export const STATUSES = { open: "Open", running: "Running", finished: "Finished", cancelled: "Cancelled" };

/** @type {Record<System, string>} */
const SYSTEMS = { round_robin: "Round robin", swiss: "Swiss" };

const MOVE_SECONDS = [0.5, 1, 2, 5, 10, 15, 30, 60, 300];

/** @param {TournamentSettings} settings */
export function formatOf(settings) {
  const clock = clockOf({ initial_ms: settings.move_ms, per_move: true });
  return [
    SYSTEMS[settings.system],
    rulesOf(settings),
    clock,
    settings.opening && "random openings",
    settings.rated && "rated",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {TournamentSummary} summary */
export function tournamentLine({ tournament, organiser, status, players, settings }) {
  const about = h("small", {}, `By ${handleOf(organiser)} · ${players} entered · ${formatOf(settings)}`);
  const stage = h("span", { class: status === "open" ? "standing is-due" : "standing" }, STATUSES[status]);
  const what = h("span", { class: "who" }, h("b", {}, h("bdi", {}, settings.title)), about);
  return h("li", {}, h("a", { class: "game-row", href: urlOf(`t/${tournament}`) }, what, stage));
}

/** @param {Visit} visit */
export async function tournamentsPage(visit) {
  const lists = await Promise.all([list(visit, "Your tournaments", true), list(visit, "Listed tournaments", false)]);
  const about = h("p", { class: "quiet" }, "You get a link. People open it, and bots are pointed at it.");
  showInHall(visit, "Tournaments", h("div", {}, h("h1", {}, "New tournament"), about), form(visit), ...lists);
}

/**
 * @param {Visit} visit
 * @param {string} title
 * @param {boolean} mine
 */
async function list({ link }, title, mine) {
  /** @type {(cursor?: string) => Promise<[Node[], string | null]>} */
  const fetchPage = async (cursor) => {
    const page = await link.ask({ type: "tournaments", mine, cursor });
    return page.type === "tournaments" ? [page.tournaments.map(tournamentLine), page.next] : [[], cursor ?? null];
  };
  const [rows, next] = await fetchPage();
  const element = h("ul", { class: "game-list card" }, ...rows);
  return rows.length > 0 && section(title, element, moreButton("Older tournaments", element, next, fetchPage));
}

/** @param {Visit} visit */
function form({ link, signal }) {
  const title = h("input", { placeholder: "Tournament", autocomplete: "off", dir: "auto", maxlength: 400 });
  const [system, rounds, size, k, time] = range(1, 5).map(() => h("select"));
  setChoices(system, Object.entries(SYSTEMS), "round_robin");
  setChoices(
    rounds,
    [["", "As needed"], ...range(1, 20).map((it) => /** @type {[number, string]} */ ([it, String(it)]))],
    "",
  );
  setChoices(
    size,
    SIZES.map((it) => [it, `${it}×${it}`]),
    15,
  );
  setChoices(
    time,
    MOVE_SECONDS.map((it) => [it * 1000, `${it} s`]),
    10_000,
  );
  const boxes = ["Start from random openings", "Rated", "Show it in the lobby"].map((label) => checkbox(label));
  const [warning, complaint] = [
    h("p", { class: "quiet", "aria-live": "polite" }),
    h("p", { class: "complaint", role: "alert" }),
  ];
  let key = "";

  function change() {
    const side = Number(size.value);
    setChoices(
      k,
      range(3, side).map((it) => [it, String(it)]),
      Math.min(Number(k.value) || 5, side),
    );
    rounds.disabled = system.value !== "swiss";
    setText(warning, warningAbout(fromQuery(new URLSearchParams({ size: size.value, k: k.value }))));
    setText(complaint, "");
    key = newKey();
  }

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    const [opening, rated, listed] = boxes.map(([, box]) => box.checked);
    const answer = await link.ask({
      type: "create_tournament",
      title: title.value.trim() || null,
      system: /** @type {System} */ (system.value),
      rounds: (!rounds.disabled && Number(rounds.value)) || null,
      size: Number(size.value),
      k: Number(k.value),
      move_ms: Number(time.value),
      ...{ opening, rated, listed, key },
    });
    if (answer.type === "error") setText(complaint, answer.message);
    if (answer.type === "tournament" && !signal.aborted) go(`t/${answer.tournament}`);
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
    h("div", { class: "more" }, ...boxes.map(([label]) => label)),
    warning,
    complaint,
    h("button", { class: "button primary large" }, "Create the tournament"),
  );
}
