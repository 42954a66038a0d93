// Signs this browser in as another player, and out again. The guest that it was is kept meanwhile, with their games.

import { deviceName } from "../../lib/device-name.js";
import { urlOf } from "../../lib/navigation.js";
import { getStored, setStored } from "../../lib/storage.js";
import { KNOWN_NAMES } from "../../model/ruleset.js";
import { EARLIER_GUEST, returnToEarlierGuest } from "../../net/identity.js";

/** @import { Hello, Welcome } from "protocol" */
/** @import { Connection } from "../../net/connection.js" */

/**
 * Tries a password on a socket of its own, so that a wrong one leaves the page's connection as it is. Resolves with the
 * server's `welcome`, or with what went wrong.
 * @param {Pick<Hello, "login" | "password" | "recovery_code">} credentials
 * @returns {Promise<Welcome | string>}
 */
export function tryCredentials(credentials) {
  const socket = new WebSocket(urlOf("ws").replace(/^http/, "ws"));
  const hello = { type: "hello", v: 1, variants: KNOWN_NAMES, device: deviceName(), ...credentials };
  return new Promise((resolve) => {
    socket.onopen = () => socket.send(JSON.stringify(hello));
    socket.onclose = ({ reason }) => resolve(reason || "The server cannot be reached. Try again.");
    socket.onmessage = ({ data }) => {
      const reply = JSON.parse(data);
      resolve(reply.type === "welcome" ? reply : reply.message);
      socket.close();
    };
  });
}

/**
 * Makes this browser the player of `welcome` from the next load on.
 * @param {Connection} connection
 * @param {Welcome} welcome
 */
export function keepSignIn({ welcome: before }, { token, name, player }) {
  if (before && before.player !== player) setStored(EARLIER_GUEST, before.token);
  setStored("token", token);
  setStored("name", name);
}

/**
 * Invalidates this browser's token, and loads the home page as the earlier guest or a new one.
 * @param {Connection} connection
 */
export async function signOut(connection) {
  const reply = await connection.request({ type: "sign_out" });
  if (reply.type === "error") return reply.message;
  if (getStored("token") === connection.welcome?.token) returnToEarlierGuest();
  location.assign(urlOf(""));
  return "";
}
