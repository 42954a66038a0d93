// Small questions about a game's state, from the user's point of view. `state.you` lists the seats that the user holds.

/** @import { Clock, EndReason, State } from "protocol" */

/** @typedef {Pick<State, "seats" | "you">} Seating Who holds each seat, and which seats are the user's. */

/** If a game ends for one of these reasons and has no winner, it was called off or everyone left in it forfeited. */
const REASONS_WITHOUT_DRAW = ["discarded", "declined", "cancelled", "abandoned", "no_show", "timeout", "removed"];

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
 * Whether the user holds a seat that has not dropped out of the game.
 * @param {Pick<State, "you" | "retired">} state
 */
export function isStillIn({ you, retired }) {
  return you.some((seat) => !retired?.includes(seat));
}

/**
 * Whether the game ended with neither a winner nor a draw.
 * @param {{ reason?: EndReason | null, winner: number | null }} game
 */
export function isCancelled({ reason, winner }) {
  return winner === null && REASONS_WITHOUT_DRAW.includes(reason ?? "");
}

/**
 * Whether the game ended with a line that lost it for the player who completed it.
 * @param {Pick<State, "reason" | "winner" | "moves">} state
 */
export function lineLost({ reason, winner, moves }) {
  return reason === "line" && winner !== null && moves.length > 0 && moves.at(-1)?.seat !== winner;
}

/**
 * Whether the players have so much time that they are not expected to stay, and the server allows no claim.
 * @param {{ clock?: Clock | null }} game
 */
export function hasSlowClock({ clock }) {
  return (clock?.initial_ms ?? 0) + (clock?.increment_ms ?? 0) >= 2 * 60 * 60_000;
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
