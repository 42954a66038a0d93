// The dialog that shows a new recovery code. The server keeps only its hash, so it is shown this once.

import { shareLink } from "../../components/share-link.js";
import { openDialog } from "../../dialogs/dialog.js";
import { h } from "../../lib/dom.js";

/**
 * @param {string} name
 * @param {string} code
 */
export function openRecoveryCodeDialog(name, code) {
  const text = `Recovery code for ${name} at ${location.host}\n${code}\n`;
  const file = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  const copy = shareLink("Recovery code", code, { canShare: false });
  copy.classList.add("recovery-code");
  return openDialog(
    "Your recovery code",
    h("h2", {}, "Keep this recovery code"),
    h(
      "p",
      {},
      "oxo has no e-mail. If you forget your password, this code lets you choose a new one. It is shown only now, and works once.",
    ),
    copy,
    h("a", { class: "button", href: file, download: "oxo-recovery-code.txt" }, "Save it as a file"),
  );
}
