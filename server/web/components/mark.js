// A seat's symbol, wherever it is shown.

import { h } from "../lib/dom.js";

/**
 * X and O are drawn, so that they look alike in every font. The text stays, for whoever reads the page.
 * @param {string} symbol
 * @param {number} seat
 */
export function markClass(symbol, seat) {
  return `mark seat-${seat % 6} ${symbol === "X" ? "mark-x" : symbol === "O" ? "mark-o" : ""}`;
}

/**
 * @param {string} symbol
 * @param {number} seat
 */
export function markBadge(symbol, seat) {
  return h("span", { class: `badge ${markClass(symbol, seat)}` }, symbol);
}
