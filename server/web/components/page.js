// What every page has in common. A page is a function that takes a `PageContext`, builds its element and shows it.

/** @import { Connection } from "../net/connection.js" */

/**
 * @typedef {object} PageContext What the router gives to a page for as long as its URL is the current one.
 * @property {Connection} connection
 * @property {AbortSignal} signal Aborted when the user navigates away, so that the page can clean up.
 * @property {(element: HTMLElement) => void} show Puts the page on screen. It does nothing once `signal` is aborted.
 */

/**
 * Sets the title of the browser tab.
 * @param {string} title
 */
export function setTitle(title) {
  document.title = `${title} · oxo`;
}
