// The error page for a wrong URL, or for a game or tournament that cannot be opened.

import { h } from "../lib/dom.js";
import { linkButton } from "./link-button.js";
import { setTitle } from "./page.js";

/** @import { PageContext } from "./page.js" */

/**
 * @param {PageContext} context
 * @param {string} [reason] Shown instead of the default text, which says that there is no such game.
 * @param {string} [title]
 */
export function showNotFound(context, reason, title = reason ? "Cannot open the game" : "No such game") {
  setTitle(title);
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
      linkButton("Start a new game", "", "primary"),
    ),
  );
}
