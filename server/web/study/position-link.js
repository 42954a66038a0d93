// Keeps the page's address, and a box to copy or share it from, at the position that is shown.

import { shareLink } from "../components/share-link.js";
import { replaceUrl, urlOf } from "../lib/navigation.js";

/** @import { PageContext } from "../components/page.js" */

/** Safari allows only 100 changes to the address in 10 s, which a held key or a dragged slider would exceed. */
const MIN_INTERVAL_MS = 150;

/** @param {PageContext} context */
export function positionLink({ signal }) {
  const element = shareLink("Link to this position", "");
  /** @type {(() => void) | undefined} The change that is waiting for its turn. */
  let waiting;
  let timer = 0;

  function applyWaiting() {
    timer = waiting && !signal.aborted ? setTimeout(applyWaiting, MIN_INTERVAL_MS) : 0;
    if (timer) waiting?.();
    waiting = undefined;
  }

  return {
    element,
    /**
     * @param {string} path The page's own address.
     * @param {() => object} state What a reload needs beside the address.
     * @param {string} [shared] The address for other people, if the page's own would not work for them.
     */
    update(path, state, shared = path) {
      /** @type {HTMLInputElement} */ (element.firstChild).value = urlOf(shared);
      waiting = () => replaceUrl(path, state());
      if (!timer) applyWaiting();
    },
  };
}
