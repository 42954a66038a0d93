// The modal dialog.

import { button, h } from "../lib/dom.js";
import { noteNewScreen } from "../lib/tap-guard.js";

/** @import { Child } from "../lib/dom.js" */

/** @type {HTMLDialogElement | undefined} */
let currentDialog;

/**
 * Opens a modal dialog with a Close button. It replaces any that is open, and also closes when the user navigates.
 * @param {string} label
 * @param {...Child} content
 */
export function openDialog(label, ...content) {
  currentDialog?.close();
  currentDialog?.remove();
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { class: "card stack", "aria-label": label, close: () => dialog.remove() }, ...content);
  dialog.append(button("Close", () => dialog.close(), "plain"));
  document.body.append(dialog);
  dialog.showModal();
  currentDialog = dialog;
  noteNewScreen();
  addEventListener("popstate", () => dialog.close(), { once: true });
  return dialog;
}
