// The dialogs for signing in: with a password, or with a recovery code and a new password.

import { openDialog } from "../../dialogs/dialog.js";
import { button, field, h, setText } from "../../lib/dom.js";
import { displayName } from "../../model/text.js";
import { credentialsForm, loginField, passwordField } from "./credentials-form.js";
import { openRecoveryCodeDialog } from "./recovery-code-dialog.js";
import { keepSignIn, tryCredentials } from "./switch-player.js";

/** @import { Connection } from "../../net/connection.js" */

/** A guest's games are counted up to this many, which is the server's largest page. */
const GAMES_COUNTED = 100;

/** @param {Connection} connection */
export function openSignInDialog(connection) {
  const [nameField, name] = loginField("Name");
  const [currentField, password] = passwordField("Password", "current-password");
  const send = () => signIn(connection, { login: name.value, password: password.value });
  openDialog(
    "Sign in",
    h("h2", {}, "Sign in"),
    credentialsForm("Sign in", send, nameField, currentField, guestNote(connection)),
    button("I forgot my password", () => openRecoverDialog(connection, name.value), "plain"),
  );
}

/**
 * @param {Connection} connection
 * @param {string} typedName
 */
function openRecoverDialog(connection, typedName) {
  const [nameField, name] = loginField("Name", typedName);
  const code = h("input", { autocomplete: "off", autocapitalize: "characters", spellcheck: "false", required: true });
  const [newField, password] = passwordField("New password", "new-password");
  const send = () => signIn(connection, { login: name.value, recovery_code: code.value, password: password.value });
  const about =
    "Your other devices will be signed out. If you have no recovery code, whoever runs this server can give you one.";
  openDialog(
    "Choose a new password",
    h("h2", {}, "Choose a new password"),
    h("p", { class: "muted" }, about),
    credentialsForm(
      "Set it and sign in",
      send,
      nameField,
      field("Recovery code", code),
      newField,
      guestNote(connection),
    ),
  );
}

/**
 * Resolves with what went wrong, or with "". The page is loaded again, because all that it shows was the guest's.
 * @param {Connection} connection
 * @param {Parameters<typeof tryCredentials>[0]} credentials
 */
async function signIn(connection, credentials) {
  const welcome = await tryCredentials(credentials);
  if (typeof welcome === "string") return welcome;
  keepSignIn(connection, welcome);
  if (!welcome.recovery_code) location.reload();
  else openRecoveryCodeDialog(welcome.name, welcome.recovery_code).addEventListener("close", () => location.reload());
  return "";
}

/**
 * Says what becomes of all that this browser has played so far.
 * @param {Connection} connection
 */
function guestNote(connection) {
  const [note, guest] = [h("p", { class: "muted" }), connection.welcome];
  if (!guest) return note;
  connection.request({ type: "games", limit: GAMES_COUNTED }).then((page) => {
    if (page.type !== "games") return;
    const [count, unfinished] = [page.games.length, page.games.filter(({ status }) => status !== "finished").length];
    const games = `${count}${page.next ? "+" : ""} ${count === 1 ? "game" : "games"}`;
    const played = `${games}${unfinished ? ` (${unfinished} unfinished)` : ""}`;
    const kept = `The ${played}, puzzle rating, streak and library that you have here as ${displayName(guest)}`;
    setText(note, `${kept} stay with that guest. Signing out brings them back, unless this browser's data is deleted.`);
  });
  return note;
}
