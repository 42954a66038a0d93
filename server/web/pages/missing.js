// What a wrong address gets.

import { urlOf } from "../address.js";
import { h } from "../dom.js";

/** @import { Visit } from "../main.js" */

/** @param {Visit} visit */
export function missingPage(visit) {
  document.title = "No such game · oxo";
  visit.show(
    h(
      "div",
      { class: "sheet stack centred" },
      h("h1", {}, "No such game"),
      h(
        "p",
        { class: "quiet" },
        "There is no game at this address. Check that the whole link was copied: it ends in 8 letters and digits.",
      ),
      h("a", { class: "button primary", href: urlOf("") }, "Start a new game"),
    ),
  );
}
