// Works out how each cell of the board looks and what a screen reader calls it, from what the server has said.

import { colourOfStone, hasStones } from "../model/opening.js";
import { isPlayable, targetOf } from "../model/predict.js";
import { variantOf } from "../model/ruleset.js";
import { SmallBoards, describeBoards } from "../model/small-boards.js";
import { lineLost } from "../model/state.js";
import { formatCell, seatSymbol } from "../model/text.js";
import { showsStones } from "./board-look.js";
import { markClass, seatStoneClass, stoneClass } from "./mark.js";

/** @import { Move, State } from "protocol" */

/** @typedef {{ row: number, col: number }} Cell */

/** @typedef {Cell & { kind: string, text?: string }} CellNote A label or a ring over a cell. `kind` names its style. */

/**
 * @typedef {object} BoardView What the board is to show.
 * @property {State} state
 * @property {Move[]} [pending] The user's moves that the server has not confirmed yet.
 * @property {Cell} [hinted]
 * @property {CellNote[]} [notes]
 * @property {number} [mover] The seat that the user can move for. Without it, the board does not look playable.
 */

/** @typedef {{ text: string, name: string, className: string }} Mark `name` is what a screen reader calls it. */

const STONE_TEXTS = { black: "●", white: "○" };

/**
 * Whether a board with stones has a dot on this point, to help the eye: near each corner, and at the centre.
 * @param {number} size
 * @param {Cell} cell
 */
function isStarPoint(size, { row, col }) {
  const isNearEdge = (/** @type {number} */ line) => Math.min(line, size - 1 - line) === (size >= 13 ? 3 : 2);
  return size >= 9 && ((isNearEdge(row) && isNearEdge(col)) || (row === col && 2 * row === size - 1));
}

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
  const [moves, hasStonesShown] = [[...state.moves, ...pending], showsStones(state)];
  const marks = new Map(
    moves.map(({ seat, row, col }, index) => [keyOf([row, col]), markOf(state, hasStonesShown, index, seat)]),
  );
  // A room that waits has its starting position, but no moves yet.
  if (state.status === "waiting")
    state.start?.forEach((at, index) => marks.set(keyOf(at), markOf(state, hasStonesShown, index)));
  const [line, forbidden] = [state.line, state.forbidden].map((cells) => new Set(cells?.map(keyOf)));
  const { dropsInColumn } = variantOf(state);
  const smallBoards = SmallBoards.of(state);
  const hasStarPoints = hasStonesShown && !dropsInColumn && !smallBoards;
  const nextStone = hasStonesShown
    ? markOf(state, true, moves.length, mover ?? 0).className
    : `seat-${(mover ?? 0) % 6}`;

  return (/** @type {Cell} */ cell) => {
    const key = keyOf([cell.row, cell.col]);
    const mark = marks.get(key);
    const isOnLine = line.has(key) && !smallBoards;
    const modifiers = {
      "cell-pending": pending.some((move) => isSameCell(cell, move)),
      "cell-last": isSameCell(cell, state.moves.at(-1)),
      "cell-winning": isOnLine,
      "cell-losing": isOnLine && lineLost(state),
      "cell-star": hasStarPoints && isStarPoint(state.size, cell),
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
      label: `${formatCell(state, cell)}: ${notes.filter(Boolean).join(", ")}`,
    };
  };
}

/**
 * @param {State} state
 * @param {boolean} asStone
 * @param {number} index The move's place in the game.
 * @param {number} [seat] Who made it. That is not known of a starting move until the game begins.
 * @returns {Mark}
 */
function markOf(state, asStone, index, seat) {
  const colour = colourOfStone(state, index, seat);
  if (hasStones(state)) return { text: STONE_TEXTS[colour], name: colour, className: stoneClass(colour) };
  if (seat === undefined) {
    const className = asStone && state.seats.length === 2 ? stoneClass(colour) : "mark numbered";
    return { text: `${index + 1}`, name: `starting move ${index + 1}`, className };
  }
  const symbol = seatSymbol(state, seat);
  return { text: symbol, name: symbol, className: asStone ? seatStoneClass(state, seat) : markClass(symbol, seat) };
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
  return state.legal && (isPlayable(state, target) ? `drops to ${formatCell(state, target)}` : "column full");
}
