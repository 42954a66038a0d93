// Ways to share a URL: a text box with Copy and Share buttons, and a QR code.

import { button, h, setText } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";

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
      // `navigator.clipboard` is missing over plain HTTP, and may be denied anywhere. `execCommand` is the fallback.
      const isCopied = await navigator.clipboard?.writeText(url).then(
        () => true,
        () => false,
      );
      setText(copy, isCopied || document.execCommand("copy") ? "Copied" : "Copy by hand");
    },
    "primary",
  );
  copy.setAttribute("aria-live", "polite");
  // `navigator.share` rejects when the user closes the share sheet, which is not an error.
  const share = "share" in navigator && button("Share", () => navigator.share({ url }).catch(() => {}));
  return h("div", { class: "input-row" }, input, copy, share);
}

/**
 * An image of `url` as a QR code, which the server draws.
 * @param {string} url
 * @param {string} alt
 * @param {number} size In pixels.
 */
export function qrCode(url, alt, size) {
  return h("img", { src: urlOf(`qr.svg?${new URLSearchParams({ link: url })}`), alt, width: size, height: size });
}
