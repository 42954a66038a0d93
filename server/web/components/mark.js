// How a seat's symbol is styled, on the board and elsewhere.

import { h } from "../lib/dom.js";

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
 * A mark on its own, to go beside a player's name.
 * @param {string} symbol
 * @param {number} seat
 */
export function markBadge(symbol, seat) {
  return h("span", { class: `badge ${markClass(symbol, seat)}` }, symbol);
}
