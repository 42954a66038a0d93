// Loads the stylesheets of the community pages and dialogs.

import { h } from "../../lib/dom.js";

/** @type {Promise<unknown> | undefined} */
let loading;

/**
 * Resolves once the stylesheets have loaded. If one fails it rejects, and the next call tries again. A module that is
 * imported on demand exports this function, and `importOnDemand` awaits it, so nothing is shown without its styles.
 */
export function loadStyles() {
  loading ??= Promise.all(["community.css", "tournament.css", "projector.css"].map(loadStylesheet)).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** @param {string} name */
function loadStylesheet(name) {
  const { href } = new URL(`../../styles/${name}`, import.meta.url);
  return new Promise((load, error) => document.head.append(h("link", { rel: "stylesheet", href, load, error })));
}
