// Works out how each cell of the board looks and what a screen reader calls it, from what the server has said.

import { colourOfMove, hasStones } from "../model/opening.js";
import { isPlayable, targetOf } from "../model/predict.js";
import { variantOf } from "../model/ruleset.js";
import { SmallBoards, describeBoards } from "../model/small-boards.js";
import { lineLost } from "../model/state.js";
import { formatCell, seatSymbol } from "../model/text.js";
import { markClass, stoneClass } from "./mark.js";

/** @import { Move, State } from "protocol" */

/** @typedef {{ row: number, col: number }} Cell */

/**
 * @typedef {object} BoardView What the board is to show.
 * @property {State} state
 * @property {Move[]} [pending] The user's moves that the server has not confirmed yet.
 * @property {Cell} [hinted]
 * @property {number} [mover] The seat that the user can move for. Without it, the board does not look playable.
 */

/** @typedef {{ text: string, name: string, className: string }} Mark `name` is what a screen reader calls it. */

const STONE_TEXTS = { black: "●", white: "○" };

/** The points of a 15×15 board with stones that have a dot. */
const LANDMARKS = ["3-3", "3-11", "7-7", "11-3", "11-11"];

/**
 * @param {Cell} cell
 * @param {Cell | undefined} other
 */
export function isSameCell(cell, other) {
  return cell.row === other?.row && cell.col === other.col;
}

/**
 * Returns a function that gives a cell's text, classes and label.
 * @param {BoardView} view
 * @param {Cell | undefined} selected The cell that a first tap has selected.
 * @param {Cell | undefined} previewed The cell that the user is about to play.
 */
export function cellAppearance({ state, pending = [], mover, hinted }, selected, previewed) {
  const keyOf = (/** @type {number[]} */ [row, col]) => row * state.size + col;
  const moves = [...state.moves, ...pending];
  const marks = new Map(moves.map(({ seat, row, col }, index) => [keyOf([row, col]), markOf(state, index, seat)]));
  // A room that waits has its starting position, but no moves yet.
  if (state.status === "waiting") state.start?.forEach((at, index) => marks.set(keyOf(at), markOf(state, index)));
  const [line, forbidden] = [state.line, state.forbidden].map((cells) => new Set(cells?.map(keyOf)));
  const { dropsInColumn } = variantOf(state);
  const smallBoards = SmallBoards.of(state);
  const hasLandmarks = hasStones(state) && state.size === 15 && !dropsInColumn;
  const nextStone = hasStones(state) ? stoneClass(colourOfMove(moves.length)) : `seat-${(mover ?? 0) % 6}`;

  return (/** @type {Cell} */ cell) => {
    const key = keyOf([cell.row, cell.col]);
    const mark = marks.get(key);
    const isOnLine = line.has(key) && !smallBoards;
    const modifiers = {
      "cell-pending": pending.some((move) => isSameCell(cell, move)),
      "cell-last": isSameCell(cell, state.moves.at(-1)),
      "cell-winning": isOnLine,
      "cell-losing": isOnLine && lineLost(state),
      "cell-landmark": hasLandmarks && LANDMARKS.includes(`${cell.row}-${cell.col}`),
      "cell-forbidden": forbidden.has(key),
      "cell-closed": !dropsInColumn && !isPlayable(state, cell),
      "cell-hinted": isSameCell(cell, hinted),
      "cell-selected": isSameCell(cell, selected),
      "cell-crosshair": dropsInColumn
        ? cell.col === previewed?.col
        : !smallBoards && (cell.row === selected?.row || cell.col === selected?.col),
      [`cell-preview ${nextStone}`]: isSameCell(cell, previewed),
    };
    const classes = Object.entries(modifiers).flatMap(([name, applies]) => (applies ? [name] : []));
    const notes = [
      mark?.name ?? "empty",
      isOnLine && (lineLost(state) ? "losing" : "winning"),
      forbidden.has(key) && "forbidden",
      smallBoards && smallBoardNote(state, smallBoards, cell, Boolean(mark)),
      dropsInColumn && mover !== undefined && columnNote(state, cell),
    ];
    return {
      text: mark?.text ?? "",
      className: ["cell square", ...classes, mark?.className ?? ""].join(" ").trim(),
      label: `${formatCell(cell).replace("r", "R")}: ${notes.filter(Boolean).join(", ")}`,
    };
  };
}

/**
 * @param {State} state
 * @param {number} index The move's place in the game.
 * @param {number} [seat] Who made it. That is not known of a starting move until the game begins.
 * @returns {Mark}
 */
function markOf(state, index, seat) {
  const colour = colourOfMove(index);
  if (hasStones(state)) return { text: STONE_TEXTS[colour], name: colour, className: stoneClass(colour) };
  if (seat === undefined)
    return { text: `${index + 1}`, name: `starting move ${index + 1}`, className: "mark numbered" };
  const symbol = seatSymbol(state, seat);
  return { text: symbol, name: symbol, className: markClass(symbol, seat) };
}

/**
 * @param {State} state
 * @param {SmallBoards} smallBoards
 * @param {Cell} cell
 * @param {boolean} isTaken
 */
function smallBoardNote(state, smallBoards, cell, isTaken) {
  const winner = smallBoards.decided.get(smallBoards.indexOf(cell))?.winner;
  if (typeof winner === "number") return `board won by ${seatSymbol(state, winner)}`;
  if (isTaken || !state.legal) return "";
  return isPlayable(state, cell) ? `sends to ${describeBoards(smallBoards.nextAfter(cell))}` : "not playable";
}

/**
 * @param {State} state
 * @param {Cell} cell
 */
function columnNote(state, cell) {
  const target = targetOf(state, cell);
  return state.legal && (isPlayable(state, target) ? `drops to row ${target.row + 1}` : "column full");
}
