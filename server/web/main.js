// Starts the page, and shows the screen that the address names.

import { assetsVersion, go, segments, urlOf } from "./lib/navigation.js";
import { h } from "./lib/dom.js";
import { CODE_PREFIX, Identity } from "./net/identity.js";
import { Link } from "./net/connection.js";
import { homePage } from "./home/home-page.js";
import { localPage } from "./game/local-page.js";
import { missingPage } from "./components/not-found.js";
import { myGamesPage } from "./home/my-games-page.js";
import { roomPage } from "./game/room-page.js";
import { header } from "./components/header.js";
import { allowSound } from "./lib/sound.js";
import { historyEntry } from "./lib/storage.js";

/**
 * @typedef {object} Visit One stay at one address.
 * @property {Link} link
 * @property {AbortSignal} signal Aborted when the user goes elsewhere.
 * @property {(screen: HTMLElement) => void} show
 */

/** @type {[name: string, show: (visit: Visit) => unknown][]} */
const PAGES = [
  ["", homePage],
  ["local", localPage],
  ["my", myGamesPage],
  ["import", async (visit) => (await import("./replay/import-page.js")).importPage(visit)],
];

/** The screens in `hall/`: those without an id, and those with one. */
const HALL = [
  ["lobby", "leaderboard", "tournaments"],
  ["p", "t"],
];

const identity = new Identity();
takeTransferCode();
const link = new Link(identity);
const main = h("main", { tabindex: -1 });
let stay = new AbortController();

function route() {
  stay.abort();
  stay = new AbortController();
  const { signal } = stay;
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
  const visit = { link, signal, show };
  const [kind = "", id, ...rest] = segments();
  if (rest.length === 0 && HALL[id === undefined ? 0 : 1].includes(kind)) {
    return import("./community/index.js").then(({ hallPage }) => hallPage(visit, kind, id));
  }
  if (id === undefined) return (PAGES.find(([name]) => name === kind)?.[1] ?? missingPage)(visit);
  if (rest.length > 0 || !["r", "w"].includes(kind)) return missingPage(visit);
  if (kind === "r" || !id.includes("-")) return roomPage(visit, id, kind === "r");
  return import("./replay/replay-page.js").then(({ replayPage }) => replayPage(visit, id));
}

/** A private link makes this browser the player who made it. Returns whether it does. */
function takeTransferCode() {
  if (!location.hash.startsWith(CODE_PREFIX)) return false;
  const code = location.hash.slice(CODE_PREFIX.length);
  history.replaceState(historyEntry(), "", location.pathname + location.search);
  const question = `Go on as the player who made this link? This browser will no longer be ${identity.name}.`;
  if (identity.isKnown && !confirm(question)) return false;
  identity.adopt(code);
  return true;
}

/** @param {MouseEvent} event */
function followLink(event) {
  const href = event.target instanceof Element && event.target.closest("a:not([download])")?.getAttribute("href");
  if (!href || !href.startsWith(urlOf("")) || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(href);
}

/** A server that comes back may have been upgraded. */
async function reloadIfOld() {
  const response = await fetch(urlOf("assets/version")).catch(() => undefined);
  if (!response?.ok || (await response.text()) === assetsVersion) return;
  // Moves that were waiting went out before this, and a reload must not cut them off.
  await link.ask({ type: "ping" });
  location.reload();
}

let connections = 0;
link.listen(({ type }) => type === "up" && connections++ > 0 && reloadIfOld());
link.listen(async (news) => {
  if (news.type === "matched" && segments()[1] !== news.room) {
    // Only a tournament's game is urgent enough to take the user out of another.
    if (news.tournament || segments()[0] !== "r") go(`r/${news.room}`);
    else (await import("./community/challenges/notifications.js")).showBegun(link, news.room);
  }
  if (news.type === "barred") (await import("./community/account/access-dialog.js")).showDoor(link, news.refusal);
  const page = news.type === "up" && (await link.ask({ type: "games", filter: "challenges" }));
  const games = news.type === "challenge" ? [news.game] : page && page.type === "games" ? page.games : [];
  if (games.length > 0) (await import("./community/challenges/notifications.js")).showChallenges(link, games);
});
addEventListener("popstate", () => {
  history.replaceState(historyEntry(history.state), "");
  if (takeTransferCode()) link.redial();
  route();
});
addEventListener("click", followLink);
for (const gesture of ["click", "keydown"]) addEventListener(gesture, allowSound, { capture: true });
// A browser resolves the icon's relative address anew whenever the page's own changes.
document.querySelector("link[rel=icon]")?.setAttribute("href", urlOf(`assets/${assetsVersion}/icons/icon.svg`));
document.body.append(header(link), main);
route();
