// The page's addresses, under whatever sub-path it is served.

import { historyState } from "./storage.js";

/** This file is at ROOT/assets/VERSION/lib/. */
const root = new URL("../../../", import.meta.url);

export const assetsVersion = new URL("..", import.meta.url).pathname.split("/").at(-2);

/** @param {string} path */
export function urlOf(path) {
  return new URL(path, root).href;
}

/** The current address below the root, as its segments. */
export function pathSegments() {
  return location.pathname.slice(root.pathname.length).split("/").filter(Boolean);
}

/**
 * Shows another screen without loading the page again.
 * @param {string} path
 */
export function navigate(path) {
  history.pushState(historyState(), "", urlOf(path));
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Changes the address of the screen that is showing.
 * @param {string} path
 * @param {object} [state]
 */
export function replaceUrl(path, state) {
  history.replaceState(historyState(state), "", urlOf(path));
}

export function isLocalhost() {
  return /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);
}
