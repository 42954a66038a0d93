// Imports the modules that are no part of a first visit, and recovers if the network fails while they are fetched.

import { h } from "../lib/dom.js";
import { fetchServerStatus } from "./server-status.js";

let hasFailed = false;

/**
 * Resolves with the module once its stylesheets are there too, or with undefined if any of it could not be fetched.
 * A browser may remember a failed import for as long as the document lives. So after a second failure the document is
 * loaded again, provided that the server can be reached.
 * @template Module
 * @param {() => Promise<Module>} load
 */
export async function importOnDemand(load) {
  try {
    const module = await load();
    await /** @type {{ loadStyles?: () => Promise<unknown> }} */ (module).loadStyles?.();
    return module;
  } catch {
    if (hasFailed) await reloadIfServerIsUp();
    hasFailed = true;
    return undefined;
  }
}

/** Reloading without a server would replace the app with the browser's error page. */
export async function reloadIfServerIsUp() {
  if (await fetchServerStatus()) location.reload();
}

/**
 * Returns a function that resolves once these stylesheets have loaded. If one fails it rejects, and the next call tries
 * again. A module that is imported on demand exports it as `loadStyles`, so that nothing is shown without its styles.
 * @param {...string} names
 */
export function styleLoader(...names) {
  const loadOne = (/** @type {string} */ name) => {
    const { href } = new URL(`../styles/${name}`, import.meta.url);
    return new Promise((load, error) => document.head.append(h("link", { rel: "stylesheet", href, load, error })));
  };
  /** @type {Promise<unknown> | undefined} */
  let loading;
  return () =>
    (loading ??= Promise.all(names.map(loadOne)).catch((error) => {
      loading = undefined;
      throw error;
    }));
}
