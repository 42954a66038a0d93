// The board: a grid of buttons that works by mouse, touch and keyboard. It judges no move. It renders the state that it
// is given, and reports the cell that the user plays.

import { h, range, setText } from "../lib/dom.js";
import { patch } from "../lib/patch.js";
import { isPlayable, isTaken, targetOf } from "../model/predict.js";
import { hasPlainRules, rowsOf, variantOf } from "../model/ruleset.js";
import { showsNumbers, showsStones } from "./board-look.js";
import { LineOverlay, NotesOverlay, coordinates, smallBoardCovers } from "./board-overlays.js";
import { cellAppearance, isSameCell } from "./cell-appearance.js";

/** @import { State } from "protocol" */
/** @import { BoardView, Cell } from "./cell-appearance.js" */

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
  /** The box around `element`, in which the board grows as large as its shape allows. */
  frame = h("div", { class: "board-frame" }, this.element);
  /** @type {Cell | undefined} The cell that a first tap has selected, which a second tap will play. */
  selected;
  /** Whether Tab stops at every cell, rather than once for the board. */
  tabsThroughCells = false;
  /** Whether a small cell takes a second tap. It need not where a move can simply be taken back. */
  confirmsTaps = true;
  /** @type {HTMLButtonElement[][]} */
  #cells = [];
  #overlay = h("span", { class: "small-boards", "aria-hidden": "true" });
  #line = new LineOverlay();
  #notes = new NotesOverlay();
  #focus = { row: 0, col: 0 };
  /** @type {Cell | undefined} The cell under the mouse, or the one that the keyboard has moved to. */
  #pointed;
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
    this.element.addEventListener("pointerleave", () => this.#point(undefined));
  }

  /** @param {BoardView} view */
  render(view) {
    this.#view = view;
    const { state, pending = [], mover } = view;
    const [rows, columns] = [rowsOf(state), state.size];
    if (rows !== this.#cells.length || columns !== this.#cells[0].length) this.#build(state);
    const isEmpty = (/** @type {Cell} */ cell) => !isTaken([...state.moves, ...pending], cell);
    if (mover === undefined || (this.selected && !isEmpty(this.selected))) this.selected = undefined;
    const aimedAt = this.selected ?? (this.#pointed && targetOf(state, this.#pointed));
    const showsPreview = mover !== undefined && pending.length === 0 && !hasPlainRules(state);
    const previewed = showsPreview && aimedAt && isEmpty(aimedAt) && isPlayable(state, aimedAt) ? aimedAt : undefined;
    const { dropsInColumn } = variantOf(state);
    const classes = [
      Math.max(rows, columns) < 9 && "board-small",
      mover !== undefined && "is-playable",
      showsStones(state) && "has-stones",
      showsNumbers() && "has-numbers",
      dropsInColumn && "has-discs",
    ];
    setAttributeIfChanged(this.element, "class", ["board", ...classes].filter(Boolean).join(" "));

    const appearanceOf = cellAppearance(view, this.selected, previewed);
    for (const [row, cells] of this.#cells.entries()) {
      for (const [col, cell] of cells.entries()) {
        const { text, className, label } = appearanceOf({ row, col });
        const isTabStop = this.tabsThroughCells || isSameCell({ row, col }, this.#focus);
        setText(cell, text);
        setAttributeIfChanged(cell, "class", className);
        setAttributeIfChanged(cell, "aria-label", label);
        setAttributeIfChanged(cell, "tabindex", isTabStop ? "0" : "-1");
      }
    }
    patch(this.#overlay, ...smallBoardCovers(state, previewed));
    this.#line.render(state);
    this.#notes.render(view, ({ row, col }) => this.#cells[row][col].matches(".stone:not(.stone-white)"));
  }

  /** Moves the focus to the cell that last had it. */
  focus() {
    this.#cells[this.#focus.row]?.[this.#focus.col].focus({ preventScroll: true });
  }

  /** @param {State} state */
  #build(state) {
    const [rows, columns] = [rowsOf(state), state.size];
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
        blur: () => isSameCell(at, this.#pointed) && this.#point(undefined),
        pointerenter: (event) => event.pointerType === "mouse" && this.#point(at),
      });
    this.#focus = { row: 0, col: 0 };
    this.selected = this.#pointed = undefined;
    this.#cells = range(0, rows - 1).map((row) => range(0, columns - 1).map((col) => cell({ row, col })));
    this.frame.style.setProperty("--size", String(columns));
    this.frame.style.setProperty("--rows", String(rows));
    // The frame is square, or lower for a board that is wider than it is tall.
    this.frame.style.aspectRatio = String(Math.max(1, columns / rows));
    this.element.replaceChildren(
      ...this.#cells.map((cells) => h("div", { role: "row" }, ...cells)),
      this.#overlay,
      this.#line.element,
      this.#notes.element,
      ...coordinates(state),
    );
  }

  /**
   * @param {Cell} at
   * @param {MouseEvent} event
   */
  #onClick(at, event) {
    if (!this.#view) return;
    const { state, mover } = this.#view;
    const target = targetOf(state, at);
    // A finger cannot hover, so where a move sends the opponent is previewed by the first tap, however large the cell.
    const isHardToAim =
      this.#cells[at.row][at.col].offsetWidth < MIN_TOUCH_TARGET_PX || variantOf(state).smallBoardSize !== undefined;
    // A screen reader's click has a `detail` of 0. It cannot miss, so it needs no confirmation.
    const needsConfirmation =
      this.confirmsTaps && this.#isTouchInput && event.detail > 0 && isHardToAim && isPlayable(state, target);
    if (needsConfirmation && !isSameCell(target, this.selected) && mover !== undefined) {
      this.selected = target;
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
      /** @type {<Item>(items: Item[], index: number) => Item} */
      const nearest = (items, index) => items[Math.max(0, Math.min(index, items.length - 1))];
      nearest(nearest(this.#cells, at.row + step[0]), at.col + step[1]).focus();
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
    if (this.#cells[at.row][at.col].matches(":focus-visible")) this.#pointed = at;
    if (this.#view) this.render(this.#view);
  }

  /** @param {Cell | undefined} at */
  #point(at) {
    this.#pointed = at;
    if (this.#view && !hasPlainRules(this.#view.state)) this.render(this.#view);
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
