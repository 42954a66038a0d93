// Starts the page, and shows the screen that the address names.

import { assetsVersion, navigate, pathSegments, urlOf } from "./lib/navigation.js";
import { h } from "./lib/dom.js";
import { TRANSFER_CODE_PREFIX, Identity } from "./net/identity.js";
import { Connection } from "./net/connection.js";
import { homePage } from "./home/home-page.js";
import { localPage } from "./game/local-page.js";
import { showNotFound } from "./components/not-found.js";
import { myGamesPage } from "./home/my-games-page.js";
import { roomPage } from "./game/room-page.js";
import { header } from "./components/header.js";
import { unlockAudio } from "./lib/sound.js";
import { historyState } from "./lib/storage.js";

/**
 * @typedef {object} PageContext One stay at one address.
 * @property {Connection} connection
 * @property {AbortSignal} signal Aborted when the user goes elsewhere.
 * @property {(screen: HTMLElement) => void} show
 */

/** @type {[name: string, show: (context: PageContext) => unknown][]} */
const PAGES = [
  ["", homePage],
  ["local", localPage],
  ["my", myGamesPage],
  ["import", async (context) => (await import("./replay/import-page.js")).importPage(context)],
];

/** The screens in `hall/`: those without an id, and those with one. */
const COMMUNITY_PAGES = [
  ["lobby", "leaderboard", "tournaments"],
  ["p", "t"],
];

const identity = new Identity();
adoptTransferCode();
const connection = new Connection(identity);
const main = h("main", { tabindex: -1 });
let currentPage = new AbortController();

function route() {
  currentPage.abort();
  currentPage = new AbortController();
  const { signal } = currentPage;
  // The next screen may have to wait for the server, and until then the last one no longer follows its game.
  main.inert = true;
  const show = (/** @type {HTMLElement} */ screen) => {
    if (signal.aborted || main.firstChild === screen) return;
    const isNavigation = main.hasChildNodes();
    main.replaceChildren(screen);
    main.inert = false;
    if (!isNavigation) return;
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  };
  const context = { connection, signal, show };
  const [kind = "", id, ...rest] = pathSegments();
  if (rest.length === 0 && COMMUNITY_PAGES[id === undefined ? 0 : 1].includes(kind)) {
    return import("./community/index.js").then(({ communityPage }) => communityPage(context, kind, id));
  }
  if (id === undefined) return (PAGES.find(([name]) => name === kind)?.[1] ?? showNotFound)(context);
  if (rest.length > 0 || !["r", "w"].includes(kind)) return showNotFound(context);
  if (kind === "r" || !id.includes("-")) return roomPage(context, id, kind === "r");
  return import("./replay/replay-page.js").then(({ replayPage }) => replayPage(context, id));
}

/** A private link makes this browser the player who made it. Returns whether it does. */
function adoptTransferCode() {
  if (!location.hash.startsWith(TRANSFER_CODE_PREFIX)) return false;
  const code = location.hash.slice(TRANSFER_CODE_PREFIX.length);
  history.replaceState(historyState(), "", location.pathname + location.search);
  const question = `Go on as the player who made this link? This browser will no longer be ${identity.name}.`;
  if (identity.isKnown && !confirm(question)) return false;
  identity.useTransferCode(code);
  return true;
}

/** @param {MouseEvent} event */
function handleLinkClick(event) {
  const href = event.target instanceof Element && event.target.closest("a:not([download])")?.getAttribute("href");
  if (!href || !href.startsWith(urlOf("")) || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  navigate(href);
}

/** A server that comes back may have been upgraded. */
async function reloadIfOutdated() {
  const response = await fetch(urlOf("assets/version")).catch(() => undefined);
  if (!response?.ok || (await response.text()) === assetsVersion) return;
  // Moves that were waiting went out before this, and a reload must not cut them off.
  await connection.request({ type: "ping" });
  location.reload();
}

let connections = 0;
connection.subscribe(({ type }) => type === "connected" && connections++ > 0 && reloadIfOutdated());
connection.subscribe(async (event) => {
  if (event.type === "matched" && pathSegments()[1] !== event.room) {
    // Only a tournament's game is urgent enough to take the user out of another.
    if (event.tournament || pathSegments()[0] !== "r") navigate(`r/${event.room}`);
    else (await import("./community/challenges/notifications.js")).showGameStarted(connection, event.room);
  }
  if (event.type === "access_denied")
    (await import("./community/account/access-dialog.js")).openAccessDialog(connection, event.refusal);
  const page = event.type === "connected" && (await connection.request({ type: "games", filter: "challenges" }));
  const games = event.type === "challenge" ? [event.game] : page && page.type === "games" ? page.games : [];
  if (games.length > 0) (await import("./community/challenges/notifications.js")).showChallenges(connection, games);
});
addEventListener("popstate", () => {
  history.replaceState(historyState(history.state), "");
  if (adoptTransferCode()) connection.reconnect();
  route();
});
addEventListener("click", handleLinkClick);
for (const gesture of ["click", "keydown"]) addEventListener(gesture, unlockAudio, { capture: true });
// A browser resolves the icon's relative address anew whenever the page's own changes.
document.querySelector("link[rel=icon]")?.setAttribute("href", urlOf(`assets/${assetsVersion}/icons/icon.svg`));
document.body.append(header(connection), main);
route();
