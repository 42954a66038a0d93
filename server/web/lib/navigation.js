// URLs and browser history. Paths are relative to the app's root, because a proxy may serve the app under a sub-path.

import { historyState } from "./storage.js";

/** The app's root URL. This file is served from ROOT/assets/VERSION/lib/. */
const root = new URL("../../../", import.meta.url);

/** The hash that identifies this release's assets. */
export const assetsVersion = new URL("..", import.meta.url).pathname.split("/").at(-2);

/**
 * The absolute URL of a path inside the app.
 * @param {string} path
 */
export function urlOf(path) {
  return new URL(path, root).href;
}

/** The segments of the current path, below the app's root. */
export function pathSegments() {
  return location.pathname.slice(root.pathname.length).split("/").filter(Boolean);
}

/**
 * Opens another page of the app without a page load. The router listens for the `popstate` event.
 * @param {string} path
 * @param {object} [state] What the new page finds in `history.state`.
 */
export function navigate(path, state) {
  saveInHistory({ scrollY, focusedLink: document.activeElement?.getAttribute("href") });
  history.pushState(historyState(state), "", urlOf(path));
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Changes the URL and the history state of the current page, without routing.
 * @param {string} path
 * @param {object} [state]
 */
export function replaceUrl(path, state) {
  history.replaceState(historyState(state), "", urlOf(path));
}

/**
 * Adds values to the state of the current history entry, where the page finds them again after Back or a reload.
 * @param {object} values
 */
export function saveInHistory(values) {
  history.replaceState(historyState({ ...history.state, ...values }), "");
}

/** Whether the app was opened at a host name that other devices cannot reach. */
export function isLocalhost() {
  return /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);
}
