// The dialog for a user whom the server does not let in. It asks for the access code, or says that they are banned.

import { button, field, h } from "../../lib/dom.js";
import { openSignInDialog } from "./sign-in-dialog.js";

export { loadStyles } from "../shared/styles.js";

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
    // The app cannot work without a connection, so the dialog reopens if it is closed.
    { class: "card stack", "aria-label": "Access", close: () => dialog.showModal() },
    h("p", { role: "alert" }, message),
    code === "bad_access_code" && form,
    code === "bad_access_code" && button("Sign in with a password", () => openSignInDialog(connection), "plain"),
  );
  document.body.append(dialog);
  dialog.showModal();
}
