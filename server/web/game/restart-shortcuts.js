// Shortcuts that restart a finished solo game: a click outside the board, or a letter key, Enter or Space.

import { handlesOwnKeys } from "../lib/dom.js";

export const RESTART_PROMPT = matchMedia("(hover: none) and (pointer: coarse)").matches
  ? "Tap outside the board to start again."
  : "Click outside the board, or press any letter key, Enter or Space, to start again.";

const CONTROLS = "a, button, input, select, label, summary, dialog, .chat";
/** A press that just misses a button in one of these is no request for a new game. */
const BUTTON_AREAS = ".actions, .notices";
/** A press this soon after one on the board or a button, and this near to it, is the second half of a double tap. */
const DOUBLE_TAP = { ms: 1000, px: 48 };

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
  const isOnControl = (/** @type {Event} */ event) => isWithin(event, CONTROLS);
  const isOnBoard = (/** @type {Event} */ event) => event.composedPath().includes(board);

  /** @type {PointerEvent | undefined} */
  let lastPressInside;
  const onPress = (/** @type {PointerEvent} */ event) => {
    const isInside = isOnBoard(event) || isOnControl(event) || isWithin(event, BUTTON_AREAS);
    isArmed = isOver() && !isInside && !isDoubleTap(lastPressInside, event);
    if (isInside) lastPressInside = event;
  };

  addEventListener("pointerdown", onPress, options);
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

/**
 * @param {Event} event
 * @param {string} selector
 */
function isWithin({ target }, selector) {
  return target instanceof Element && target.closest(selector) !== null;
}

/**
 * The button that played the winning move is gone by the second tap, which then lands outside the board.
 * @param {PointerEvent | undefined} first
 * @param {PointerEvent} second
 */
function isDoubleTap(first, second) {
  if (!first || second.timeStamp - first.timeStamp > DOUBLE_TAP.ms) return false;
  return Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY) <= DOUBLE_TAP.px;
}
