// What the analysis board calls a side.

import { showsStones } from "../components/board-look.js";
import { seatStoneClass } from "../components/mark.js";
import { seatSymbol } from "../model/text.js";

/** @import { State } from "protocol" */

/**
 * "Black" or "White" where the board shows those, and otherwise the seat's symbol.
 * @param {State} state
 * @param {number} seat
 */
export function sideName(state, seat) {
  if (!showsStones(state) || state.seats.length > 2) return seatSymbol(state, seat);
  return seatStoneClass(state, seat).includes("black") ? "Black" : "White";
}
