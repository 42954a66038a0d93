// A tournament's standings, as a table for its page and as large bars for a projector.

import { h, range } from "../../lib/dom.js";
import { displayName } from "../../model/text.js";
import { rowButton } from "../shared/controls.js";
import { table, tableCells } from "../shared/layout.js";
import { playerName, profileLink } from "../shared/players.js";
import { formatPoints, formatScore } from "./text.js";

/** @import { Entrant, Tournament } from "protocol" */

/** About how many rows fit in one column and can still be read from the back of a classroom. */
const PROJECTOR_ROWS = 16;

/**
 * @param {Entrant} entrant
 * @param {Tournament} tournament
 */
export function absenceLabel({ out, away, online, busy, fault }, { status }) {
  const isOver = status !== "open" && status !== "running";
  const absence = !isOver && (away ? "away" : !online ? "offline" : busy && "in another game");
  const note = out ? "out" : fault ? "cannot start" : absence;
  return note && h("small", { class: "label warning" }, note);
}

/**
 * @param {Tournament} tournament
 * @param {string | undefined} ownPlayerId
 * @param {(entrant: Entrant) => unknown} [remove] Given only for the organiser, who gets a Remove button in each row.
 */
export function standings(tournament, ownPlayerId, remove) {
  if (tournament.entrants.length === 0) return h("p", { class: "muted" }, "Nobody has entered yet.");
  const hasBegun = tournament.pairings.length > 0;
  const isSwiss = tournament.settings.system === "swiss";
  const hasForfeitWins = tournament.entrants.some((it) => it.forfeit_wins);
  const wins = hasForfeitWins ? ["Won by play", "Won by forfeit"] : ["Won"];
  const headings = ["Points", ...(isSwiss ? ["Buchholz"] : []), "SB", ...wins, "Drawn", "Lost", "Forfeited"];
  const rows = tournament.entrants.map((it, index) => {
    const points = [it.points, ...(isSwiss ? [it.buchholz] : []), it.sonneborn_berger].map(formatPoints);
    const byForfeit = it.forfeit_wins ?? 0;
    const won = hasForfeitWins ? [it.wins - byForfeit, byForfeit] : [it.wins];
    return h(
      "tr",
      { class: it.player === ownPlayerId && "is-you" },
      ...tableCells(hasBegun ? it.rank : index + 1),
      h("th", { scope: "row" }, h("span", { class: "player" }, profileLink(it), absenceLabel(it, tournament))),
      ...(hasBegun ? tableCells(...points, ...won, it.draws, it.losses, it.forfeits) : []),
      remove && h("td", { class: "row-action" }, removeButton(it, remove)),
    );
  });
  const removeHeading = remove ? [h("span", { class: "visually-hidden" }, "Organiser")] : [];
  return table(
    "Standings",
    [hasBegun ? "Rank" : "No.", "Name", ...(hasBegun ? headings : []), ...removeHeading],
    h("tbody", {}, ...rows),
    "ranked",
  );
}

/**
 * @param {Entrant} entrant
 * @param {(entrant: Entrant) => unknown} remove
 */
export function removeButton(entrant, remove) {
  return !entrant.out && rowButton("Remove", `Remove ${displayName(entrant)}`, () => remove(entrant), "plain");
}

/**
 * The standings in as many columns as it takes to show every entrant without scrolling.
 * @param {Tournament} tournament
 */
export function projectorStandings(tournament) {
  const { entrants, pairings } = tournament;
  const columns = Math.max(1, Math.ceil(Math.sqrt(entrants.length / (PROJECTOR_ROWS / 2)) - 0.5));
  const rows = Math.ceil(entrants.length / columns);
  const isSwiss = tournament.settings.system === "swiss";
  // A ladder's bars start a little below its lowest rating.
  const floor = Math.min(...entrants.map(({ ladder }) => (ladder ? ladder.rating - 100 : 0)));
  const barLength = (/** @type {Entrant} */ it) => (it.ladder?.rating ?? it.points) - floor;
  const longestBar = Math.max(1, ...entrants.map(barLength));
  const row = (/** @type {Entrant} */ it) => {
    const figures = pairings.length
      ? [
          !it.ladder &&
            h(
              "small",
              { class: "tie-break" },
              isSwiss ? `B ${formatPoints(it.buchholz)}` : `SB ${formatPoints(it.sonneborn_berger)}`,
            ),
          h("b", {}, formatScore(it)),
        ]
      : [];
    const item = h(
      "li",
      {},
      pairings.length > 0 && h("span", { class: "rank" }, String(it.rank)),
      h("span", { class: "player" }, playerName(it), absenceLabel(it, tournament)),
      ...figures,
    );
    item.style.setProperty("--bar-width", `${(100 * barLength(it)) / longestBar}%`);
    return item;
  };
  const lists = range(0, columns - 1).map((column) =>
    h("ul", {}, ...entrants.slice(column * rows, (column + 1) * rows).map(row)),
  );
  const element = h("div", { class: "projector-standings" }, h("div", {}, ...lists));
  element.style.setProperty("--rows", String(Math.max(rows, PROJECTOR_ROWS / 2)));
  element.style.setProperty("--columns", String(columns));
  return element;
}
