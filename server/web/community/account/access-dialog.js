// What somebody whom the server will not let in is shown: the question for its access code, or their ban.

import { field, h } from "../../lib/dom.js";

/** @import { Refusal } from "protocol" */
/** @import { Link } from "../../net/connection.js" */

/**
 * @param {Link} link
 * @param {Refusal} refusal
 */
export function showDoor(link, { code, message }) {
  const input = h("input", { autocomplete: "off", autocapitalize: "none", required: true });
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    dialog.remove();
    link.identity.access = input.value;
    link.redial();
  };
  const form = h(
    "form",
    { class: "link-box", submit },
    field("Access code", input),
    h("button", { class: "button primary" }, "Enter"),
  );
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    // Nothing behind it works, so it stays.
    { class: "card stack", "aria-label": "Access", close: () => dialog.showModal() },
    h("p", { role: "alert" }, message),
    code === "bad_access_code" && form,
  );
  document.body.append(dialog);
  dialog.showModal();
}
