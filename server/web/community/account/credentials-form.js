// What the forms for passwords share: fields that a password manager understands, and a form that shows its refusal.

import { field, h, setText } from "../../lib/dom.js";

/** @import { Child } from "../../lib/dom.js" */

/**
 * @param {string} label
 * @param {string} value
 * @returns {[HTMLElement, HTMLInputElement]}
 */
export function loginField(label, value = "") {
  const input = h("input", { autocomplete: "username", autocapitalize: "words", dir: "auto", required: true, value });
  return [field(label, input), input];
}

/**
 * A field with a button that shows what was typed, which saves asking for a new password twice.
 * @param {string} label
 * @param {"current-password" | "new-password"} autocomplete
 * @returns {[HTMLElement, HTMLInputElement]}
 */
export function passwordField(label, autocomplete) {
  const input = h("input", {
    type: "password",
    autocomplete,
    autocapitalize: "none",
    spellcheck: "false",
    required: true,
  });
  const toggle = h("button", { type: "button", class: "button reveal" }, "Show");
  toggle.addEventListener("click", () => {
    input.type = input.type === "password" ? "text" : "password";
    setText(toggle, input.type === "password" ? "Show" : "Hide");
  });
  return [h("div", { class: "input-row" }, field(label, input), toggle), input];
}

/**
 * @param {string} label The button's.
 * @param {() => Promise<string>} send Resolves with what went wrong, or with "".
 * @param {...Child} fields
 */
export function credentialsForm(label, send, ...fields) {
  const [error, confirm] = [h("p", { class: "error", role: "alert" }), h("button", { class: "button primary" }, label)];
  async function submit(/** @type {SubmitEvent} */ event) {
    event.preventDefault();
    setText(error, "");
    confirm.disabled = true;
    setText(error, await send());
    confirm.disabled = false;
  }
  const warning =
    "This server has no https, so others on the network could read a password. Use one that you use nowhere else.";
  return h(
    "form",
    { class: "stack", submit },
    ...fields,
    !isSecureContext && h("p", { class: "muted" }, warning),
    error,
    confirm,
  );
}
