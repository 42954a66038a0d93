// A tournament's standings, for a page and for a projector.

import { h, range } from "../../lib/dom.js";
import { handleOf } from "../../model/text.js";
import { cells, nameTag, profileLink, table } from "../shared/layout.js";

/** @import { Entrant, Tournament } from "protocol" */

/** The back of a classroom can read this many rows in a column. */
const PROJECTED_ROWS = 16;

/** @param {number} points */
export function pointsOf(points) {
  const fraction = ["", "¼", "½", "¾"][(points * 4) % 4];
  return `${Math.floor(points) || (fraction ? "" : 0)}${fraction}`;
}

/**
 * @param {Entrant} entrant
 * @param {Tournament} tournament
 */
function noteOn({ out, away, online }, { status }) {
  const note = out ? "out" : status !== "open" && status !== "running" ? "" : away ? "away" : !online && "offline";
  return note && h("small", { class: "label warning" }, note);
}

/**
 * @param {Tournament} tournament
 * @param {string | undefined} me
 * @param {(entrant: Entrant) => unknown} [remove]
 */
export function standings(tournament, me, remove) {
  if (tournament.entrants.length === 0) return h("p", { class: "quiet" }, "Nobody has entered yet.");
  const [hasBegun, isSwiss] = [tournament.pairings.length > 0, tournament.settings.system === "swiss"];
  const heads = ["Points", ...(isSwiss ? ["Buchholz"] : []), "SB", "Won", "Drawn", "Lost", "Forfeited"];
  const rows = tournament.entrants.map((it, place) => {
    const points = [it.points, ...(isSwiss ? [it.buchholz] : []), it.sonneborn_berger].map(pointsOf);
    const attributes = {
      type: "button",
      class: "button plain",
      "aria-label": `Remove ${handleOf(it)}`,
      click: () => remove?.(it),
    };
    return h(
      "tr",
      { class: it.player === me && "is-you" },
      ...cells(hasBegun ? it.rank : place + 1),
      h("th", { scope: "row" }, h("span", { class: "player" }, profileLink(it), noteOn(it, tournament))),
      ...(hasBegun ? cells(...points, it.wins, it.draws, it.losses, it.forfeits) : []),
      remove && h("td", {}, !it.out && h("button", attributes, "Remove")),
    );
  });
  const last = remove ? [h("span", { class: "for-readers" }, "Organiser")] : [];
  return table(
    "Standings",
    [hasBegun ? "Rank" : "No.", "Name", ...(hasBegun ? heads : []), ...last],
    h("tbody", {}, ...rows),
    "ranked",
  );
}

/**
 * In as many columns as it takes to show everyone at once.
 * @param {Tournament} tournament
 */
export function projected(tournament) {
  const { entrants, pairings } = tournament;
  const columns = Math.max(1, Math.ceil(Math.sqrt(entrants.length / (PROJECTED_ROWS / 2)) - 0.5));
  const rows = Math.ceil(entrants.length / columns);
  const isSwiss = tournament.settings.system === "swiss";
  const most = Math.max(1, ...entrants.map(({ points }) => points));
  const row = (/** @type {Entrant} */ it) => {
    const figures = pairings.length
      ? [
          h("small", {}, isSwiss ? `B ${pointsOf(it.buchholz)}` : `SB ${pointsOf(it.sonneborn_berger)}`),
          h("b", {}, pointsOf(it.points)),
        ]
      : [];
    const item = h(
      "li",
      {},
      pairings.length > 0 && h("span", { class: "rank" }, String(it.rank)),
      h("span", { class: "player" }, nameTag(it), noteOn(it, tournament)),
      ...figures,
    );
    item.style.setProperty("--share", `${(100 * it.points) / most}%`);
    return item;
  };
  const lists = range(0, columns - 1).map((column) =>
    h("ul", {}, ...entrants.slice(column * rows, (column + 1) * rows).map(row)),
  );
  const element = h("div", { class: "projected" }, h("div", {}, ...lists));
  element.style.setProperty("--rows", String(Math.max(rows, PROJECTED_ROWS / 2)));
  element.style.setProperty("--columns", String(columns));
  return element;
}
