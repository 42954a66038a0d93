// The page at `/my`, which lists the user's games to resume or replay. Both lists follow the model of the player.

import { linkButton } from "../components/link-button.js";
import { setTitle } from "../components/page.js";
import { pagedList } from "../components/paged-list.js";
import { button, h } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { patch } from "../lib/patch.js";
import { myGameRow } from "./my-game-row.js";

/** @import { PageContext } from "../components/page.js" */

/** @param {PageContext} context */
export async function myGamesPage(context) {
  const { connection, player, signal } = context;
  setTitle("My games");
  const [active, finished] = [h("ul", { class: "game-list card" }), h("ul", { class: "game-list card" })];
  const moreActive = button("Older games", () => player.games.loadMore());
  const [finishedPages] = await Promise.all([
    pagedList(context, {
      name: "finished games",
      list: finished,
      moreLabel: "Older games",
      async fetchPage(cursor) {
        const page = await connection.request({ type: "games", filter: "finished", cursor });
        return page.type === "games" ? { rows: page.games.map(myGameRow), next: page.next } : undefined;
      },
    }),
    player.games.refresh(),
  ]);
  const sections = [
    h("section", { class: "stack" }, h("h2", {}, "In progress"), active, moreActive),
    h("section", { class: "stack" }, h("h2", {}, "Finished"), finished, finishedPages.more),
  ];
  const none = h("p", { class: "muted" }, "You have no games yet. ", h("a", { href: urlOf("") }, "Start one."));

  function render() {
    patch(active, ...player.games.active.map(myGameRow));
    moreActive.hidden = !player.games.hasMore;
    sections[0].hidden = !active.hasChildNodes();
    sections[1].hidden = !finished.hasChildNodes();
    none.hidden = sections.some((section) => !section.hidden);
  }

  player.games.subscribe(async (ended) => {
    const hasGameLeft = player.games.active.length < active.children.length;
    render();
    if (ended || hasGameLeft) await finishedPages.reload().then(render);
  }, signal);
  render();
  const open = linkButton("Open a game from a file", "import");
  context.show(h("div", { class: "page stack" }, h("h1", {}, "My games"), ...sections, none, open));
}
