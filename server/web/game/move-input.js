// Decides what a click on a cell leads to: a move for the server to judge, a message, or nothing.

import { openingStones } from "../model/opening.js";
import { isTaken, predictMoves, targetOf } from "../model/predict.js";
import { hasPlainRules, variantOf } from "../model/ruleset.js";
import { isLocalGame, isYourTurn } from "../model/state.js";

/** @import { State } from "protocol" */
/** @import { Cell } from "../components/cell-appearance.js" */
/** @import { Command } from "../model/predict.js" */

/**
 * A move that a variant refuses is sent all the same, because the server's answer names the rule.
 * @param {State} state
 * @param {Command[]} queue The commands that have no reply yet.
 * @param {Cell} cell
 * @param {boolean} isConnected
 * @returns {{ move?: Command, message?: string }}
 */
export function answerClick(state, queue, cell, isConnected) {
  const { pending, predicted } = predictMoves(state, queue);
  const target = targetOf(state, cell);
  if (!state.you.length || predicted.status === "finished") return {};
  // A click on a taken cell makes no move, unless a queued undo may free the cell first.
  if (isTaken(state.moves, target) && queue.every(({ type }) => type === "move"))
    return variantOf(state).dropsInColumn && isTaken(state.moves, { ...cell, row: 0 })
      ? { message: "That column is full." }
      : {};
  if (state.status !== "playing") return { message: `The game is ${state.status}.` };
  if (!isYourTurn(predicted)) return { message: "It is not your turn." };
  // In a variant a further move cannot be drawn yet, so it is queued only if it will be made in a moment.
  if (!hasPlainRules(state) && queue.length > 0 && !isConnected)
    return { message: "The next move has to wait for the connection." };
  if (!hasPlainRules(state) && pending.length > 0) {
    // Against another player the turn passes with the pending move, unless an opening has more stones to place.
    const { total = 0, placed = 0 } = openingStones(state) ?? {};
    const queued = queue.filter((it) => it.type === "move" && !isTaken(state.moves, it)).length;
    if (!isLocalGame(state) && placed + queued >= total) return { message: "It is not your turn." };
  }
  return { move: { type: "move", ...target } };
}
