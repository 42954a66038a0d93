// Once a game is over, nearly anything starts the next: a click outside the board, a letter, Enter or Space.

import { handlesOwnKeys } from "../lib/dom.js";

const CONTROLS = "a, button, input, select, label, summary, dialog, .chat";

/**
 * @param {Element} board
 * @param {() => boolean} isOver
 * @param {() => void} restart
 * @param {AbortSignal} signal
 */
export function installRestartShortcuts(board, isOver, restart, signal) {
  /** Only a press that began after the end counts, so the one that ended the game never does. */
  let isArmed = false;
  // Captured, so that each is judged before the board has acted on it.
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
