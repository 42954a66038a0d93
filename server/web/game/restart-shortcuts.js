// Shortcuts that restart a finished solo game: a click outside the board, or a letter key, Enter or Space.

import { handlesOwnKeys } from "../lib/dom.js";

const CONTROLS = "a, button, input, select, label, summary, dialog, .chat";

/**
 * @param {Element} board
 * @param {() => boolean} isOver
 * @param {() => void} restart
 * @param {AbortSignal} signal
 */
export function installRestartShortcuts(board, isOver, restart, signal) {
  /** Whether the current press began after the game ended. The click that ends a game must not also restart it. */
  let isArmed = false;
  // The listeners use the capture phase, so they see the game as it was before the board handles the event.
  const options = { signal, capture: true };
  const isOnControl = (/** @type {Event} */ { target }) =>
    target instanceof Element && target.closest(CONTROLS) !== null;
  const isOnBoard = (/** @type {Event} */ event) => event.composedPath().includes(board);

  addEventListener("pointerdown", (event) => (isArmed = isOver() && !isOnBoard(event) && !isOnControl(event)), options);
  addEventListener(
    "click",
    (event) => isArmed && isOver() && !isOnBoard(event) && !isOnControl(event) && restart(),
    options,
  );
  addEventListener(
    "keydown",
    (event) => {
      const isShortcut = !(
        event.repeat ||
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        handlesOwnKeys(event.target)
      );
      const isActivation = ["Enter", " "].includes(event.key) && (isOnBoard(event) || !isOnControl(event));
      if (!isOver() || !isShortcut || !(isActivation || /^\p{L}$/u.test(event.key))) return;
      event.preventDefault();
      restart();
    },
    options,
  );
}
