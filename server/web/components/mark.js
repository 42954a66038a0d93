// How a seat's symbol or a stone is styled, on the board and elsewhere.

import { h } from "../lib/dom.js";
import { colourOfSeat, hasStones } from "../model/opening.js";
import { seatSymbol } from "../model/text.js";
import { showsStones } from "./board-look.js";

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
 * The CSS classes of a seat's stones, in a game that has no colours of its own. Of two players, the first is Black.
 * @param {State} state
 * @param {number} seat
 */
export function seatStoneClass({ seats, moves, turn, setup_stones }, seat) {
  const first = setup_stones ? 0 : (moves[0]?.seat ?? turn ?? 0);
  return seats.length > 2 ? `stone stone-seat seat-${seat % 6}` : stoneClass(seat === first ? "black" : "white");
}

/**
 * A seat's mark or stone on its own, to go beside the player's name. The status names a player by their symbol, so a
 * stone that stands for one has that on it.
 * @param {State} state
 * @param {number} seat
 */
export function markBadge(state, seat) {
  if (hasStones(state)) return h("span", { class: `badge ${stoneClass(colourOfSeat(state, seat))}` });
  const symbol = seatSymbol(state, seat);
  const look = showsStones(state) ? seatStoneClass(state, seat) : markClass(symbol, seat);
  return h("span", { class: `badge ${look}`, "data-letter": symbol }, symbol);
}
