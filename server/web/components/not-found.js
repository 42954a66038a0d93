// What a wrong address gets.

import { urlOf } from "../lib/navigation.js";
import { h } from "../lib/dom.js";

/** @import { Visit } from "../main.js" */

/**
 * @param {Visit} visit
 * @param {string} [refusal] Why the game cannot be entered, if it is there.
 * @param {string} [title]
 */
export function missingPage(visit, refusal, title = refusal ? "Cannot open the game" : "No such game") {
  document.title = `${title} · oxo`;
  visit.show(
    h(
      "div",
      { class: "sheet stack centred" },
      h("h1", {}, title),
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
