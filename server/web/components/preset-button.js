// TODO

import { h } from "../lib/dom.js";
import { markClass } from "./mark.js";

/** @param {string} picture */
export function thumbnail(picture) {
  const cells = [...picture.replaceAll("/", "")].map((seat) => {
    const symbol = "XOAB"[Number(seat)];
    return h("span", { class: symbol && markClass(symbol, Number(seat)), "data-symbol": symbol });
  });
  const element = h("span", { class: "thumbnail", "aria-hidden": "true" }, ...cells);
  element.style.setProperty("--size", String(Math.sqrt(cells.length)));
  return element;
}
