// Buttons that the community pages share.

import { button } from "../../lib/dom.js";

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
