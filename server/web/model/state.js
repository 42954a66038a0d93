// What can be read off a game.

/** @import { EndReason, State } from "protocol" */

/** @typedef {Pick<State, "seats" | "you">} Seating */

/** @param {Pick<State, "status" | "turn" | "you">} state */
export function isYourTurn({ status, turn, you }) {
  return status === "playing" && turn !== null && you.includes(turn);
}

/** @param {Seating} state */
export function isLocalGame({ you, seats }) {
  return you.length === seats.length;
}

/** @param {{ reason?: EndReason | null }} game */
export function isCancelled({ reason }) {
  return reason === "discarded" || reason === "declined" || reason === "cancelled";
}

/**
 * Whether every other seat is the computer's.
 * @param {Seating} state
 */
export function isSoloGame({ you, seats }) {
  return you.length > 0 && seats.every((occupant, seat) => you.includes(seat) || occupant?.level);
}

/**
 * The room of a game. A game's id is its room's id, a hyphen, and its number within that room.
 * @param {string} gameId
 */
export function roomIdOf(gameId) {
  return gameId.split("-")[0];
}
