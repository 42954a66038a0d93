// Optimistic updates: predicts the board while the user's moves are still waiting for the server's reply.

import { hasPlainRules, variantOf } from "./ruleset.js";

/** @import { Choice, Move, OfferKind, State } from "protocol" */

/**
 * @typedef {{ type: "move", row: number, col: number }
 *   | { type: "choose", choice: Choice }
 *   | { type: "offer" | "accept" | "decline" | "withdraw", what: OfferKind }
 *   | { type: "resign" | "resume" | "claim" | "discard" }} Command A request to a room, without its `room` and `seq`.
 */

/** The steps along a row, a column and the two diagonals. */
const DIRECTIONS = [
  [0, 1],
  [1, 0],
  [1, 1],
  [1, -1],
];

/**
 * @param {Move[]} moves
 * @param {{ row: number, col: number }} cell
 */
export function isTaken(moves, { row, col }) {
  return moves.some((move) => move.row === row && move.col === col);
}

/**
 * Whether the server's lists allow a mark on this cell, provided that it is empty.
 * @param {State} state
 * @param {{ row: number, col: number }} cell
 */
export function isPlayable({ legal, forbidden, choices }, cell) {
  const isCell = (/** @type {number[]} */ [row, col]) => row === cell.row && col === cell.col;
  return !choices?.length && !forbidden?.some(isCell) && (legal?.some(isCell) ?? true);
}

/**
 * The cell that a click on `cell` plays. With gravity that is the legal cell of its column, if it has one.
 * @param {State} state
 * @param {{ row: number, col: number }} cell
 */
export function targetOf(state, { row, col }) {
  const landing = variantOf(state).dropsInColumn ? state.legal?.find((it) => it[1] === col) : undefined;
  return { row: landing?.[0] ?? row, col };
}

/**
 * Returns the moves that the queued commands will make if the server accepts them, and the state after those, with its
 * confirmed moves only. A line or a full board ends the game, so that play at one screen stops even with no connection.
 * @param {State} state
 * @param {Command[]} queue
 * @returns {{ pending: Move[], predicted: State }}
 */
export function predictMoves(state, queue) {
  if (!hasPlainRules(state)) return predictInVariant(state, queue);
  const { moves, seats, retired = [], you, size } = state;
  let { turn } = state;
  /** @type {Move[]} */
  const pending = [];
  for (const command of queue) {
    if (command.type !== "move" || turn === null || !you.includes(turn)) break;
    if (isTaken([...moves, ...pending], command)) continue;
    const move = { seat: turn, row: command.row, col: command.col };
    pending.push(move);
    const line = winningLine(state, [...moves, ...pending], move);
    if (line || moves.length + pending.length === size * size) {
      const winner = line ? turn : null;
      return {
        pending,
        predicted: { ...state, status: "finished", turn: null, winner, reason: line ? "line" : "full", line },
      };
    }
    do turn = (turn + 1) % seats.length;
    while (retired.includes(turn));
  }
  return { pending, predicted: { ...state, turn } };
}

/**
 * In a variant only the server knows what follows from a move. So only the first queued move is shown, if the server
 * has said that it is legal. The turn and the result stay as they are, and the lists of cells no longer apply.
 * @param {State} state
 * @param {Command[]} queue
 */
function predictInVariant(state, queue) {
  const { moves, turn, you } = state;
  const next = queue.find((it) => it.type !== "move" || !isTaken(moves, it));
  if (next?.type !== "move" || turn === null || !you.includes(turn) || !isPlayable(state, next))
    return { pending: [], predicted: state };
  const pending = [{ seat: turn, row: next.row, col: next.col }];
  return { pending, predicted: { ...state, legal: undefined, forbidden: undefined } };
}

/**
 * The winning line that `last` completes, if there is one.
 * @param {Pick<State, "k" | "exact">} rules
 * @param {Move[]} moves
 * @param {Move} last
 */
export function winningLine({ k, exact }, moves, last) {
  const own = moves.filter(({ seat }) => seat === last.seat);
  const lines = DIRECTIONS.map(([down, right]) => {
    const cellAt = (/** @type {number} */ step) => ({ row: last.row + step * down, col: last.col + step * right });
    let step = 0;
    while (isTaken(own, cellAt(step - 1))) step--;
    /** @type {[number, number][]} */
    const line = [];
    for (; isTaken(own, cellAt(step)); step++) line.push([cellAt(step).row, cellAt(step).col]);
    return line;
  });
  return lines.find(({ length }) => length === k || (length > k && !exact));
}
