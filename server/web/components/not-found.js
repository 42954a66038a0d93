// The error pages: for a wrong URL, for a game or tournament that cannot be opened, and for a page that did not load.

import { button, h } from "../lib/dom.js";
import { linkButton } from "./link-button.js";
import { setTitle } from "./page.js";

/** @import { PageContext } from "./page.js" */

/**
 * Shown in place of a page whose code could not be fetched. It tries again by itself once the network is back.
 * @param {PageContext} context
 * @param {() => unknown} retry
 */
export function showLoadFailure({ connection, signal, show }, retry) {
  addEventListener("online", retry, { signal });
  // The first connection of a document is no sign of a change. Retrying then could reload the document for ever.
  if (connection.welcome) connection.subscribe(({ type }) => type === "connected" && retry(), signal);
  setTitle("Could not load this page");
  show(
    h(
      "div",
      { class: "page stack not-found" },
      h("h1", {}, "Could not load this page"),
      h("p", { class: "muted" }, "The connection broke while it was loading."),
      button("Try again", retry, "primary"),
    ),
  );
}

/**
 * @param {PageContext} context
 * @param {string} [reason] Shown instead of the default text, which says that there is no such game.
 * @param {string} [title]
 * @param {HTMLElement} [wayOn]
 */
export function showNotFound(
  context,
  reason,
  title = reason ? "Cannot open the game" : "No such game",
  wayOn = linkButton("Start a new game", "", "primary"),
) {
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
      wayOn,
    ),
  );
}
