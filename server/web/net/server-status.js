// Asks the server over HTTP whether it is up, and which release it runs.

import { urlOf } from "../lib/navigation.js";

const TIMEOUT_MS = 8000;

/**
 * Resolves with undefined if the server cannot be reached, or a proxy answers in its place. Otherwise `version` is the
 * hash of its assets, unless it refused the request.
 * @returns {Promise<{ version?: string } | undefined>}
 */
export async function fetchServerStatus() {
  try {
    const response = await fetch(urlOf("assets/version"), { signal: AbortSignal.timeout(TIMEOUT_MS) });
    const body = await response.text();
    return response.status >= 500 ? undefined : { version: response.ok ? body : undefined };
  } catch {
    return undefined;
  }
}
