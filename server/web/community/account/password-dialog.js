// The dialogs that set, change or confirm the user's password, and replace their recovery code.

import { openDialog } from "../../dialogs/dialog.js";
import { h } from "../../lib/dom.js";
import { refusalText } from "../../model/text.js";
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
    return (await setPassword(connection, password.value)) || showNewRecoveryCode(connection, player);
  }
  const about =
    "This claims the name for you. With it and the password you can sign in on any device, with your games, ratings and streak.";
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
    const refusal =
      (await confirmPassword(connection, current.value)) || (await setPassword(connection, password.value));
    if (refusal) return refusal;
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
  const about = "A new recovery code replaces any earlier one.";
  openConfirmDialog(connection, about, "Make the code", () => showNewRecoveryCode(connection, player));
}

/**
 * Asks for the password, which the server needs before it changes how the user signs in.
 * @param {Connection} connection
 * @param {string} about What will change.
 * @param {string} label The button's.
 * @param {() => Promise<string>} proceed Resolves with what went wrong, or with "".
 */
export function openConfirmDialog(connection, about, label, proceed) {
  const [currentField, current] = passwordField("Password", "current-password");
  const send = async () => (await confirmPassword(connection, current.value)) || proceed();
  const form = credentialsForm(label, send, currentField);
  return openDialog("Give your password", h("h2", {}, "Give your password"), h("p", {}, about), form);
}

// Each of these resolves with the server's reason if it refuses, and otherwise with "".

/**
 * @param {Connection} connection
 * @param {string} password
 */
async function confirmPassword(connection, password) {
  const reply = await connection.request({ type: "confirm_password", password });
  return refusalText(reply);
}

/**
 * @param {Connection} connection
 * @param {string} password
 */
async function setPassword(connection, password) {
  const reply = await connection.request({ type: "set_password", password });
  if (reply.type !== "error") return "";
  // A request that is sent again after a reconnection is refused if the first has arrived.
  const isSet = reply.code === "bad_login" && !(await confirmPassword(connection, password));
  return isSet ? "" : reply.message;
}

/**
 * @param {Connection} connection
 * @param {Player} player
 */
async function showNewRecoveryCode(connection, player) {
  const reply = await connection.request({ type: "new_recovery_code" });
  if (reply.type === "recovery_code") openRecoveryCodeDialog(player.name, reply.code);
  return refusalText(reply);
}
