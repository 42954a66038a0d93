// What somebody whom the server will not let in is shown: the question for its access code, or their ban.

import { field, h } from "../../lib/dom.js";

/** @import { Refusal } from "protocol" */
/** @import { Connection } from "../../net/connection.js" */

/**
 * @param {Connection} connection
 * @param {Refusal} refusal
 */
export function openAccessDialog(connection, { code, message }) {
  const input = h("input", { autocomplete: "off", autocapitalize: "none", required: true });
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    dialog.remove();
    connection.identity.accessCode = input.value;
    connection.reconnect();
  };
  const form = h(
    "form",
    { class: "input-row", submit },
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
