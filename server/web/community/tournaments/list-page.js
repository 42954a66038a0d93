// The page at `/tournaments`: the form for a new tournament, the user's own tournaments, and the publicly listed ones.

import { h } from "../../lib/dom.js";
import { loadMoreButton } from "../shared/controls.js";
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
async function tournamentList({ connection }, title, mine) {
  /** @type {(cursor?: string) => Promise<[Node[], string | null]>} */
  const fetchPage = async (cursor) => {
    const page = await connection.request({ type: "tournaments", mine, cursor });
    return page.type === "tournaments" ? [page.tournaments.map(tournamentRow), page.next] : [[], cursor ?? null];
  };
  const [rows, next] = await fetchPage();
  const element = h("ul", { class: "game-list card" }, ...rows);
  return rows.length > 0 && section(title, element, loadMoreButton("Older tournaments", element, next, fetchPage));
}
