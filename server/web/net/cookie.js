// The copy of the user's token that the server keeps in a cookie, for when the browser has deleted the page's storage.

import { urlOf } from "../lib/navigation.js";
import { getStored, setStored } from "../lib/storage.js";

/** @param {Record<string, string>} headers */
function post(headers) {
  const url = urlOf(`api/session?root=${new URL(urlOf("")).pathname}`);
  // Under the page's own referrer policy, some browsers would hide the origin that the server checks.
  return fetch(url, { method: "POST", headers, referrerPolicy: "same-origin" }).catch(() => undefined);
}

/**
 * Resolves with the cookie's token, with "" if there is none, and with undefined if the server could not say.
 * @returns {Promise<string | undefined>}
 */
export async function tokenInCookie() {
  const response = await post({});
  if (!response || response.status === 429 || response.status >= 500) return undefined;
  return (await response.json().catch(() => ({}))).token ?? "";
}

/**
 * Sets the cookie, at most once a day for each token.
 * @param {string} token
 */
export async function keepInCookie(token) {
  const stamp = `${new Date().toDateString()} ${token}`;
  if (getStored("cookie") !== stamp && (await post({ authorization: `Bearer ${token}` }))?.ok)
    setStored("cookie", stamp);
}
