// What the replay and the analysis board share in asking the server about a position, and in reading its answers.

import { rulesetOf } from "../model/ruleset.js";

/** @import { State, Verdict } from "protocol" */

/**
 * The game as `review`, `analyze` and `position` take it.
 * @param {State} state
 */
export function gameFields(state) {
  const { seats, moves, chosen, setup_stones, turn } = state;
  return { ...rulesetOf(state), players: seats.length, moves, chosen, setup_stones, turn };
}

/**
 * A refusal of such a request, without the name of the field, which means nothing to the user.
 * @param {{ message: string }} refusal
 */
export function describeRefusal({ message }) {
  return message.replace(/^Field `moves`: /, "");
}

/**
 * The expected score in percent.
 * @param {Verdict} verdict
 */
export function percentOf(verdict) {
  return verdict.kind === "estimate" ? verdict.percent : { win: 100, draw: 50, loss: 0 }[verdict.kind];
}
