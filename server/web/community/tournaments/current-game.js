// Finds the tournament game that the user should be playing.

import { navigate } from "../../lib/navigation.js";

/** @import { Tournament } from "protocol" */
/** @import { Connection } from "../../net/connection.js" */

/**
 * The room of the user's unfinished game in this tournament, if they have one.
 * @param {Tournament} tournament
 * @param {Connection} connection
 */
export function currentRoom({ entrants, pairings }, connection) {
  const ownIndex = entrants.findIndex(({ player }) => player === connection.welcome?.player);
  return pairings
    .flatMap((it) => (it.entrants.includes(ownIndex) ? it.games : []))
    .find((game) => game.room && !game.reason)?.room;
}

/**
 * Navigates to the user's current game, unless that is in `room`, where they already are.
 * @param {Connection} connection
 * @param {string} tournament
 * @param {string} room
 */
export async function openCurrentGame(connection, tournament, room) {
  const reply = await connection.request({ type: "tournament", tournament });
  const game = reply.type === "tournament" && currentRoom(reply, connection);
  if (game && game !== room) navigate(`r/${game}`);
}
