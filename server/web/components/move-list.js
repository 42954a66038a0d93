// The list of a game's moves, beside the board, with the buttons that change how the board looks.

import { button, h } from "../lib/dom.js";
import { patch } from "../lib/patch.js";
import { hasStones } from "../model/opening.js";
import { formatCell } from "../model/text.js";
import { showsNumbers, showsStones, toggleNumbers, toggleStones } from "./board-look.js";

/** @import { State } from "protocol" */

export class MoveList {
  list = h("ol", { class: "move-list", tabindex: 0, "aria-label": "Moves" });
  /** @type {State | undefined} */
  #state;
  #stones = button("Stones", () => this.#change(() => this.#state && toggleStones(this.#state)), "plain");
  #numbers = button("Numbers", () => this.#change(toggleNumbers), "plain");
  element = h(
    "div",
    { class: "moves" },
    h("div", { class: "moves-head" }, h("h2", {}, "Moves"), this.#stones, this.#numbers),
    this.list,
  );
  /** @type {Element | null} The entry that was last scrolled to. */
  #current = null;

  /** @param {() => void} onLookChange Called to draw the board again. */
  constructor(onLookChange) {
    this.onLookChange = onLookChange;
  }

  /**
   * @param {State} state
   * @param {HTMLElement[]} [entries] In place of the plain list of the state's moves.
   */
  render(state, entries) {
    this.#state = state;
    this.#stones.hidden = hasStones(state);
    this.#stones.setAttribute("aria-pressed", String(showsStones(state)));
    this.#numbers.setAttribute("aria-pressed", String(showsNumbers()));
    const entry = (/** @type {State["moves"][0]} */ move, /** @type {number} */ index) =>
      h(
        "li",
        { "data-number": index + 1, "aria-current": index === state.moves.length - 1 && "step" },
        formatCell(state, move),
      );
    patch(this.list, ...(entries ?? state.moves.map(entry)));
    if (this.list.querySelector("[aria-current]") !== this.#current) this.showCurrent();
  }

  /** Scrolls the list to the current move. `scrollIntoView` would scroll the page too. */
  showCurrent() {
    const current = this.list.querySelector("[aria-current]");
    if (current instanceof HTMLElement)
      this.list.scrollTop = current.offsetTop - (this.list.clientHeight - current.offsetHeight) / 2;
    this.#current = this.list.isConnected ? current : null;
  }

  /** @param {() => unknown} toggle */
  #change(toggle) {
    toggle();
    this.onLookChange();
  }
}
