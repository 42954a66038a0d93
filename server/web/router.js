// The client-side router: it maps the URL to a page, and swaps that page into `<main>`.

import { showLoadFailure, showNotFound } from "./components/not-found.js";
import { roomPage } from "./game/room-page.js";
import { h } from "./lib/dom.js";
import { pathSegments, saveInHistory } from "./lib/navigation.js";
import { noteNewScreen } from "./lib/tap-guard.js";
import { importOnDemand, reloadIfServerIsUp } from "./net/on-demand.js";

/** @import { PageContext } from "./components/page.js" */
/** @import { Connection } from "./net/connection.js" */
/** @import { Player } from "./player/player.js" */

/** The first path segments of the pages in `community/`: those that stand alone, and those that an id follows. */
const COMMUNITY_ROUTES = { withoutId: ["lobby", "leaderboard", "tournaments"], withId: ["p", "t"] };
/** The scroll position is saved once scrolling has paused for this long, because browsers limit writes to history. */
const SAVE_SCROLL_DELAY_MS = 200;
/** No game may replace a page that is still loading, since that may be a projector or another game. */
const LOADING = { mustStay: true };

export class Router {
  element = h("main", { tabindex: -1 });
  #connection;
  #player;
  #currentPage = new AbortController();
  #saveScrollTimer = 0;

  /**
   * @param {Connection} connection
   * @param {Player} player
   */
  constructor(connection, player) {
    this.#connection = connection;
    this.#player = player;
    // A browser would restore the position before the page has its content from the server.
    history.scrollRestoration = "manual";
    addEventListener("scroll", () => {
      clearTimeout(this.#saveScrollTimer);
      this.#saveScrollTimer = setTimeout(() => this.element.inert || saveInHistory({ scrollY }), SAVE_SCROLL_DELAY_MS);
    });
  }

  /** Closes the current page, and opens the one that the URL names. */
  route() {
    this.#currentPage.abort();
    this.#currentPage = new AbortController();
    const { signal } = this.#currentPage;
    // The new page may have to wait for the server. The old one stays visible until then, but it no longer follows its
    // game, so it must not take input.
    this.element.inert = true;
    const place = { ...history.state };
    const show = (/** @type {HTMLElement} */ page) => void (signal.aborted || this.#show(page, place));
    this.#player.screen.show(LOADING);
    openPage({ connection: this.#connection, player: this.#player, signal, show });
  }

  /**
   * @param {HTMLElement} page
   * @param {{ scrollY?: number, focusedLink?: string }} place Where the user was, if they have been on this page before.
   */
  #show(page, { scrollY = 0, focusedLink }) {
    if (this.element.firstChild === page) return;
    const isFirstPage = !this.element.hasChildNodes();
    this.element.replaceChildren(page);
    this.element.inert = false;
    noteNewScreen(isFirstPage || undefined);
    const link = [...page.querySelectorAll("a")].find((it) => it.getAttribute("href") === focusedLink);
    if (!isFirstPage) (link ?? this.element).focus({ preventScroll: true });
    scrollTo(0, scrollY);
    if (this.#player.screen.content === LOADING) this.#player.screen.show({});
  }
}

/**
 * The route table. Pages that a game does not need are imported on demand, to keep a first visit small.
 * @param {PageContext} context
 */
async function openPage(context) {
  const [name = "", id, ...rest] = pathSegments();
  if (rest.length > 0) return showNotFound(context);
  /** @type {<Module>(load: () => Promise<Module>) => Promise<Module | undefined>} */
  const fetched = (load) => importPageModule(context, load);
  if (COMMUNITY_ROUTES[id === undefined ? "withoutId" : "withId"].includes(name))
    return (await fetched(() => import("./community/index.js")))?.communityPage(context, name, id);
  if (name === "puzzles") return (await fetched(() => import("./puzzles/puzzle-page.js")))?.puzzlePage(context, id);
  if (id === undefined) {
    if (name === "") return (await fetched(() => import("./home/home-page.js")))?.homePage(context);
    if (name === "local") return (await fetched(() => import("./game/local-page.js")))?.localPage(context);
    if (name === "my") return (await fetched(() => import("./library/my-games-page.js")))?.myGamesPage(context);
    if (name === "analysis") return (await fetched(() => import("./analysis/analysis-page.js")))?.analysisPage(context);
    if (name === "import") return (await fetched(() => import("./replay/import-page.js")))?.importPage(context);
  } else {
    // `/w/ROOM-N` names one game of a room, and `/w/ROOM` the room itself.
    if (name === "w" && id.includes("-"))
      return (await fetched(() => import("./replay/replay-page.js")))?.replayPage(context, id);
    if (name === "r" || name === "w") return roomPage(context, id, name === "r");
  }
  return showNotFound(context);
}

/**
 * Resolves with a page's module, or with undefined if it could not be fetched or the user has gone elsewhere meanwhile.
 * @template Module
 * @param {PageContext} context
 * @param {() => Promise<Module>} load
 */
async function importPageModule(context, load) {
  const module = await importOnDemand(load);
  if (context.signal.aborted) return undefined;
  if (!module) showLoadFailure(context, reloadIfServerIsUp);
  return module;
}
