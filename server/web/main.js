// The entry point of the single-page app. It connects to the server, mounts the header and the router, and handles the
// events that can arrive on any page: a challenge, a game that has started, and a denial of access.
//
// Imports point down this list. `replay/` and `community/` are fetched on demand, and all the rest is preloaded.
//
//   main.js, router.js
//   home/, game/, replay/   the pages, by subject
//   community/              the pages for the lobby, players and tournaments, and the account dialogs
//   components/             widgets that several subjects share
//   net/                    the WebSocket, the user's identity, and the client's side of a room
//   model/                  pure functions of a game's state and settings
//   lib/                    helpers around the browser's APIs, which know nothing of games

import { header } from "./components/header.js";
import { assetsVersion, navigate, pathSegments, urlOf } from "./lib/navigation.js";
import { unlockAudio } from "./lib/sound.js";
import { historyState } from "./lib/storage.js";
import { Connection } from "./net/connection.js";
import { Identity, TRANSFER_CODE_PREFIX } from "./net/identity.js";
import { Router } from "./router.js";

/** @import { GameSummary, Refusal } from "protocol" */

const identity = new Identity();
adoptTransferCode();
const connection = new Connection(identity);
const router = new Router(connection);

let connectionCount = 0;
connection.subscribe((event) => {
  if (event.type === "connected") {
    if (connectionCount++ > 0) reloadIfOutdated();
    fetchChallenges();
  }
  if (event.type === "challenge") notifyOfChallenges([event.game]);
  if (event.type === "matched") openMatchedGame(event);
  if (event.type === "access_denied") showAccessDenied(event.refusal);
});
addEventListener("popstate", () => {
  history.replaceState(historyState(history.state), "");
  if (adoptTransferCode()) connection.reconnect();
  router.route();
});
addEventListener("click", handleLinkClick);
for (const gesture of ["click", "keydown"]) addEventListener(gesture, unlockAudio, { capture: true });
// A browser resolves the icon's relative URL again whenever the page's URL changes, so it is made absolute.
document.querySelector("link[rel=icon]")?.setAttribute("href", urlOf(`assets/${assetsVersion}/icons/icon.svg`));
document.body.append(header(connection, showAccount), router.element);
router.route();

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
  if (!href || !href.startsWith(urlOf("")) || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  navigate(href);
}

/** Reloads the app if the server was upgraded while the connection was down. */
async function reloadIfOutdated() {
  const response = await fetch(urlOf("assets/version")).catch(() => undefined);
  if (!response?.ok || (await response.text()) === assetsVersion) return;
  // Requests that were queued while offline have just been resent. The ping's reply comes after they have arrived, so
  // the reload cannot lose them.
  await connection.request({ type: "ping" });
  location.reload();
}

/** Asks for the challenges that are waiting for the user, who may have been offline when they were sent. */
async function fetchChallenges() {
  const reply = await connection.request({ type: "games", filter: "challenges" });
  if (reply.type === "games" && reply.games.length > 0) notifyOfChallenges(reply.games);
}

/** @param {GameSummary[]} games */
async function notifyOfChallenges(games) {
  (await import("./community/challenges/notifications.js")).showChallenges(connection, games);
}

/**
 * Takes the user to a game of theirs that has just started. If they are in another game they only get a notification,
 * unless the new game is a tournament's.
 * @param {{ room: string, tournament?: string | null }} match
 */
async function openMatchedGame({ room, tournament }) {
  const [route, id] = pathSegments();
  if (id === room) return;
  if (tournament || route !== "r") navigate(`r/${room}`);
  else (await import("./community/challenges/notifications.js")).showGameStarted(connection, room);
}

/** @param {Refusal} refusal */
async function showAccessDenied(refusal) {
  (await import("./community/account/access-dialog.js")).openAccessDialog(connection, refusal);
}

async function showAccount() {
  (await import("./community/account/account-dialog.js")).openAccountDialog(connection);
}
