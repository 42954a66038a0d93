// The user's choice of how boards look: stones on the lines or marks in the cells, and whether moves are numbered.

import { getStored, setStored } from "../lib/storage.js";
import { hasStones } from "../model/opening.js";
import { variantOf } from "../model/ruleset.js";

/** @import { State } from "protocol" */

/** @param {State} state */
function isFiveInARow(state) {
  return state.k === 5 && state.size >= 9 && state.seats.length === 2 && !variantOf(state).dropsInColumn;
}

/** Five in a row has a choice of its own, so that stones there do not replace the marks of a small game. */
const keyOf = (/** @type {State} */ state) => (isFiveInARow(state) ? "stones in five" : "stones");

/**
 * Whether the board shows stones. A game with colours always does. Five in a row does by default, unless a player has
 * picked a symbol of their own.
 * @param {State} state
 */
export function showsStones(state) {
  const stored = getStored(keyOf(state));
  const hasUsualSymbols = state.seats.every((occupant) => !occupant || "XO".includes(occupant.symbol));
  return hasStones(state) || (stored ? stored === "true" : isFiveInARow(state) && hasUsualSymbols);
}

/** @param {State} state */
export function toggleStones(state) {
  setStored(keyOf(state), String(!showsStones(state)));
}

export function showsNumbers() {
  return getStored("numbers") === "true";
}

export function toggleNumbers() {
  setStored("numbers", String(!showsNumbers()));
}
