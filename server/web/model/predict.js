// What the board will be once the server has answered.

/** @import { Move, State } from "protocol" */
/** @import { Command } from "../net/room-client.js" */

/**
 * @param {Move[]} moves
 * @param {{ row: number, col: number }} cell
 */
export function isTaken(moves, { row, col }) {
  return moves.some((move) => move.row === row && move.col === col);
}

/**
 * The marks that the queued moves will make if the server allows them, and who is to move after those.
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
