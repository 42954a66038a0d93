// Takes a recorded game back to an earlier move.

/** @import { Move, State } from "protocol" */

/**
 * The state part of the way through a game. A record does not say which cells were playable then, so none is marked.
 * @param {State} record
 * @param {Move[]} moves The record's moves, or those of a better line.
 * @param {number} count How many of them are on the board.
 * @param {number} played How many of those are the record's own.
 * @returns {State}
 */
export function stateAfter(record, moves, count, played) {
  const chosen = record.chosen?.filter((it) => it.moves <= played);
  return {
    ...record,
    moves: moves.slice(0, count),
    turn: moves[count]?.seat ?? record.turn,
    line: [],
    winner: null,
    legal: undefined,
    forbidden: undefined,
    choices: undefined,
    chosen,
    black: chosen?.length === record.chosen?.length ? record.black : null,
    regions: record.regions?.filter((it) => it.moves <= played),
  };
}
