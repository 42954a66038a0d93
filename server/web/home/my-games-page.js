// The page at `/my`, which lists the user's games to resume or replay.

import { linkButton } from "../components/link-button.js";
import { setTitle } from "../components/page.js";
import { button, h } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { myGameRow } from "./my-game-row.js";

/** @import { GameFilter } from "protocol" */
/** @import { PageContext } from "../components/page.js" */

/** @param {PageContext} context */
export async function myGamesPage(context) {
  setTitle("My games");
  const sections = await Promise.all([
    gameSection(context, "active", "In progress"),
    gameSection(context, "finished", "Finished"),
  ]);
  const none = h("p", { class: "muted" }, "You have no games yet. ", h("a", { href: urlOf("") }, "Start one."));
  const open = linkButton("Open a game from a file", "import");
  context.show(
    h("div", { class: "page stack" }, h("h1", {}, "My games"), ...sections, !sections.some(Boolean) && none, open),
  );
}

/**
 * A titled list of games that loads more on request, or false if there are none.
 * @param {PageContext} context
 * @param {GameFilter} filter
 * @param {string} title
 */
async function gameSection({ connection }, filter, title) {
  const list = h("ul", { class: "game-list card" });
  const more = button("Older games", () => load());
  /** @type {string | null} */
  let cursor = null;
  async function load() {
    more.disabled = true;
    const page = await connection.request({ type: "games", filter, cursor });
    if (page.type !== "games") return;
    list.append(...page.games.map(myGameRow));
    cursor = page.next;
    more.disabled = false;
    more.hidden = cursor === null;
  }
  await load();
  return list.hasChildNodes() && h("section", { class: "stack" }, h("h2", {}, title), list, more);
}
