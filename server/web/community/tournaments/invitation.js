// The link with which people and bots enter an open tournament, as a card on its page and in large for a projector.

import { qrCode, shareLink } from "../../components/share-link.js";
import { h } from "../../lib/dom.js";
import { isLocalhost, urlOf } from "../../lib/navigation.js";

/** @import { Tournament } from "protocol" */

/** @param {Tournament} tournament */
export function tournamentInvitation({ tournament, settings }) {
  const takesPeople = settings.system !== "ladder";
  const url = urlOf(`t/${tournament}`);
  const instructions = h(
    "div",
    { class: "stack" },
    h("h2", {}, "Hand out this link"),
    shareLink("Tournament link", url),
    h(
      "p",
      { class: "muted" },
      takesPeople && "People open it. ",
      "A bot is started with it: ",
      h("code", {}, `oxo bot mybot.py ${url}`),
    ),
    isLocalhost() &&
      h(
        "p",
        { class: "muted" },
        "This link works only on this computer. Open the page at the server's address on your network.",
      ),
  );
  return h("section", { class: "card padded tournament-invitation" }, instructions, tournamentQrCode(url));
}

/** @param {Tournament} tournament */
export function projectorInvitation({ tournament }) {
  const url = urlOf(`t/${tournament}`);
  const path = `/t/${tournament}`;
  return h(
    "div",
    { class: "projector-invitation" },
    tournamentQrCode(url),
    // The URL is split before `/t/`, so that a long one wraps there.
    h("p", {}, h("span", {}, url.slice(0, -path.length)), h("span", {}, path)),
    h("small", {}, "Start your bot with it: oxo bot mybot.py LINK"),
  );
}

/** @param {string} url */
function tournamentQrCode(url) {
  return qrCode(url, "The link as a QR code", 132);
}
