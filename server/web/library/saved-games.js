// The section of My games that lists the library: the games from files and the analyses that the user has saved.

import { pagedList } from "../components/paged-list.js";
import { button, h, setText } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { recordRow } from "../study/record-row.js";
import { nextMatches } from "./search-form.js";

/** @import { SavedGame, Search } from "protocol" */
/** @import { PageContext } from "../components/page.js" */

/** The most ids in one request to delete, which must fit in a message. */
const IDS_PER_REQUEST = 600;

/**
 * @param {PageContext} context
 * @param {() => Search | undefined} search
 * @param {() => void} onChange Called after games have been deleted.
 */
export async function savedGames(context, search, onChange) {
  const { connection } = context;
  const [list, usage] = [h("ul", { class: "game-list card" }), h("p", { class: "muted", role: "status" })];

  /** @type {(cursor: string | null, limit?: number) => Promise<import("protocol").LibraryPage | undefined>} */
  async function fetchPage(cursor, limit) {
    const page = await connection.request({ type: "library", search: search(), cursor, limit });
    if (page.type !== "library") return undefined;
    const [number, mib] = [(/** @type {number} */ it) => it.toLocaleString("en"), 2 ** 20];
    const { used, quota } = page;
    setText(
      usage,
      `${number(used.games)} of ${number(quota.games)} games, and ${(used.bytes / mib).toFixed(1)} of ${number(quota.bytes / mib)} MiB.`,
    );
    return page;
  }

  /** @param {string[]} ids */
  async function remove(ids) {
    for (let done = 0; done < ids.length; done += IDS_PER_REQUEST)
      await connection.request({ type: "delete_saved", saved: ids.slice(done, done + IDS_PER_REQUEST) });
    await pages.reload();
    onChange();
  }

  async function removeAll() {
    const ids = [];
    let page = await fetchPage(null, 100);
    for (; page; page = page.next ? await fetchPage(page.next, 100) : undefined)
      ids.push(...page.games.map((it) => it.saved));
    if (confirm(`Delete ${ids.length} saved game${ids.length === 1 ? "" : "s"}? That cannot be undone.`))
      await remove(ids);
  }

  // A row that is patched keeps its listeners, so the list has one for all, which reads the id from the button.
  list.addEventListener("click", ({ target }) => {
    const saved = target instanceof HTMLElement && target.dataset.saved;
    if (saved && confirm("Delete this saved game? That cannot be undone.")) remove([saved]);
  });
  const row = (/** @type {SavedGame} */ game) =>
    h(
      "li",
      { class: "saved-row" },
      h("a", { class: "game-row", href: urlOf(`import?saved=${game.saved}`) }, ...recordRow(game)),
      h("button", { type: "button", class: "button plain", "data-saved": game.saved }, "Delete"),
    );
  const pages = await pagedList(context, {
    name: "saved games",
    list,
    moreLabel: "More saved games",
    async fetchPage(cursor) {
      const page = await nextMatches(cursor, (it) => fetchPage(it));
      return page && { rows: page.games.map(row), next: page.next ?? null };
    },
  });
  const removeButton = button("Delete all that are listed", removeAll, "plain");
  const element = h(
    "section",
    { class: "stack" },
    h("h2", {}, "Saved"),
    list,
    pages.more,
    h("div", { class: "library-usage" }, usage, removeButton),
  );
  return { element, list, reload: pages.reload };
}
