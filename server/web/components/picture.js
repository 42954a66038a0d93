// Draws a sample position from the table of games, for the gallery and for the rules.

import { h } from "../lib/dom.js";
import { markClass, stoneClass } from "./mark.js";

/** @import { Game } from "../model/variants.js" */

/** @type {Record<string, string>} */
const CLASSES = { b: stoneClass("black"), w: stoneClass("white"), "!": "cell-forbidden", "*": "is-lit", ".": "" };

/** @param {Game["picture"]} picture */
export function drawPicture({ cells, smallBoards, look }) {
  const rows = cells.split("/");
  const element = h(
    "span",
    { class: `thumbnail ${look ? `has-${look}` : ""}`, "aria-hidden": "true" },
    ...squares(cells, "square"),
    smallBoards && h("span", { class: "small-boards" }, ...squares(smallBoards, "")),
  );
  element.style.setProperty("--size", String(rows.length));
  return element;
}

/**
 * @param {string} cells
 * @param {string} className
 */
function squares(cells, className) {
  return [...cells.replaceAll("/", "")].map((letter) => {
    const symbol = "XOAB"[Number(letter)];
    const content = symbol ? markClass(symbol, Number(letter)) : CLASSES[letter];
    return h("span", { class: `${className} ${content}`, "data-symbol": symbol });
  });
}
