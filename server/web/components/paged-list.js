// A list that the server sends one page at a time, with a button for the next page. The history entry remembers how
// many pages were loaded, so that Back returns to the same rows.

import { button } from "../lib/dom.js";
import { saveInHistory } from "../lib/navigation.js";
import { patch } from "../lib/patch.js";

/** @import { PageContext } from "./page.js" */

/** @typedef {{ rows: Node[], next: string | null }} ListPage `next` is the cursor of the page after this one. */

/**
 * Fills `list`, and resolves with its button and with a function that reads all its pages again.
 * @param {PageContext} context
 * @param {object} options
 * @param {string} options.name Tells the list from the others on its page.
 * @param {Element} options.list
 * @param {string} options.moreLabel
 * @param {(cursor: string | null) => Promise<ListPage | undefined>} options.fetchPage Gives undefined after an error.
 */
export async function pagedList({ signal }, { name, list, moreLabel, fetchPage }) {
  const historyKey = `pages of ${name}`;
  /** @type {number} */
  let pageCount = history.state?.[historyKey] ?? 1;
  /** @type {string | null} */
  let next = null;
  let isLoadingMore = false;

  /** Counts the reloads, so that one which has been overtaken can stop. */
  let reloads = 0;

  async function reload() {
    const [rows, number] = [/** @type {Node[]} */ ([]), ++reloads];
    let cursor = null;
    for (let loaded = 0; loaded === 0 || (cursor && loaded < pageCount); loaded++) {
      const page = await fetchPage(cursor);
      if (!page || number !== reloads) return;
      rows.push(...page.rows);
      cursor = page.next;
    }
    patch(list, ...rows);
    next = cursor;
    more.hidden = next === null;
  }

  async function loadMore() {
    if (isLoadingMore) return;
    isLoadingMore = true;
    const page = await fetchPage(next);
    isLoadingMore = false;
    if (!page || signal.aborted) return;
    list.append(...page.rows);
    next = page.next;
    more.hidden = next === null;
    saveInHistory({ [historyKey]: ++pageCount });
  }

  const more = button(moreLabel, loadMore);
  more.hidden = true;
  await reload();
  return { more, reload };
}
