// A link to pass on: selectable, with a copy button and the system's share sheet.

import { isLocalhost, urlOf } from "../lib/navigation.js";
import { button, h, setText } from "../lib/dom.js";

/**
 * @param {string} label
 * @param {string} url
 */
export function shareLink(label, url) {
  const input = h("input", { readonly: true, value: url, "aria-label": label, focus: () => input.select() });
  const copy = button(
    "Copy",
    async () => {
      input.select();
      // Over plain http there is no `navigator.clipboard`, and a browser may refuse it anywhere.
      const isCopied = await navigator.clipboard?.writeText(url).then(
        () => true,
        () => false,
      );
      setText(copy, isCopied || document.execCommand("copy") ? "Copied" : "Copy by hand");
    },
    "primary",
  );
  copy.setAttribute("aria-live", "polite");
  // It rejects when the user closes the sheet, which needs no answer.
  const share = "share" in navigator && button("Share", () => navigator.share({ url }).catch(() => {}));
  return h("div", { class: "input-row" }, input, copy, share);
}

/** @param {import("protocol").State} state */
export function invitation({ room, clock }) {
  const url = urlOf(`r/${room}`);
  const qrCode = urlOf(`qr.svg?${new URLSearchParams({ link: url })}`);
  const localhostWarning = "This link works only on this computer. At start-up the server says how to let phones in.";
  const clockNote = clock ? " The clock starts then, so come straight back." : "";
  return h(
    "section",
    { class: "invitation card", "aria-label": "Invitation" },
    h("h2", {}, "Send this link to a friend"),
    shareLink("Invitation link", url),
    isLocalhost()
      ? h("p", { class: "error" }, localhostWarning)
      : h("img", { src: qrCode, alt: "The invitation as a QR code", width: 168, height: 168 }),
    h("p", { class: "muted" }, `Whoever opens it takes a free seat.${clockNote} The rest can watch.`),
  );
}
