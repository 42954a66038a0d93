// Ways to share a URL: a text box with Copy and Share buttons, and a QR code.

import { button, h, setText } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";

/** How long the Copy button shows whether it worked. */
const COPY_RESULT_MS = 3000;

/**
 * @param {string} label
 * @param {string} url
 * @param {{ canShare?: boolean }} [options] `canShare` is false for a text that is no URL.
 */
export function shareLink(label, url, { canShare = true } = {}) {
  const input = h("input", { readonly: true, value: url, "aria-label": label, focus: () => input.select() });
  let timer = 0;
  const copy = button(
    "Copy",
    async () => {
      setText(copy, (await copyText(input)) ? "Copied" : "Copy by hand");
      clearTimeout(timer);
      timer = setTimeout(() => setText(copy, "Copy"), COPY_RESULT_MS);
    },
    "primary copy",
  );
  copy.setAttribute("aria-live", "polite");
  // `navigator.share` rejects when the user closes the share sheet, which is not an error.
  const share =
    canShare && "share" in navigator && button("Share", () => navigator.share({ url: input.value }).catch(() => {}));
  return h("div", { class: "input-row" }, input, copy, share);
}

/**
 * Puts the text of `input` on the clipboard, and returns whether that worked. If not, the text is left selected.
 * @param {HTMLInputElement} input
 */
async function copyText(input) {
  try {
    await navigator.clipboard.writeText(input.value);
    return true;
  } catch {
    // `navigator.clipboard` is missing over plain HTTP, and may be denied anywhere. `execCommand` copies the selection
    // of the focused element, and reports success even if that is empty.
    const focused = document.activeElement;
    input.focus({ preventScroll: true });
    input.setSelectionRange(0, input.value.length);
    const isCopied = document.activeElement === input && document.execCommand("copy");
    if (isCopied && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    return isCopied;
  }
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
