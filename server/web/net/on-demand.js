// Imports the modules that are no part of a first visit, and recovers if the network fails while they are fetched.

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
