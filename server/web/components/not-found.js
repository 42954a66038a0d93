// What a wrong address gets.

import { urlOf } from "../lib/navigation.js";
import { h } from "../lib/dom.js";

/** @import { PageContext } from "../main.js" */

/**
 * @param {PageContext} context
 * @param {string} [reason] Why the game cannot be entered, if it is there.
 * @param {string} [title]
 */
export function showNotFound(context, reason, title = reason ? "Cannot open the game" : "No such game") {
  document.title = `${title} · oxo`;
  context.show(
    h(
      "div",
      { class: "page stack not-found" },
      h("h1", {}, title),
      h(
        "p",
        { class: "muted" },
        reason ??
          "There is no game at this address. Check that the whole link was copied: it ends in 8 letters and digits.",
      ),
      h("a", { class: "button primary", href: urlOf("") }, "Start a new game"),
    ),
  );
}
