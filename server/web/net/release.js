// Keeps the page on the server's release, and installs the service worker.

import { assetsVersion, urlOf } from "../lib/navigation.js";
import { fetchServerStatus } from "./server-status.js";

/** @import { Connection } from "./connection.js" */

/**
 * Reloads the page if the server was upgraded while the connection was down, or since the service worker stored it.
 * @param {Connection} connection
 */
export function reloadAfterUpgrades(connection) {
  let mayBeOutdated = document.documentElement.hasAttribute("data-cached");
  connection.subscribe(({ type }) => {
    if (type !== "connected") return;
    if (mayBeOutdated) reloadIfOutdated(connection);
    mayBeOutdated = true;
  });
}

/** @param {Connection} connection */
async function reloadIfOutdated(connection) {
  const { version = assetsVersion } = (await fetchServerStatus()) ?? {};
  if (version === assetsVersion) return;
  // Otherwise a slow network would bring the same release back. Over plain HTTP there are no caches.
  await globalThis.caches?.delete(`${urlOf("")} ${assetsVersion}`).catch(() => {});
  // Requests that were queued while offline have just been resent. The ping's reply comes after they have arrived, so
  // the reload cannot lose them.
  await connection.request({ type: "ping" });
  location.reload();
}

/** The app works without it, as it must over plain HTTP and in some private windows. So a failure is ignored. */
export function installServiceWorker() {
  // The content security policy takes a script's URL only from a Trusted Types policy, where the browser has those.
  const rules = { createScriptURL: () => urlOf("service-worker.js") };
  const policy = /** @type {any} */ (globalThis).trustedTypes?.createPolicy("service-worker", rules) ?? rules;
  navigator.serviceWorker?.register(policy.createScriptURL("")).catch(() => {});
}
