// TODO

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
 * A button that adds the next page to `list`, and goes when there is none.
 * @param {string} label
 * @param {Element} list
 * @param {string | null} next
 * @param {(cursor: string) => Promise<[Node[], string | null]>} fetchPage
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
