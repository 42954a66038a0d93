// Small questions about a game's state, from the user's point of view. `state.you` lists the seats that the user holds.

/** @import { EndReason, State } from "protocol" */

/** @typedef {Pick<State, "seats" | "you">} Seating Who holds each seat, and which seats are the user's. */

/** @param {Pick<State, "status" | "turn" | "you">} state */
export function isYourTurn({ status, turn, you }) {
  return status === "playing" && turn !== null && you.includes(turn);
}

/**
 * Whether the user holds every seat, so that people take turns at one screen.
 * @param {Seating} state
 */
export function isLocalGame({ you, seats }) {
  return you.length === seats.length;
}

/**
 * Whether the game ended without a result.
 * @param {{ reason?: EndReason | null }} game
 */
export function isCancelled({ reason }) {
  return reason === "discarded" || reason === "declined" || reason === "cancelled";
}

/**
 * Whether the user plays with no remote opponent: every seat is the user's or the built-in computer's.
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
