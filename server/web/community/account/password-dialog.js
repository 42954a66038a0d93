// The dialogs that set or change the user's password, and replace their recovery code.

import { openDialog } from "../../dialogs/dialog.js";
import { h } from "../../lib/dom.js";
import { credentialsForm, loginField, passwordField } from "./credentials-form.js";
import { openRecoveryCodeDialog } from "./recovery-code-dialog.js";

/** @import { Connection } from "../../net/connection.js" */
/** @import { Player } from "../../player/player.js" */

const ADVICE = "At least 8 characters. A few words make a good one.";

/**
 * Claims the name if need be, sets the first password, and shows the recovery code.
 * @param {Connection} connection
 * @param {Player} player
 */
export function openSetPasswordDialog(connection, player) {
  const [nameField, name] = loginField("Your name", player.name);
  const [newField, password] = passwordField("Password", "new-password");
  async function send() {
    const isClaimed = player.hasClaimedName && name.value.trim() === player.name;
    const refusal = isClaimed ? "" : await player.changeName({ type: "claim_name", name: name.value.trim() });
    if (refusal) return refusal;
    const reply = await connection.request({ type: "set_password", password: password.value });
    return reply.type === "error" ? reply.message : showNewRecoveryCode(connection, player, password.value);
  }
  const about = "With this name and password you can sign in on any device. Your games, ratings and streak come along.";
  openDialog(
    "Set a password",
    h("h2", {}, "Set a password"),
    h("p", { class: "muted" }, about),
    credentialsForm("Set the password", send, nameField, newField, h("small", {}, ADVICE)),
  );
}

/**
 * @param {Connection} connection
 * @param {Player} player
 */
export function openChangePasswordDialog(connection, player) {
  const [currentField, current] = passwordField("Current password", "current-password");
  const [newField, password] = passwordField("New password", "new-password");
  async function send() {
    const reply = await connection.request({ type: "set_password", password: password.value, current: current.value });
    if (reply.type === "error") return reply.message;
    dialog.close();
    player.notices.post("password", "Your password is changed, and your other devices are signed out.");
    return "";
  }
  // A password manager needs the name to know which entry to change.
  const name = h("input", { autocomplete: "username", value: player.name, hidden: true });
  const form = credentialsForm("Change the password", send, name, currentField, newField, h("small", {}, ADVICE));
  const dialog = openDialog("Change your password", h("h2", {}, "Change your password"), form);
}

/**
 * @param {Connection} connection
 * @param {Player} player
 */
export function openNewRecoveryCodeDialog(connection, player) {
  const [currentField, current] = passwordField("Password", "current-password");
  openDialog(
    "New recovery code",
    h("h2", {}, "New recovery code"),
    h("p", { class: "muted" }, "Any earlier code stops working."),
    credentialsForm("Make the code", () => showNewRecoveryCode(connection, player, current.value), currentField),
  );
}

/**
 * Resolves with the server's reason if it refuses, and otherwise with "".
 * @param {Connection} connection
 * @param {Player} player
 * @param {string} current
 */
async function showNewRecoveryCode(connection, player, current) {
  const reply = await connection.request({ type: "new_recovery_code", current });
  if (reply.type === "recovery_code") openRecoveryCodeDialog(player.name, reply.code);
  return reply.type === "error" ? reply.message : "";
}
