// What is drawn around and over the board's cells: its coordinates, any small boards, the winning line, the moves'
// numbers, and notes such as the engine's moves. The text is in attributes that CSS shows, so that it is no part of a
// cell's own text.

import { h, range } from "../lib/dom.js";
import { rowsOf, variantOf } from "../model/ruleset.js";
import { SmallBoards } from "../model/small-boards.js";
import { lineLost } from "../model/state.js";
import { formatCell, seatSymbol } from "../model/text.js";
import { showsNumbers } from "./board-look.js";
import { markClass } from "./mark.js";

/** @import { State } from "protocol" */
/** @import { BoardView, Cell, CellNote } from "./cell-appearance.js" */

/**
 * The letters below the board, and the numbers to its left.
 * @param {State} state
 */
export function coordinates(state) {
  const edge = (/** @type {string} */ name, /** @type {string[]} */ labels) =>
    h(
      "span",
      { class: `coordinates ${name}`, "aria-hidden": "true" },
      ...labels.map((it) => h("span", { "data-text": it })),
    );
  return [
    edge(
      "letters",
      range(0, state.size - 1).map((col) => formatCell(state, { row: 0, col })[0]),
    ),
    edge("numbers", range(1, rowsOf(state)).map(String).reverse()),
  ];
}

export class LineOverlay {
  /** The stroke through the line that has ended the game. */
  element = h("span", { class: "winning-line", "aria-hidden": "true", hidden: true });

  /** @param {State} state */
  render(state) {
    const cells = [...(state.line ?? [])].sort(([row, col], [otherRow, otherCol]) => row - otherRow || col - otherCol);
    this.element.toggleAttribute("hidden", cells.length < 2);
    if (cells.length < 2) return;
    // In a game of small boards, the line goes through their middles.
    const side = variantOf(state).smallBoardSize ?? 1;
    const [[top, left], [bottom, right]] = [cells[0], cells[cells.length - 1]].map((cell) =>
      cell.map((it) => (Math.floor(it / side) + 0.5) * side),
    );
    const [length, angle] = [Math.hypot(bottom - top, right - left), Math.atan2(bottom - top, right - left)];
    for (const [name, value] of Object.entries({ top, left, length, angle: `${angle}rad` }))
      this.element.style.setProperty(`--${name}`, String(value));
    this.element.classList.toggle("is-losing", lineLost(state));
  }
}

export class NotesOverlay {
  element = h("span", { class: "cell-notes", "aria-hidden": "true" });
  #shown = "";

  /**
   * @param {BoardView} view
   * @param {(cell: CellNote) => boolean} isDark Whether a cell has a dark stone on it.
   */
  render({ state: { moves, setup_stones = 0 }, notes = [] }, isDark) {
    const numbered = showsNumbers() ? moves.slice(setup_stones) : [];
    const numbers = numbered.map(({ row, col }, index) => ({ row, col, kind: "number", text: `${index + 1}` }));
    numbers.forEach(
      (it, index) => (it.kind += `${isDark(it) ? " on-dark" : ""}${index === numbers.length - 1 ? " is-last" : ""}`),
    );
    const all = [...numbers, ...notes];
    if (JSON.stringify(all) === this.#shown) return;
    this.#shown = JSON.stringify(all);
    const elements = all.map(({ row, col, kind, text }) => {
      const element = h("span", { class: `note-${kind}`, "data-text": text });
      element.style.gridArea = `${row + 1} / ${col + 1}`;
      return element;
    });
    this.element.replaceChildren(...elements);
  }
}

/**
 * Returns one element for each small board, if the game has those. It frames the board, lights it if it may be played,
 * covers a won one with its winner's mark, and shows where a move would send the opponent.
 * @param {State} state
 * @param {Cell | undefined} previewed The cell that the user is about to play.
 */
export function smallBoardCovers(state, previewed) {
  const boards = SmallBoards.of(state);
  if (!boards) return [];
  const next = previewed ? boards.nextAfter(previewed) : [];
  const winning = state.line?.map(([row, col]) => boards.indexOf({ row, col })) ?? [];
  return boards.all.map((board) => {
    const winner = boards.decided.get(board)?.winner;
    const symbol = typeof winner === "number" ? seatSymbol(state, winner) : undefined;
    const classes = [
      boards.playable.includes(board) && "is-lit",
      next.includes(board) && "is-next",
      winning.includes(board) && "is-winning",
      boards.decided.has(board) && "is-decided",
      symbol && markClass(symbol, winner ?? 0),
    ];
    return h("span", { class: classes.filter(Boolean).join(" "), "data-symbol": symbol });
  });
}
