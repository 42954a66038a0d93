// Optimistic updates: predicts the board while the user's moves are still waiting for the server's reply.

/** @import { Move, OfferKind, State } from "protocol" */

/**
 * @typedef {{ type: "move", row: number, col: number }
 *   | { type: "offer" | "accept" | "decline", what: OfferKind }
 *   | { type: "resign" | "resume" | "claim" | "discard" }} Command A request to a room, without its `room` and `seq`.
 */

/**
 * @param {Move[]} moves
 * @param {{ row: number, col: number }} cell
 */
export function isTaken(moves, { row, col }) {
  return moves.some((move) => move.row === row && move.col === col);
}

/**
 * Returns the moves that the queued commands will make if the server accepts them, and the seat to move after those.
 * @param {State} state
 * @param {Command[]} queue
 */
export function predictMoves({ moves, seats, retired = [], turn, you }, queue) {
  /** @type {Move[]} */
  const pending = [];
  for (const command of queue) {
    if (command.type !== "move" || turn === null || !you.includes(turn)) break;
    if (isTaken([...moves, ...pending], command)) continue;
    pending.push({ seat: turn, row: command.row, col: command.col });
    do turn = (turn + 1) % seats.length;
    while (retired.includes(turn));
  }
  return { pending, turn };
}
