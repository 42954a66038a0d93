// How a game from a file or from the library is described in a list.

import { h } from "../lib/dom.js";
import { displayName, formatRules } from "../model/text.js";

/** @import { SavedGame, State } from "protocol" */

/** @typedef {Omit<SavedGame, "saved">} RecordSummary */

/**
 * @param {State} record
 * @returns {RecordSummary}
 */
export function summarize({ seats, moves, black, notes, status, winner, size, rows, k, exact, variant, opening_rule }) {
  const [title, date] = [notes?.title || notes?.event || "", notes?.date ?? ""];
  const [names, first] = [seats.map((it) => it?.name ?? ""), black ?? moves[0]?.seat ?? 0];
  return {
    title,
    date,
    names,
    first,
    status,
    winner,
    length: moves.length,
    size,
    rows,
    k,
    exact,
    variant,
    opening_rule,
  };
}

/**
 * The content of a row, with Black's name first.
 * @param {RecordSummary} game
 */
export function recordRow(game) {
  const { title, date, first, status, winner, length } = game;
  const names = game.names.map((name) => displayName({ name }));
  const hasNames = game.names.some((name) => !/^Player \d+$/.test(name));
  const players = [...names.slice(first), ...names.slice(0, first)].join(" – ");
  const details = [hasNames && title, formatRules(game), `${length} move${length === 1 ? "" : "s"}`, date];
  const result =
    winner === null ? "Draw" : names.length > 2 ? `${names[winner]} won` : winner === first ? "1–0" : "0–1";
  return [
    h(
      "span",
      { class: "title-block" },
      h("b", {}, hasNames ? players : title || (status === "finished" ? "A game" : "An analysis")),
      h("small", {}, details.filter(Boolean).join(" · ")),
    ),
    h("span", { class: "row-status" }, status === "finished" ? result : ""),
  ];
}
