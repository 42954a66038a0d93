// The account dialog, opened from the user's name. There they can change, claim or erase the name, manage their
// password and devices, move to another browser, replace their token, and export their games.

import { openDialog } from "../../dialogs/dialog.js";
import { shareLink } from "../../components/share-link.js";
import { button, checkbox, field, h, setChildren, setText } from "../../lib/dom.js";
import { urlOf } from "../../lib/navigation.js";
import { displayName, refusalText } from "../../model/text.js";
import { TRANSFER_CODE_PREFIX } from "../../net/identity.js";
import { nameField } from "../shared/name-field.js";
import { devicesSection } from "./devices-section.js";
import { openConfirmDialog } from "./password-dialog.js";

export { loadStyles } from "../shared/styles.js";

/** @import { Connection } from "../../net/connection.js" */
/** @import { Player } from "../../player/player.js" */

/**
 * @param {Connection} connection
 * @param {Player} player
 */
export function openAccountDialog(connection, player) {
  const closed = new AbortController();
  const input = nameField(player, closed.signal);
  const [claimLabel, claims] = checkbox("Claim it, so that nobody else can, and drop the tag");
  const profileLink = h("a");
  const seenAs = h("p", { class: "muted" }, "Others see you as ", profileLink, ".");
  const error = h("p", { class: "error", role: "alert" });
  const status = h("p", { role: "status" });

  function render() {
    const { handle } = player;
    claims.checked = player.hasClaimedName;
    seenAs.hidden = !handle;
    if (!handle) return;
    profileLink.href = urlOf(`p/${handle.player}`);
    setText(profileLink, displayName(handle));
  }
  player.subscribe(render, closed.signal);
  render();

  /** @param {Parameters<Player["changeName"]>[0]} request */
  async function changeName(request) {
    const isSame = request.type === "claim_name" && player.hasClaimedName && request.name === player.name;
    if (devices.hasPassword && !isSame) return changeSignInName(connection, player, request);
    const refusal = await player.changeName(request);
    if (refusal) setText(error, refusal);
    else dialog.close();
  }
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    changeName({ type: claims.checked ? "claim_name" : "rename", name: input.value.trim() });
  };
  const erase = () =>
    confirm(
      "Erase your name from every game and list? The games that you played stay, and those that you saved are deleted, as is your password.",
    ) && changeName({ type: "erase" });
  const devices = devicesSection(connection, player);
  async function replace() {
    if (!confirm("Sign out every other browser and terminal?")) return;
    setText(status, await replaceToken(connection));
    devices.refresh();
  }

  const dialog = openDialog(
    "You",
    h(
      "form",
      { class: "input-row", submit },
      field("Your name", input),
      h("button", { class: "button primary" }, "Save"),
    ),
    h("div", { class: "options" }, claimLabel),
    error,
    seenAs,
    devices.element,
    h("h2", {}, "Go on in another browser"),
    h("p", { class: "muted" }, "A private link signs another browser in as you, or oxo play, with no password."),
    transferSection(connection),
    h("h2", {}, "Your data"),
    h(
      "div",
      { class: "buttons" },
      button("Export games", async () =>
        setText(status, await exportGames(connection, (count) => setText(status, `Fetching: ${count}…`))),
      ),
      button("Replace token", replace),
      button("Erase name", erase),
    ),
    status,
  );
  dialog.addEventListener("close", () => closed.abort());
  input.select();
}

/**
 * Changes the name of a user who has a password, and tells them how they now sign in.
 * @param {Connection} connection
 * @param {Player} player
 * @param {Parameters<Player["changeName"]>[0]} request
 */
function changeSignInName(connection, player, request) {
  const [about, label] =
    request.type === "erase"
      ? ["Erasing your name also deletes your password.", "Erase the name"]
      : [
          `You sign in with your name, so “${player.name}” will stop working, and others may claim it.`,
          "Change the name",
        ];
  const dialog = openConfirmDialog(connection, about, label, async () => {
    const refusal = await player.changeName(request);
    if (refusal) return refusal;
    dialog.close();
    const text = `You now sign in as ${displayName(player.handle ?? player)}.`;
    if (request.type !== "erase") player.notices.post("password", text);
    return "";
  });
}

/**
 * The button that makes a private link, which signs another browser in as this user.
 * @param {Connection} connection
 */
function transferSection(connection) {
  const makeLink = async () => {
    const reply = await connection.request({ type: "transfer" });
    if (reply.type !== "transfer") return;
    const box = shareLink("Private link", location.href.split("#")[0] + TRANSFER_CODE_PREFIX + reply.code);
    const minutes = Math.round(reply.valid_ms / 60_000);
    setChildren(
      element,
      box,
      h("p", { class: "muted" }, `Whoever opens this becomes you. It works once, for ${minutes} minutes.`),
    );
    box.querySelector("button")?.focus();
  };
  const element = h("div", { class: "stack" }, button("Make a private link", makeLink));
  return element;
}

/**
 * Gets a new token and revokes all others. The new one is stored first, so that no failure can lock the user out.
 * Returns the message to show.
 * @param {Connection} connection
 */
async function replaceToken(connection) {
  let reply = await connection.request({ type: "new_token" });
  if (reply.type === "token") {
    connection.identity.setToken(reply.token);
    reply = await connection.request({ type: "revoke", keep: reply.token });
  }
  return reply.type === "error"
    ? reply.message
    : "Your token is replaced. Other devices need your password or a private link to be you again.";
}

/**
 * Fetches all of the user's games and saves them as a JSON Lines file. Returns the message to show.
 * @param {Connection} connection
 * @param {(count: number) => void} progress
 */
async function exportGames(connection, progress) {
  const lines = [];
  /** @type {string | null} */
  let cursor = null;
  do {
    const page = await connection.request({ type: "export", cursor });
    if (page.type !== "export") return refusalText(page);
    lines.push(...page.records.map((record) => `${JSON.stringify(record)}\n`));
    cursor = page.next;
    progress(lines.length);
  } while (cursor);
  h("a", {
    href: URL.createObjectURL(new Blob(lines, { type: "application/jsonl" })),
    download: "oxo-games.jsonl",
  }).click();
  return `Games saved, one on each line: ${lines.length}.`;
}
