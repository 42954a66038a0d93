// The entry point of the single-page app. It connects to the server, builds the model of the player, and mounts the
// header, the router and the notice area.
//
// Imports point down this list. `home/`, `game/` and what they import are preloaded, and the rest is fetched on demand.
//
//   main.js, router.js
//   community/              the pages for the lobby, players and tournaments, and the account dialogs
//   replay/, analysis/, library/   the pages for studying games, and My games
//   puzzles/                the page for puzzles
//   study/                  what those four share
//   home/, game/            the pages for playing
//   dialogs/                the modal dialog, those for the rules of a game and for its link, and the rules button
//   components/             widgets that several subjects share
//   player/                 the one model of the user: who they are, and what waits for them
//   net/                    the WebSocket, the user's credentials, and the client's side of a room
//   model/                  pure functions of a game's state and settings
//   lib/                    helpers around the browser's APIs, which know nothing of games

import { header } from "./components/header.js";
import { noticeArea } from "./components/notice-area.js";
import { installFocusKeeper } from "./lib/focus.js";
import { navigate, pathSegments, urlOf } from "./lib/navigation.js";
import { unlockAudio } from "./lib/sound.js";
import { historyState } from "./lib/storage.js";
import { installTapGuard } from "./lib/tap-guard.js";
import { Connection } from "./net/connection.js";
import { Identity, TRANSFER_CODE_PREFIX } from "./net/identity.js";
import { importOnDemand, reloadIfServerIsUp } from "./net/on-demand.js";
import { installServiceWorker, reloadAfterUpgrades } from "./net/release.js";
import { Player } from "./player/player.js";
import { Router } from "./router.js";

/** @import { Refusal } from "protocol" */

/** The service worker fetches the rest of the app, which must not slow down the game that a link has opened. */
const INSTALL_DELAY_MS = 10_000;

const identity = new Identity();
adoptTransferCode();
const connection = new Connection(identity);
const player = new Player(connection);
const router = new Router(connection, player);

reloadAfterUpgrades(connection);
connection.subscribe((event) => event.type === "access_denied" && showAccessDenied(event.refusal));
addEventListener("popstate", () => {
  history.replaceState(historyState(history.state), "");
  if (adoptTransferCode()) connection.reconnect();
  router.route();
});
addEventListener("click", handleLinkClick);
for (const gesture of ["click", "keydown"]) addEventListener(gesture, unlockAudio, { capture: true });
// A browser resolves these relative URLs again whenever the page's URL changes, so they are made absolute.
for (const link of document.querySelectorAll("link"))
  if (/icon|manifest/.test(link.rel)) link.setAttribute("href", link.href);
document.body.replaceChildren(header(player, showAccount), router.element, noticeArea(player));
installTapGuard();
installFocusKeeper();
router.route();
setTimeout(installServiceWorker, pathSegments().length > 1 ? INSTALL_DELAY_MS : 0);

/**
 * Handles a private link, whose fragment holds a transfer code that signs this browser in as the player who made it.
 * Returns whether the code was taken.
 */
function adoptTransferCode() {
  if (!location.hash.startsWith(TRANSFER_CODE_PREFIX)) return false;
  const code = location.hash.slice(TRANSFER_CODE_PREFIX.length);
  history.replaceState(historyState(), "", location.pathname + location.search);
  const question = `Go on as the player who made this link? This browser will no longer be ${identity.name}.`;
  if (identity.isKnown && !confirm(question)) return false;
  identity.useTransferCode(code);
  return true;
}

/**
 * Turns a plain click on a link inside the app into a navigation without a page load.
 * @param {MouseEvent} event
 */
function handleLinkClick(event) {
  const href = event.target instanceof Element && event.target.closest("a:not([download])")?.getAttribute("href");
  if (event.defaultPrevented) return;
  if (!href || !href.startsWith(urlOf("")) || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  navigate(href);
}

/** @param {Refusal} refusal */
async function showAccessDenied(refusal) {
  const dialog = await importOnDemand(() => import("./community/account/access-dialog.js"));
  if (dialog) dialog.openAccessDialog(connection, refusal);
  else offerReload(refusal.message);
}

async function showAccount() {
  const dialog = await importOnDemand(() => import("./community/account/account-dialog.js"));
  if (dialog) dialog.openAccountDialog(connection, player);
  else offerReload("Your account could not be loaded, because the connection broke.");
}

/** @param {string} reason */
function offerReload(reason) {
  player.notices.post("load failure", reason, { actions: [{ label: "Reload", run: reloadIfServerIsUp }] });
}
