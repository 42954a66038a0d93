// The grid of cells. It knows no rules: it shows marks, and reports which cell was chosen.

import { h, range, setText } from "../lib/dom.js";
import { placeOf, symbolOf } from "../model/text.js";
import { markClass } from "./mark.js";

/** @import { Move, State } from "protocol" */

/** @typedef {{ row: number, col: number }} Cell */

/**
 * @typedef {object} Picture
 * @property {Pick<State, "size" | "seats" | "you" | "moves" | "line">} state
 * @property {Move[]} [pending] Moves that the server has yet to answer.
 * @property {Cell} [hinted]
 * @property {number} [mover] The seat that a click would move for, if any.
 */

/** A cell narrower than this many pixels is smaller than a finger. */
const FINGER = 40;

/** @type {Record<string, [number, number]>} As rows and columns to go. */
const STEPS = {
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
  /** @type {Cell | undefined} Where a first tap has aimed. */
  aim;
  /** Whether Tab stops at every cell, rather than once for the board. */
  tabsThroughCells = false;
  /** @type {HTMLButtonElement[][]} */
  #cells = [];
  #focus = { row: 0, col: 0 };
  #isTouched = false;
  /** @type {Picture | undefined} */
  #picture;

  /** @param {{ choose?: (cell: Cell) => void, aimed?: () => void }} listeners Without `choose`, arrows are the page's. */
  constructor(listeners) {
    this.listeners = listeners;
    this.element.addEventListener("pointerdown", (event) => (this.#isTouched = event.pointerType !== "mouse"));
  }

  /** @param {Picture} picture */
  draw(picture) {
    const { state, pending = [], mover, hinted } = (this.#picture = picture);
    if (state.size !== this.#cells.length) this.#build(state.size);
    const key = (/** @type {Cell} */ { row, col }) => row * state.size + col;
    const marks = new Map([...state.moves, ...pending].map((move) => [key(move), move]));
    const winning = new Set(state.line?.map(([row, col]) => key({ row, col })));
    if (mover === undefined || (this.aim && marks.has(key(this.aim)))) this.aim = undefined;
    this.element.className = `board size-${state.size < 9 ? "few" : "many"} ${mover === undefined ? "" : "is-open"}`;

    for (const [row, cells] of this.#cells.entries()) {
      for (const [col, cell] of cells.entries()) {
        const move = marks.get(key({ row, col }));
        const symbol = move ? symbolOf(state, move.seat) : "";
        const traits = {
          "cell-pending": move && pending.includes(move),
          "cell-last": move && move === state.moves.at(-1),
          "cell-winning": winning.has(key({ row, col })),
          "cell-hinted": row === hinted?.row && col === hinted.col,
          "cell-aimed": row === this.aim?.row && col === this.aim.col,
          "cell-in-sight": row === this.aim?.row || col === this.aim?.col,
        };
        const classes = Object.entries(traits).flatMap(([name, holds]) => (holds ? [name] : []));
        const note = traits["cell-winning"] ? ", winning" : "";
        const isTabStop = this.tabsThroughCells || (row === this.#focus.row && col === this.#focus.col);
        setText(cell, symbol);
        update(cell, "class", ["cell", ...classes, move ? markClass(symbol, move.seat) : ""].join(" ").trim());
        update(cell, "aria-label", `${placeOf({ row, col }).replace("r", "R")}: ${symbol || "empty"}${note}`);
        update(cell, "tabindex", isTabStop ? "0" : "-1");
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
        click: (event) => this.#click(at, event),
        keydown: (event) => this.#key(at, event),
        // Space would otherwise click on its way up, after its way down has already played or restarted.
        keyup: (event) => event.key === " " && event.preventDefault(),
        focus: () => this.#focused(at),
      });
    this.#cells = range(0, size - 1).map((row) => range(0, size - 1).map((col) => cell({ row, col })));
    this.#focus = { row: 0, col: 0 };
    this.aim = undefined;
    this.element.style.setProperty("--size", String(size));
    this.element.replaceChildren(...this.#cells.map((cells) => h("div", { role: "row" }, ...cells)));
  }

  /**
   * @param {Cell} at
   * @param {MouseEvent} event
   */
  #click(at, event) {
    const cell = this.#cells[at.row][at.col];
    // A click that a screen reader makes has no detail, and needs no aiming.
    const isClumsy = this.#isTouched && event.detail > 0 && cell.offsetWidth < FINGER;
    const isAimed = at.row === this.aim?.row && at.col === this.aim.col;
    if (isClumsy && !isAimed && this.#picture?.mover !== undefined) {
      this.aim = at;
      this.listeners.aimed?.();
    } else {
      this.listeners.choose?.(at);
    }
  }

  /**
   * @param {Cell} at
   * @param {KeyboardEvent} event
   */
  #key(at, event) {
    const step = STEPS[event.key];
    if (!this.listeners.choose || event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    if (step) {
      const within = (/** @type {number} */ index) => Math.max(0, Math.min(index, this.#cells.length - 1));
      this.#cells[within(at.row + step[0])][within(at.col + step[1])].focus();
    } else if (event.key !== "Enter" && event.key !== " ") {
      return;
    } else if (!event.repeat) {
      this.listeners.choose(at);
    }
    event.preventDefault();
  }

  /** @param {Cell} at */
  #focused(at) {
    this.#focus = at;
    if (this.#picture) this.draw(this.#picture);
  }
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
function update(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}
