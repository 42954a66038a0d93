// A key-value store on `localStorage`. Where the browser blocks that, values are kept in `history.state`, which at
// least survives a reload.

/** @type {Record<string, string>} The values that `localStorage` refused. */
const fallback = history.state?.remembered ?? {};

/**
 * The prefix of every key, which includes the app's root path. Servers under different sub-paths of one host share
 * `localStorage`, and must not read each other's tokens.
 */
const prefix = `oxo:${new URL("../../../", import.meta.url).pathname}:`;

/**
 * @param {string} key
 * @returns {string | undefined}
 */
export function getStored(key) {
  try {
    return fallback[key] ?? localStorage.getItem(prefix + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function setStored(key, value) {
  try {
    localStorage.setItem(prefix + key, value);
    delete fallback[key];
  } catch {
    fallback[key] = value;
    history.replaceState(historyState(history.state), "");
  }
}

/**
 * Adds the fallback values to a history entry's state. Every `pushState` and `replaceState` must go through this.
 * @param {object} [state]
 */
export function historyState(state) {
  return { ...state, remembered: fallback };
}
