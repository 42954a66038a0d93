// How a seat's symbol or a stone is styled, on the board and elsewhere.

import { h } from "../lib/dom.js";
import { colourOfSeat, hasStones } from "../model/opening.js";
import { seatSymbol } from "../model/text.js";

/** @import { State } from "protocol" */
/** @import { Colour } from "../model/opening.js" */

/**
 * The CSS classes of a mark. X and O are drawn in CSS, so that they look the same in every font. Their text stays in
 * the element for screen readers and scripts.
 * @param {string} symbol
 * @param {number} seat
 */
export function markClass(symbol, seat) {
  return `mark seat-${seat % 6} ${symbol === "X" ? "mark-x" : symbol === "O" ? "mark-o" : ""}`;
}

/**
 * The CSS classes of a stone. Without a colour it is half black and half white.
 * @param {Colour} [colour]
 */
export function stoneClass(colour) {
  return `stone stone-${colour ?? "unsettled"}`;
}

/**
 * A seat's mark or stone on its own, to go beside the player's name.
 * @param {State} state
 * @param {number} seat
 */
export function markBadge(state, seat) {
  if (hasStones(state)) return h("span", { class: `badge ${stoneClass(colourOfSeat(state, seat))}` });
  const symbol = seatSymbol(state, seat);
  return h("span", { class: `badge ${markClass(symbol, seat)}` }, symbol);
}
