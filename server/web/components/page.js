// What every page has in common. A page is a function that takes a `PageContext`, builds its element and shows it.

/** @import { Connection } from "../net/connection.js" */
/** @import { Player } from "../player/player.js" */

/**
 * @typedef {object} PageContext What the router gives to a page for as long as its URL is the current one.
 * @property {Connection} connection
 * @property {Player} player
 * @property {AbortSignal} signal Aborted when the user navigates away, so that the page can clean up.
 * @property {(element: HTMLElement) => void} show Puts the page on screen. It does nothing once `signal` is aborted.
 */

const ALERT_MARK = "● ";

let pageTitle = "oxo";
let hasAlert = false;
let turnCount = 0;

/**
 * Sets the title of the browser tab.
 * @param {string} [title]
 * @param {boolean} [needsUser] Whether the title gets the mark that draws the eye to a tab in the background.
 */
export function setTitle(title, needsUser = false) {
  pageTitle = `${needsUser ? ALERT_MARK : ""}${title ? `${title} · ` : ""}oxo`;
  setTitleAlert(hasAlert);
}

/**
 * Marks the title of whichever page is shown, for as long as a notice needs the user.
 * @param {boolean} needsUser
 */
export function setTitleAlert(needsUser) {
  hasAlert = needsUser;
  const marked = hasAlert && !pageTitle.startsWith(ALERT_MARK) ? ALERT_MARK + pageTitle : pageTitle;
  const title = turnCount > 0 ? `(${turnCount}) ${marked}` : marked;
  if (document.title !== title) document.title = title;
}

/**
 * Puts the number of slow games that wait for the user before the title of whichever page is shown.
 * @param {number} count
 */
export function setTitleCount(count) {
  turnCount = count;
  setTitleAlert(hasAlert);
}
