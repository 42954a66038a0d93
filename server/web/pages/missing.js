// What a wrong address gets.

import { urlOf } from "../address.js";
import { h } from "../dom.js";

/** @import { Visit } from "../main.js" */

/**
 * @param {Visit} visit
 * @param {string} [refusal] Why the game cannot be entered, if it is there.
 */
export function missingPage(visit, refusal) {
  document.title = "No such game · oxo";
  visit.show(
    h(
      "div",
      { class: "sheet stack centred" },
      h("h1", {}, refusal ? "Cannot open the game" : "No such game"),
      h(
        "p",
        { class: "quiet" },
        refusal ??
          "There is no game at this address. Check that the whole link was copied: it ends in 8 letters and digits.",
      ),
      h("a", { class: "button primary", href: urlOf("") }, "Start a new game"),
    ),
  );
}
