// The card with the invitation link, which is shown while a room waits for players.

import { qrCode, shareLink } from "../components/share-link.js";
import { h } from "../lib/dom.js";
import { isLocalhost, urlOf } from "../lib/navigation.js";

/** @import { State } from "protocol" */

/** @param {State} state */
export function invitation({ room, clock }) {
  const url = urlOf(`r/${room}`);
  const localhostWarning = "This link works only on this computer. At start-up the server says how to let phones in.";
  const clockNote = clock
    ? " Your clock does not start until you are back here. If that takes too long, the game is called off."
    : "";
  return h(
    "section",
    { class: "invitation card", "aria-label": "Invitation" },
    h("h2", {}, "Send this link to a friend"),
    shareLink("Invitation link", url),
    isLocalhost() ? h("p", { class: "error" }, localhostWarning) : qrCode(url, "The invitation as a QR code", 168),
    h("p", { class: "muted" }, `Whoever opens it takes a free seat. The rest can watch.${clockNote}`),
  );
}
