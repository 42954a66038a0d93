// The line between the board and the buttons. Its height is fixed, so nothing moves when its content changes. It shows
// the first there is of: the button that plays a selected cell, a message about the last action, or a standing note.

import { button, h, setText } from "../lib/dom.js";

export class MessageLine {
  #message = h("p", { class: "message", role: "alert" });
  #note = h("p", { class: "note" });
  #confirm = button("", () => this.onConfirm(), "primary confirm-move");

  /**
   * @param {() => void} onConfirm Plays the selected cell.
   * @param {HTMLElement} [choices] The buttons for an opening's choice, which take the whole line while they are shown.
   * @param {HTMLElement} [chatButton] Shown at the end of the line.
   */
  constructor(onConfirm, choices, chatButton) {
    this.onConfirm = onConfirm;
    this.element = h("div", { class: "message-line" }, choices, this.#confirm, this.#message, this.#note, chatButton);
  }

  /** @param {string | undefined} cell Its name. */
  setSelected(cell) {
    this.#confirm.hidden = !cell;
    if (cell) setText(this.#confirm, `Play at ${cell}`);
  }

  /**
   * @param {string} text
   * @param {boolean} [isError]
   */
  setMessage(text, isError = false) {
    this.#message.classList.toggle("error", isError);
    setText(this.#message, text);
  }

  /** @param {string} text */
  setNote(text) {
    setText(this.#note, text);
  }
}
