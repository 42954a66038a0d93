// The part of the account dialog about signing in: the user's password, and the devices that are signed in as them.

import { button, h, setChildren, setText } from "../../lib/dom.js";
import { dateFormat, displayName, refusalText } from "../../model/text.js";
import { rowButton } from "../shared/controls.js";
import { openChangePasswordDialog, openNewRecoveryCodeDialog, openSetPasswordDialog } from "./password-dialog.js";
import { openSignInDialog } from "./sign-in-dialog.js";
import { signOut } from "./switch-player.js";

/** @import { Device, Devices } from "protocol" */
/** @import { Connection } from "../../net/connection.js" */
/** @import { Player } from "../../player/player.js" */

/**
 * @param {Connection} connection
 * @param {Player} player
 */
export function devicesSection(connection, player) {
  const element = h("div", { class: "stack" });
  const error = h("p", { class: "error", role: "alert" });

  async function refresh() {
    const reply = await connection.request({ type: "devices" });
    if (reply.type !== "devices") return;
    section.hasPassword = reply.has_password;
    // A guest's only device needs no list.
    const hasList = reply.has_password || reply.devices.length > 1;
    const list = h("ul", { class: "game-list devices" }, ...reply.devices.map((it) => row(it, reply)));
    setChildren(
      element,
      h("h2", {}, "Password"),
      ...passwordPart(reply),
      hasList && h("h2", {}, "Your devices"),
      hasList && list,
      error,
    );
  }

  /** @param {Devices} account */
  function passwordPart({ has_password, has_recovery_code }) {
    const [text, ...buttons] = has_password
      ? [
          `You sign in as ${displayName(player.handle ?? player)}.${has_recovery_code ? "" : " You have no recovery code."}`,
          button("Change password", () => openChangePasswordDialog(connection, player)),
          button("New recovery code", () => openNewRecoveryCodeDialog(connection, player)),
        ]
      : [
          "You need none. With one, you keep your games if you lose this browser.",
          button("Set a password", () => openSetPasswordDialog(connection, player)),
          button("Sign in", () => openSignInDialog(connection)),
        ];
    return [h("p", { class: "muted" }, text), h("div", { class: "buttons" }, ...buttons)];
  }

  /**
   * @param {Device} device
   * @param {Devices} account
   */
  function row({ device, name, seen_ms, current }, { has_password }) {
    const label = name ?? "An unnamed device";
    const when = current ? "This browser" : seen_ms ? `Last used ${dateFormat.format(seen_ms)}` : "";
    async function signOutOther() {
      const reply = await connection.request({ type: "sign_out", device });
      setText(error, refusalText(reply));
      refresh();
    }
    const question = "You have no password, so only a private link from another device can bring you back. Sign out?";
    const signOutOwn = async () => (has_password || confirm(question)) && setText(error, await signOut(connection));
    return h(
      "li",
      { class: "game-row" },
      h("span", { class: "title-block" }, h("b", {}, h("bdi", {}, label)), h("small", {}, when)),
      rowButton("Sign out", `Sign out ${current ? "this browser" : label}`, current ? signOutOwn : signOutOther),
    );
  }

  const section = { element, refresh, hasPassword: false };
  refresh();
  return section;
}
