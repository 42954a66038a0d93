// Makes a control ignore taps for a moment after it has appeared, moved or changed its meaning, since such a tap was
// aimed at whatever was there before. It watches the whole document, so a screen needs no code of its own for this.
//
// A guarded control has `aria-disabled`, for which the CSS switches off pointer events. Browser automation waits for
// both. The keyboard still works, because the focus cannot miss its target.

/** How long a control ignores taps. It is the longest pause that systems count as a double click by default. */
const GUARD_MS = 500;
/** A change that comes this soon after a tap or a key press is taken to be its result. */
const RECENT_INPUT_MS = 1000;
/** A control that has shifted by no more than this is still under the finger that aimed at it. */
const TOLERANCE_PX = 8;
/** The cells of a grid are left out, because they stay in place and a game must not be slowed down. */
const CONTROLS = "button:not([role=gridcell]), a.button, a.game-row, a.card";

/** @typedef {{ meaning: string, x: number, y: number }} Placement */

/** @type {WeakMap<Element, Placement | undefined>} Where each control was last seen. A hidden one has no placement. */
const placements = new WeakMap();
/** @type {Map<Element, number>} The guarded controls, each with the timer that releases it. */
const guarded = new Map();
/** @type {{ x: number, y: number, at: number, control: Element | null } | undefined} */
let lastTap;
let lastInputAt = performance.now();
let isNewScreen = false;

export function installTapGuard() {
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", () => (lastInputAt = performance.now()), { capture: true });
  addEventListener("resize", findChangedControls);
  const attributeFilter = ["hidden", "class", "open", "href"];
  new MutationObserver(onMutation).observe(document.body, { subtree: true, childList: true, attributeFilter });
  findChangedControls();
}

/**
 * Says that a whole page or dialog has just been shown. If the user asked for it, they expect new controls, and only
 * the one under their finger is guarded, against a double tap. Otherwise all are, and so is the board.
 * @param {boolean} [isExpected] Whether the user asked for it. By default, that is assumed after recent input.
 */
export function noteNewScreen(isExpected = performance.now() - lastInputAt < RECENT_INPUT_MS) {
  isNewScreen = isExpected;
  if (!isExpected) document.querySelectorAll("[role=grid]").forEach(guard);
}

/**
 * What a control does, as far as the document shows it: a link's address, or a button's name.
 * @param {Element} control
 */
export function meaningOf(control) {
  return control.getAttribute("href") ?? control.getAttribute("aria-label") ?? control.textContent ?? "";
}

/** @param {MouseEvent} event */
function onClick(event) {
  const { target, clientX: x, clientY: y } = event;
  lastInputAt = performance.now();
  // A click that comes from the keyboard or a screen reader has a `detail` of 0.
  if (event.detail === 0 || !(target instanceof Element)) return;
  // A tap on a guarded control falls through to the element around it, and must do nothing there either.
  if ([...guarded.keys()].some((control) => target.contains(control) && coversPoint(control, x, y))) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    lastTap = { x, y, at: lastInputAt, control: target.closest("a, button") };
  }
}

function onMutation() {
  const changed = findChangedControls();
  if (!isNewScreen) changed.forEach(guard);
  isNewScreen = false;
  if (!lastTap?.control || performance.now() - lastTap.at > RECENT_INPUT_MS) return;
  // The tapped control may have gone and uncovered another, which has not changed itself.
  const underFinger = document.elementFromPoint(lastTap.x, lastTap.y)?.closest("a, button");
  if (!underFinger || underFinger === lastTap.control) return;
  guard(underFinger);
  lastTap.control = underFinger;
}

/** Records the placement of every control, and returns those that differ from the last time. */
function findChangedControls() {
  return [...document.querySelectorAll(CONTROLS)].filter((control) => {
    const [before, now] = [placements.get(control), placementOf(control)];
    placements.set(control, now);
    if (!before || !now) return Boolean(now);
    return before.meaning !== now.meaning || Math.hypot(now.x - before.x, now.y - before.y) > TOLERANCE_PX;
  });
}

/**
 * The position is added up from layout offsets, which scrolling does not change.
 * @param {Element} control
 * @returns {Placement | undefined}
 */
function placementOf(control) {
  if (control.getClientRects().length === 0) return undefined;
  const placement = { meaning: meaningOf(control), x: 0, y: 0 };
  for (let box = /** @type {Element | null} */ (control); box instanceof HTMLElement; box = box.offsetParent) {
    placement.x += box.offsetLeft;
    placement.y += box.offsetTop;
  }
  return placement;
}

/** @param {Element} control */
function guard(control) {
  const release = () => {
    guarded.delete(control);
    control.removeAttribute("aria-disabled");
  };
  clearTimeout(guarded.get(control));
  guarded.set(control, setTimeout(release, GUARD_MS));
  control.setAttribute("aria-disabled", "true");
}

/**
 * @param {Element} element
 * @param {number} x
 * @param {number} y
 */
function coversPoint(element, x, y) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return left <= x && x <= right && top <= y && y <= bottom;
}
