// The client-side router: it maps the URL to a page, and swaps that page into `<main>`.

import { showNotFound } from "./components/not-found.js";
import { localPage } from "./game/local-page.js";
import { roomPage } from "./game/room-page.js";
import { homePage } from "./home/home-page.js";
import { myGamesPage } from "./home/my-games-page.js";
import { h } from "./lib/dom.js";
import { pathSegments } from "./lib/navigation.js";

/** @import { PageContext } from "./components/page.js" */
/** @import { Connection } from "./net/connection.js" */

/** The first path segments of the pages in `community/`: those that stand alone, and those that an id follows. */
const COMMUNITY_ROUTES = { withoutId: ["lobby", "leaderboard", "tournaments"], withId: ["p", "t"] };

export class Router {
  element = h("main", { tabindex: -1 });
  #connection;
  #currentPage = new AbortController();

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /** Closes the current page, and opens the one that the URL names. */
  route() {
    this.#currentPage.abort();
    this.#currentPage = new AbortController();
    const { signal } = this.#currentPage;
    // The new page may have to wait for the server. The old one stays visible until then, but it no longer follows its
    // game, so it must not take input.
    this.element.inert = true;
    openPage({ connection: this.#connection, signal, show: (page) => signal.aborted || this.#show(page) });
  }

  /** @param {HTMLElement} page */
  #show(page) {
    if (this.element.firstChild === page) return;
    const isFirstPage = !this.element.hasChildNodes();
    this.element.replaceChildren(page);
    this.element.inert = false;
    if (isFirstPage) return;
    // Reset the focus and the scroll position, as a real page load would.
    this.element.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

/**
 * The route table. Pages in `replay/` and `community/` are imported on demand, to keep a first visit small.
 * @param {PageContext} context
 */
async function openPage(context) {
  const [name = "", id, ...rest] = pathSegments();
  if (rest.length > 0) return showNotFound(context);
  if (COMMUNITY_ROUTES[id === undefined ? "withoutId" : "withId"].includes(name)) {
    return (await import("./community/index.js")).communityPage(context, name, id);
  }
  if (id === undefined) {
    if (name === "") return homePage(context);
    if (name === "local") return localPage(context);
    if (name === "my") return myGamesPage(context);
    if (name === "import") return (await import("./replay/import-page.js")).importPage(context);
  } else {
    // `/w/ROOM-N` names one game of a room, and `/w/ROOM` the room itself.
    if (name === "w" && id.includes("-")) return (await import("./replay/replay-page.js")).replayPage(context, id);
    if (name === "r" || name === "w") return roomPage(context, id, name === "r");
  }
  return showNotFound(context);
}
