// Creates rooms, with requests that are safe to send again after a reconnect.

import { navigate } from "../lib/navigation.js";
import { refusalText } from "../model/text.js";

/** @import { ClientMessage as Request, Create } from "protocol" */
/** @import { Connection } from "./connection.js" */

/** A random key. `crypto.randomUUID` cannot be used, because it is missing over plain HTTP. */
export function newIdempotencyKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * A `create` request with an idempotency key, so that a resend does not create a second room.
 * @param {Create} settings
 * @returns {Request}
 */
export function createMessage(settings) {
  return { ...settings, type: "create", key: newIdempotencyKey() };
}

/**
 * Creates a room and opens its page. Resolves with the server's reason if it refuses, and otherwise with "".
 * @param {Connection} connection
 * @param {Create} settings
 */
export async function createAndOpenRoom(connection, settings) {
  const askedAt = location.href;
  const reply = await connection.request(createMessage(settings));
  if (reply.type !== "state") return refusalText(reply);
  // If the user has gone elsewhere, the socket must not stay in the room, where it would count as seeing the game.
  // Reconnecting takes it out and keeps the seat.
  if (location.href === askedAt) navigate(`r/${reply.room}`);
  else connection.reconnect();
  return "";
}
