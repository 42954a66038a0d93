// Every game of a tournament, each a link; and those that were forfeited, with the reason.

import { urlOf } from "../../lib/navigation.js";
import { h, range } from "../../lib/dom.js";
import { LOSSES, handleOf } from "../../model/text.js";
import { cells, profileLink, section, table } from "../shared/layout.js";
import { pointsOf } from "./standings.js";

/** @import { Leg, Pairing, Tournament } from "protocol" */

/** @param {Leg} game */
function isForfeit({ reason }) {
  return Boolean(reason && reason !== "resigned" && LOSSES[reason]);
}

/**
 * A round robin has a column for each opponent, and a Swiss tournament one for each round.
 * @param {Tournament} tournament
 */
export function crosstable(tournament) {
  const { entrants, pairings } = tournament;
  const isSwiss = tournament.settings.system === "swiss";
  const columns = range(1, isSwiss ? tournament.rounds : entrants.length);
  const grid = entrants.map(({ byes }, place) =>
    columns.map((column) =>
      h("td", { class: !isSwiss && column === place + 1 && "self" }, isSwiss && byes.includes(column) && "bye"),
    ),
  );
  for (const pairing of pairings) {
    for (const [side, place] of pairing.entrants.entries()) {
      const other = pairing.entrants[1 - side];
      const games = pairing.games.map((game) =>
        mark(game, side, `${handleOf(entrants[place])} against ${handleOf(entrants[other])}`),
      );
      grid[place][isSwiss ? pairing.round - 1 : other].append(
        ...(isSwiss ? [h("small", { title: handleOf(entrants[other]) }, `v${other + 1}`)] : []),
        ...games,
      );
    }
  }
  const rows = entrants.map((it, place) =>
    h("tr", {}, ...cells(place + 1), h("th", { scope: "row" }, profileLink(it)), ...grid[place]),
  );
  const heads = columns.map((column) => `${isSwiss ? "Round " : ""}${column}`);
  return table("Crosstable", ["No.", "Name", ...heads], h("tbody", {}, ...rows), "ranked cross");
}

/**
 * @param {Leg} game
 * @param {number} side
 * @param {string} who
 */
function mark(game, side, who) {
  const [points, isLive] = [game.points?.[side], Boolean(game.room && !game.reason)];
  const outcome = points === undefined ? (isLive ? "live" : "unplayed") : ["lost", "drawn", "won"][2 * points];
  const text = points === undefined ? (isLive ? "●" : "·") : isForfeit(game) ? "−+"[points] : pointsOf(points);
  const title = `${who}: ${outcome}${isForfeit(game) ? " by forfeit" : ""}`;
  if (!game.room) return h("span", { class: outcome, title }, text);
  return h(
    "a",
    { class: outcome, href: urlOf(`w/${game.room}${isLive ? "" : "-1"}`), title, "aria-label": `${text}, ${title}` },
    text,
  );
}

/**
 * @param {Tournament} tournament
 * @param {(pairing: number) => unknown} [replay]
 */
export function forfeits({ entrants, pairings, status, next_run }, replay) {
  const row = (/** @type {Pairing} */ pairing, /** @type {number} */ index) => {
    const sides = pairing.entrants.map((place) => entrants[place]);
    const faults = pairing.games.filter(isForfeit).flatMap(({ points, reason }) => {
      return sides.flatMap((it, side) => (reason && points?.[side] === 0 ? `${handleOf(it)} ${LOSSES[reason]}.` : []));
    });
    if (faults.length === 0 || sides.some((it) => it.out)) return [];
    const what = `Round ${pairing.round}: ${sides.map(handleOf).join(" against ")}`;
    const attributes = {
      type: "button",
      class: "button",
      "aria-label": `Play again: ${what}`,
      click: () => replay?.(index),
    };
    const about = h("span", { class: "who" }, h("b", {}, what), h("small", {}, [...new Set(faults)].join(" ")));
    return h(
      "li",
      { class: "game-row" },
      about,
      replay && status !== "cancelled" && !next_run && h("button", attributes, "Play again"),
    );
  };
  const rows = pairings.flatMap(row);
  return rows.length > 0 && section("Forfeits", h("ul", { class: "game-list card scrolls", tabindex: 0 }, ...rows));
}
