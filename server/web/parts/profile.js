// The dialog behind the user's name: change it, or go on in another browser.

import { button, field, fill, h, setText } from "../dom.js";
import { linkBox } from "./share.js";

/** @import { Link } from "../net/link.js" */

/** In an address's fragment, which a browser sends to no server. */
export const CODE_PREFIX = "#me=";

/**
 * @param {Link} link
 * @param {() => void} renamed
 */
export function openProfile(link, renamed) {
  const input = h("input", { value: link.identity.name, autocomplete: "nickname", dir: "auto", maxlength: 400 });
  const complaint = h("p", { class: "complaint", role: "alert" });
  const submit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const name = input.value.trim();
    const answer = await link.ask({ type: "rename", name });
    if (answer.type === "error") return setText(complaint, answer.message);
    link.identity.renamed(name);
    renamed();
    dialog.close();
  };

  const makeLink = async () => {
    const answer = await link.ask({ type: "transfer" });
    if (answer.type !== "transfer") return;
    const box = linkBox("Private link", location.href.split("#")[0] + CODE_PREFIX + answer.code);
    const minutes = Math.round(answer.valid_ms / 60_000);
    fill(
      transfer,
      box,
      h("p", { class: "quiet" }, `Whoever opens this becomes you. It works once, for ${minutes} minutes.`),
    );
    box.querySelector("button")?.focus();
  };
  const transfer = h("div", { class: "stack" }, button("Make a private link", makeLink));

  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "card stack", "aria-label": "You", close: () => dialog.remove() },
    h(
      "form",
      { class: "link-box", submit },
      field("Your name", input),
      h("button", { class: "button primary" }, "Save"),
    ),
    complaint,
    h("h2", {}, "Go on in another browser"),
    h("p", { class: "quiet" }, "Your seats and games belong to this browser. A private link takes them to another."),
    transfer,
    button("Close", () => dialog.close(), "plain"),
  );
  document.body.append(dialog);
  dialog.showModal();
  input.select();
}
