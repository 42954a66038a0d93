// The crosstable, which shows the result of every game of a tournament, and the list of forfeited games.

import { h, range } from "../../lib/dom.js";
import { urlOf } from "../../lib/navigation.js";
import { LOSS_REASONS, displayName } from "../../model/text.js";
import { rowButton } from "../shared/controls.js";
import { section, table, tableCells } from "../shared/layout.js";
import { profileLink } from "../shared/players.js";
import { formatPoints } from "./text.js";

/** @import { Leg, Pairing, Tournament } from "protocol" */

/**
 * Whether a game was lost other than on the board or by resigning.
 * @param {Leg} game
 */
export function isForfeit({ reason }) {
  return Boolean(reason && reason !== "resigned" && LOSS_REASONS[reason]);
}

/**
 * A round robin has a column for each opponent, and a Swiss tournament one for each round.
 * @param {Tournament} tournament
 */
export function crosstable(tournament) {
  const { entrants, pairings } = tournament;
  const isSwiss = tournament.settings.system === "swiss";
  const columns = range(1, isSwiss ? tournament.rounds : entrants.length);
  const grid = entrants.map(({ byes }, entrant) =>
    columns.map((column) =>
      h("td", { class: !isSwiss && column === entrant + 1 && "self" }, isSwiss && byes.includes(column) && "bye"),
    ),
  );
  for (const pairing of pairings) {
    for (const [side, entrant] of pairing.entrants.entries()) {
      const other = pairing.entrants[1 - side];
      const games = pairing.games.map((game) =>
        gameResult(game, side, `${displayName(entrants[entrant])} against ${displayName(entrants[other])}`),
      );
      grid[entrant][isSwiss ? pairing.round - 1 : other].append(
        ...(isSwiss ? [h("small", { title: displayName(entrants[other]) }, `v${other + 1}`)] : []),
        ...games,
      );
    }
  }
  const rows = entrants.map((it, entrant) =>
    h("tr", {}, ...tableCells(entrant + 1), h("th", { scope: "row" }, profileLink(it)), ...grid[entrant]),
  );
  const headings = columns.map((column) => `${isSwiss ? "Round " : ""}${column}`);
  return table("Crosstable", ["No.", "Name", ...headings], h("tbody", {}, ...rows), "ranked crosstable");
}

/**
 * One game's result for one player, as a link to the game if it has started.
 * @param {Leg} game
 * @param {number} side Which of the pairing's two entrants the result is for: 0 or 1.
 * @param {string} matchup
 */
export function gameResult(game, side, matchup) {
  const points = game.points?.[side];
  const isLive = Boolean(game.room && !game.reason);
  const outcome = points === undefined ? (isLive ? "live" : "unplayed") : ["lost", "drawn", "won"][2 * points];
  const text = points === undefined ? (isLive ? "●" : "·") : isForfeit(game) ? "−+"[points] : formatPoints(points);
  const title = `${matchup}: ${outcome}${isForfeit(game) ? " by forfeit" : ""}`;
  if (!game.room) return h("span", { class: outcome, title }, text);
  return h(
    "a",
    { class: outcome, href: urlOf(`w/${game.room}${isLive ? "" : "-1"}`), title, "aria-label": `${text}, ${title}` },
    text,
  );
}

/**
 * @param {Tournament} tournament
 * @param {(pairing: number) => unknown} [replay] Given only for the organiser, who can have a pairing played again.
 */
export function forfeitList({ entrants, pairings, status, next_run }, replay) {
  const row = (/** @type {Pairing} */ pairing, /** @type {number} */ index) => {
    const sides = pairing.entrants.map((entrant) => entrants[entrant]);
    const reasons = pairing.games.filter(isForfeit).flatMap(({ points, reason, detail }) => {
      return sides.flatMap((it, side) =>
        reason && points?.[side] === 0
          ? `${displayName(it)} ${LOSS_REASONS[reason]}${detail ? ` [${detail}]` : ""}.`
          : [],
      );
    });
    if (reasons.length === 0 || sides.some((it) => it.out || it.fault)) return [];
    const matchup = `Round ${pairing.round}: ${sides.map(displayName).join(" against ")}`;
    const about = h(
      "span",
      { class: "title-block" },
      h("b", {}, matchup),
      h("small", {}, [...new Set(reasons)].join(" ")),
    );
    return h(
      "li",
      { class: "game-row" },
      about,
      replay &&
        status !== "cancelled" &&
        !next_run &&
        rowButton("Play again", `Play again: ${matchup}`, () => replay(index)),
    );
  };
  const unstarted = entrants.flatMap((it) => {
    if (!it.fault) return [];
    const about = [h("b", {}, `${displayName(it)} cannot start`), h("small", {}, it.fault.detail)];
    return h("li", { class: "game-row" }, h("span", { class: "title-block" }, ...about));
  });
  const rows = [...unstarted, ...pairings.flatMap(row)];
  return rows.length > 0 && section("Forfeits", h("ul", { class: "game-list card scrollable", tabindex: 0 }, ...rows));
}
