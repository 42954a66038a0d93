// The page at `/my`, which lists and searches the user's games: those to resume, those to replay, and their library.
// The first two follow the model of the player.

import { linkButton } from "../components/link-button.js";
import { setTitle } from "../components/page.js";
import { pagedList } from "../components/paged-list.js";
import { myGameRow } from "../home/my-game-row.js";
import { button, h, setChildren } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { patch } from "../lib/patch.js";
import { savedGames } from "./saved-games.js";
import { nextMatches, searchForm } from "./search-form.js";

export { loadStyles } from "../study/styles.js";

/** @import { PageContext } from "../components/page.js" */

/** @param {PageContext} context */
export async function myGamesPage(context) {
  const { connection, player, signal } = context;
  setTitle("My games");
  const [active, finished] = [h("ul", { class: "game-list card" }), h("ul", { class: "game-list card" })];
  const moreActive = button("Older games", () => player.games.loadMore());
  const search = searchForm(signal, () => Promise.all([finishedPages.reload(), saved.reload()]).then(render));
  const [finishedPages, saved] = await Promise.all([
    pagedList(context, {
      name: "finished games",
      list: finished,
      moreLabel: "Older games",
      async fetchPage(cursor) {
        const page = await nextMatches(cursor, async (cursor) => {
          // A search covers the games in progress too.
          const filter = search.value() ? undefined : "finished";
          const reply = await connection.request({ type: "games", filter, search: search.value(), cursor });
          return reply.type === "games" ? reply : undefined;
        });
        return page && { rows: page.games.map(myGameRow), next: page.next };
      },
    }),
    savedGames(context, search.value, () => render()),
    player.games.refresh(),
  ]);
  const finishedHeading = h("h2");
  const sections = [
    h("section", { class: "stack" }, h("h2", {}, "In progress"), active, moreActive),
    h("section", { class: "stack" }, finishedHeading, finished, finishedPages.more),
    saved.element,
  ];
  const none = h("p", { class: "muted" });

  function render() {
    patch(active, ...player.games.active.map(myGameRow));
    moreActive.hidden = !player.games.hasMore;
    const isSearch = Boolean(search.value());
    finishedHeading.textContent = isSearch ? "Played here" : "Finished";
    sections[0].hidden = isSearch || !active.hasChildNodes();
    sections[1].hidden = !finished.hasChildNodes();
    sections[2].hidden = !saved.list.hasChildNodes();
    none.hidden = sections.some((section) => !section.hidden);
    search.element.hidden = !none.hidden && !isSearch && !search.element.contains(document.activeElement);
    if (isSearch) setChildren(none, "No game matches.");
    else setChildren(none, "You have no games yet. ", h("a", { href: urlOf("") }, "Start one."));
  }

  player.games.subscribe(async (ended) => {
    const hasGameLeft = player.games.active.length < active.children.length;
    render();
    if (ended || hasGameLeft) await finishedPages.reload().then(render);
  }, signal);
  render();
  const open = linkButton("Open a game from a file", "import");
  context.show(h("div", { class: "page stack" }, h("h1", {}, "My games"), search.element, ...sections, none, open));
}
