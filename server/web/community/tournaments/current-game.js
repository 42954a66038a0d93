// TODO

import { navigate } from "../../lib/navigation.js";

/** @import { Tournament } from "protocol" */
/** @import { Connection } from "../../net/connection.js" */

/**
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
 * Takes the user to the game that they are to play now, unless that is in `room`.
 * @param {Connection} connection
 * @param {string} tournament
 * @param {string} room
 */
export async function openCurrentGame(connection, tournament, room) {
  const reply = await connection.request({ type: "tournament", tournament });
  const game = reply.type === "tournament" && currentRoom(reply, connection);
  if (game && game !== room) navigate(`r/${game}`);
}
