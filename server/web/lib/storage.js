// What this browser remembers. Where storage is switched off, the history entry stands in, which outlasts a reload.

/** @type {Record<string, string>} */
const fallback = history.state?.remembered ?? {};

/** Servers under different sub-paths of one host share its storage, and must not get each other's tokens. */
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
 * A history entry's state, with all that could not be stored.
 * @param {object} [state]
 */
export function historyState(state) {
  return { ...state, remembered: fallback };
}
