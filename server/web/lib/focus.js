// Keeps the keyboard's place when the focused control is removed, hidden or disabled. A browser would drop the focus,
// and a screen reader would start again from the top. It watches the whole document, so it covers every screen.

import { meaningOf } from "./tap-guard.js";

/** @type {HTMLElement[]} The focused element and then its ancestors, as they were when it got the focus. */
let focusPath = [];

export function installFocusKeeper() {
  addEventListener("focusin", (event) => (focusPath = event.composedPath().filter((it) => it instanceof HTMLElement)));
  const attributeFilter = ["hidden", "disabled"];
  new MutationObserver(restoreFocus).observe(document.body, { subtree: true, childList: true, attributeFilter });
}

/** Moves a lost focus to the control's replacement if it was redrawn, and otherwise to the nearest element around it. */
function restoreFocus() {
  const [lost, ...ancestors] = focusPath;
  if (!lost || (document.activeElement !== lost && document.activeElement !== document.body)) return;
  if (canHoldFocus(lost)) return;
  const container = ancestors.find((it) => it.closest("main, dialog") && canHoldFocus(it));
  const replacement = [...(container?.querySelectorAll(lost.localName) ?? [])].find(
    (it) => meaningOf(it) === meaningOf(lost) && canHoldFocus(it),
  );
  const target = replacement ?? container ?? document.querySelector("main");
  if (!(target instanceof HTMLElement)) return;
  if (target.tabIndex < 0 && !target.hasAttribute("tabindex")) {
    target.tabIndex = -1;
    target.addEventListener("blur", () => target.removeAttribute("tabindex"), { once: true });
  }
  target.focus({ preventScroll: true });
}

/** @param {Element} element */
function canHoldFocus(element) {
  return element.getClientRects().length > 0 && !element.matches(":disabled");
}
