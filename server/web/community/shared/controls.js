// Buttons, checkboxes and dialogs that the community pages share.

import { button, h } from "../../lib/dom.js";

/** @import { Child } from "../../lib/dom.js" */

/**
 * @param {string} label
 * @param {boolean} [checked]
 * @returns {[HTMLLabelElement, HTMLInputElement]}
 */
export function checkbox(label, checked = false) {
  const box = h("input", { type: "checkbox", checked });
  return [h("label", {}, box, label), box];
}

/**
 * A button that appends the next page of results to `list`, and hides itself after the last.
 * @param {string} label
 * @param {Element} list
 * @param {string | null} next The cursor of the next page, or null if there is none.
 * @param {(cursor: string) => Promise<[Node[], string | null]>} fetchPage Returns the rows and the next cursor.
 */
export function loadMoreButton(label, list, next, fetchPage) {
  const more = button(label, async () => {
    more.disabled = true;
    const [rows, cursor] = await fetchPage(next ?? "");
    list.append(...rows);
    next = cursor;
    more.disabled = false;
    more.hidden = cursor === null;
  });
  more.hidden = next === null;
  return more;
}

/**
 * Opens a modal dialog with a Close button. It also closes when the user navigates.
 * @param {string} label
 * @param {...Child} content
 */
export function openDialog(label, ...content) {
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { class: "card stack", "aria-label": label, close: () => dialog.remove() }, ...content);
  dialog.append(button("Close", () => dialog.close(), "plain"));
  document.body.append(dialog);
  dialog.showModal();
  addEventListener("popstate", () => dialog.close(), { once: true });
  return dialog;
}

/**
 * A button in one row of a list. Its `ariaLabel` says which row, both to a screen reader and to `patch`.
 * @param {string} label
 * @param {string} ariaLabel
 * @param {() => unknown} click
 * @param {string} [className]
 */
export function rowButton(label, ariaLabel, click, className) {
  const element = button(label, click, className);
  element.setAttribute("aria-label", ariaLabel);
  return element;
}
