// The buttons and the keys that step through a game.

import { button, h, handlesOwnKeys } from "../lib/dom.js";

/** @import { PageContext } from "../components/page.js" */

/**
 * Returns the buttons that step through the game, and binds the keys that do the same. On a board that can be played
 * the arrows aim, so comma and full stop step too.
 * @param {PageContext} context
 * @param {(by: number) => void} step
 */
export function stepButtons({ signal }, step) {
  const steps = [
    { keys: ["Home"], icon: "«", label: "Start", by: -Infinity },
    { keys: ["ArrowLeft", ","], icon: "‹", label: "Back", by: -1 },
    { keys: ["ArrowRight", "."], icon: "›", label: "Forward", by: 1 },
    { keys: ["End"], icon: "»", label: "End", by: Infinity },
  ];
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const pressed = steps.find(({ keys }) => keys.includes(event.key));
    if (!pressed || event.defaultPrevented || handlesOwnKeys(event.target) || event.altKey || event.metaKey) return;
    event.preventDefault();
    step(pressed.by);
  };
  addEventListener("keydown", onKey, { signal });
  const buttons = steps.map(({ icon, label, by }) =>
    Object.assign(
      button(icon, () => step(by), "step"),
      { ariaLabel: label },
    ),
  );
  return h("div", { class: "buttons" }, ...buttons);
}
