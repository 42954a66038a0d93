// The page at `/tournaments`: the form for a new tournament, the user's own tournaments, and the publicly listed ones.

import { pagedList } from "../../components/paged-list.js";
import { h } from "../../lib/dom.js";
import { section, showWithTabs } from "../shared/layout.js";
import { createForm } from "./create-form.js";
import { tournamentRow } from "./tournament-row.js";

/** @import { PageContext } from "../../components/page.js" */

/** @param {PageContext} context */
export async function tournamentsPage(context) {
  const lists = await Promise.all([
    tournamentList(context, "Your tournaments", true),
    tournamentList(context, "Listed tournaments", false),
  ]);
  const about = h("p", { class: "muted" }, "You get a link. People open it, and bots are pointed at it.");
  showWithTabs(
    context,
    "Tournaments",
    h("div", {}, h("h1", {}, "New tournament"), about),
    createForm(context),
    ...lists,
  );
}

/**
 * @param {PageContext} context
 * @param {string} title
 * @param {boolean} mine
 */
async function tournamentList(context, title, mine) {
  const list = h("ul", { class: "game-list card" });
  const { more } = await pagedList(context, {
    name: title,
    list,
    moreLabel: "Older tournaments",
    async fetchPage(cursor) {
      const page = await context.connection.request({ type: "tournaments", mine, cursor });
      return page.type === "tournaments" ? { rows: page.tournaments.map(tournamentRow), next: page.next } : undefined;
    },
  });
  return list.hasChildNodes() && section(title, list, more);
}
