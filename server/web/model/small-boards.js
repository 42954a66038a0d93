// The small boards into which a variant such as Ultimate divides its board. They are numbered row by row from 0.

import { range } from "../lib/dom.js";
import { winningLine } from "./predict.js";
import { variantOf } from "./ruleset.js";

/** @import { Region, State } from "protocol" */

/** @typedef {{ row: number, col: number }} Cell */

const NAMES = ["top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right"];

export class SmallBoards {
  #state;
  #side;

  /**
   * Returns undefined for a game that has no small boards.
   * @param {State} state
   */
  static of(state) {
    const side = variantOf(state).smallBoardSize;
    return side ? new SmallBoards(state, side) : undefined;
  }

  /**
   * @param {State} state
   * @param {number} side
   */
  constructor(state, side) {
    this.#state = state;
    this.#side = side;
    this.all = range(0, side * side - 1);
    /** @type {Map<number, Region>} The boards that the server says are won or full. */
    this.decided = new Map(state.regions?.map((region) => [this.indexOf(region), region]));
    /** The boards on which the server allows the next move. */
    this.playable = [...new Set(state.legal?.map(([row, col]) => this.indexOf({ row, col })))];
  }

  /** @param {Cell} cell */
  indexOf({ row, col }) {
    return Math.floor(row / this.#side) * this.#side + Math.floor(col / this.#side);
  }

  /**
   * The boards to which a move would send the opponent. It is only a preview: the server says where they must play.
   * @param {Cell} cell
   */
  nextAfter(cell) {
    const { moves, turn, k } = this.#state;
    const [own, named] = [this.indexOf(cell), (cell.row % this.#side) * this.#side + (cell.col % this.#side)];
    const move = { ...cell, seat: turn ?? 0 };
    const marks = [...moves.filter((it) => this.indexOf(it) === own), move];
    const decidesOwn = marks.length === this.all.length || winningLine({ k }, marks, move) !== undefined;
    const open = this.all.filter((board) => !this.decided.has(board) && !(board === own && decidesOwn));
    return open.includes(named) ? [named] : open;
  }
}

/**
 * For example "the top left board", or "any open board" if there are several.
 * @param {number[]} boards
 */
export function describeBoards(boards) {
  return boards.length === 1 ? `the ${NAMES[boards[0]]} board` : "any open board";
}
