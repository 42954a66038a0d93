// The button that picks a preset board, with a thumbnail of a sample position.

import { h } from "../lib/dom.js";
import { markClass } from "./mark.js";

/** @import { BoardPreset } from "../model/settings.js" */

/**
 * @param {BoardPreset} preset
 * @param {() => unknown} click
 */
export function presetButton({ name, picture, size, players }, click) {
  return h(
    "button",
    { type: "button", class: "preset card", "aria-pressed": "false", click },
    thumbnail(picture),
    h("b", {}, name),
    h("small", {}, `${size}×${size}${players > 2 ? ` for ${players}` : ""}`),
  );
}

/** @param {string} picture */
function thumbnail(picture) {
  const cells = [...picture.replaceAll("/", "")].map((seat) => {
    const symbol = "XOAB"[Number(seat)];
    return h("span", { class: symbol && markClass(symbol, Number(seat)), "data-symbol": symbol });
  });
  const element = h("span", { class: "thumbnail", "aria-hidden": "true" }, ...cells);
  element.style.setProperty("--size", String(Math.sqrt(cells.length)));
  return element;
}
