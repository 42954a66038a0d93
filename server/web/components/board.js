// The board: a grid of buttons that works by mouse, touch and keyboard. It knows no rules. It renders the marks that it
// is given, and reports the cell that the user plays.

import { h, range, setText } from "../lib/dom.js";
import { formatCell, seatSymbol } from "../model/text.js";
import { markClass } from "./mark.js";

/** @import { Move, State } from "protocol" */

/** @typedef {{ row: number, col: number }} Cell */

/**
 * @typedef {object} BoardView What the board is to show.
 * @property {Pick<State, "size" | "seats" | "you" | "moves" | "line">} state
 * @property {Move[]} [pending] The user's moves that the server has not confirmed yet.
 * @property {Cell} [hinted]
 * @property {number} [mover] The seat that the user can move for. Without it, the board does not look playable.
 */

/** A smaller cell is hard to hit with a finger, so it takes one tap to select and a second to play. */
const MIN_TOUCH_TARGET_PX = 40;

/** @type {Record<string, [number, number]>} How many rows and columns each key moves the focus. */
const KEY_STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
  PageUp: [-Infinity, 0],
  PageDown: [Infinity, 0],
};

export class Board {
  element = h("div", { class: "board", role: "grid", "aria-label": "Board" });
  /** @type {Cell | undefined} The cell that a first tap has selected, which a second tap will play. */
  selected;
  /** Whether Tab stops at every cell, rather than once for the board. */
  tabsThroughCells = false;
  /** @type {HTMLButtonElement[][]} */
  #cells = [];
  #focus = { row: 0, col: 0 };
  #isTouchInput = false;
  /** @type {BoardView | undefined} */
  #view;

  /**
   * @param {object} callbacks
   * @param {(cell: Cell) => void} [callbacks.onPlay] Without it, the board leaves the keyboard to the page.
   * @param {() => void} [callbacks.onSelect] Called when `selected` changes by a tap.
   */
  constructor(callbacks) {
    this.callbacks = callbacks;
    this.element.addEventListener("pointerdown", (event) => (this.#isTouchInput = event.pointerType !== "mouse"));
  }

  /** @param {BoardView} view */
  render(view) {
    this.#view = view;
    const { state, pending = [], mover, hinted } = view;
    if (state.size !== this.#cells.length) this.#build(state.size);
    const indexOf = (/** @type {Cell} */ { row, col }) => row * state.size + col;
    const marks = new Map([...state.moves, ...pending].map((move) => [indexOf(move), move]));
    const winning = new Set(state.line?.map(([row, col]) => indexOf({ row, col })));
    if (mover === undefined || (this.selected && marks.has(indexOf(this.selected)))) this.selected = undefined;
    this.element.className = `board ${state.size < 9 ? "board-small" : ""} ${mover === undefined ? "" : "is-playable"}`;

    for (const [row, cells] of this.#cells.entries()) {
      for (const [col, cell] of cells.entries()) {
        const move = marks.get(indexOf({ row, col }));
        const symbol = move ? seatSymbol(state, move.seat) : "";
        const modifiers = {
          "cell-pending": move && pending.includes(move),
          "cell-last": move && move === state.moves.at(-1),
          "cell-winning": winning.has(indexOf({ row, col })),
          "cell-hinted": row === hinted?.row && col === hinted.col,
          "cell-selected": row === this.selected?.row && col === this.selected.col,
          "cell-crosshair": row === this.selected?.row || col === this.selected?.col,
        };
        const classes = Object.entries(modifiers).flatMap(([name, applies]) => (applies ? [name] : []));
        const note = modifiers["cell-winning"] ? ", winning" : "";
        const isTabStop = this.tabsThroughCells || (row === this.#focus.row && col === this.#focus.col);
        setText(cell, symbol);
        setAttributeIfChanged(
          cell,
          "class",
          ["cell", ...classes, move ? markClass(symbol, move.seat) : ""].join(" ").trim(),
        );
        setAttributeIfChanged(
          cell,
          "aria-label",
          `${formatCell({ row, col }).replace("r", "R")}: ${symbol || "empty"}${note}`,
        );
        setAttributeIfChanged(cell, "tabindex", isTabStop ? "0" : "-1");
      }
    }
  }

  /** @param {number} size */
  #build(size) {
    const cell = (/** @type {Cell} */ at) =>
      h("button", {
        type: "button",
        role: "gridcell",
        "data-testid": `cell-${at.row}-${at.col}`,
        click: (event) => this.#onClick(at, event),
        keydown: (event) => this.#onKeyDown(at, event),
        // A button clicks when Space is released, but `keydown` has already played the cell or restarted the game.
        keyup: (event) => event.key === " " && event.preventDefault(),
        focus: () => this.#onFocus(at),
      });
    this.#cells = range(0, size - 1).map((row) => range(0, size - 1).map((col) => cell({ row, col })));
    this.#focus = { row: 0, col: 0 };
    this.selected = undefined;
    this.element.style.setProperty("--size", String(size));
    this.element.replaceChildren(...this.#cells.map((cells) => h("div", { role: "row" }, ...cells)));
  }

  /**
   * @param {Cell} at
   * @param {MouseEvent} event
   */
  #onClick(at, event) {
    const cell = this.#cells[at.row][at.col];
    // A screen reader's click has a `detail` of 0. It cannot miss, so it needs no confirmation.
    const needsConfirmation = this.#isTouchInput && event.detail > 0 && cell.offsetWidth < MIN_TOUCH_TARGET_PX;
    const isSelected = at.row === this.selected?.row && at.col === this.selected.col;
    if (needsConfirmation && !isSelected && this.#view?.mover !== undefined) {
      this.selected = at;
      this.callbacks.onSelect?.();
    } else {
      this.callbacks.onPlay?.(at);
    }
  }

  /**
   * @param {Cell} at
   * @param {KeyboardEvent} event
   */
  #onKeyDown(at, event) {
    const step = KEY_STEPS[event.key];
    if (!this.callbacks.onPlay || event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    if (step) {
      const clamp = (/** @type {number} */ index) => Math.max(0, Math.min(index, this.#cells.length - 1));
      this.#cells[clamp(at.row + step[0])][clamp(at.col + step[1])].focus();
    } else if (event.key !== "Enter" && event.key !== " ") {
      return;
    } else if (!event.repeat) {
      this.callbacks.onPlay(at);
    }
    event.preventDefault();
  }

  /** @param {Cell} at */
  #onFocus(at) {
    this.#focus = at;
    if (this.#view) this.render(this.#view);
  }
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
function setAttributeIfChanged(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}
