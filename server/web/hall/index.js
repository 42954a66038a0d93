// The screens outside a game. They are fetched when first needed, with their styles.

import { leaderboardPage } from "./leaderboard.js";
import { lobbyPage } from "./lobby.js";
import { styled } from "./parts.js";
import { profilePage } from "./profile.js";
import { tournamentPage } from "./tournament.js";
import { tournamentsPage } from "./tournaments.js";

/** @import { Visit } from "../main.js" */

/** @type {Record<string, (visit: Visit, id: string) => unknown>} */
const PAGES = {
  lobby: lobbyPage,
  leaderboard: leaderboardPage,
  tournaments: tournamentsPage,
  p: profilePage,
  t: tournamentPage,
};

/**
 * @param {Visit} visit
 * @param {string} kind
 * @param {string} [id]
 */
export async function hallPage(visit, kind, id = "") {
  // Every screen needs to know who the user is, which comes with the connection.
  await Promise.all([styled, visit.link.ask({ type: "ping" })]);
  if (!visit.signal.aborted) PAGES[kind](visit, id);
}
