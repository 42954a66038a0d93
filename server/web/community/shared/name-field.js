// A text field for the user's name. It follows the model until the user types in it, so that a form never sends back a
// name which has since been changed or erased, here or on another device.

import { h } from "../../lib/dom.js";

/** @import { Player } from "../../player/player.js" */

/**
 * @param {Player} player
 * @param {AbortSignal} signal
 */
export function nameField(player, signal) {
  const input = h("input", { autocomplete: "nickname", dir: "auto", maxlength: 400 });
  let shownName = (input.value = player.name);
  player.subscribe(() => {
    if (input.value === shownName) input.value = player.name;
    shownName = player.name;
  }, signal);
  return input;
}
