// The screens outside a game. They are fetched when first needed, with their styles.

import { leaderboardPage } from "./players/leaderboard-page.js";
import { lobbyPage } from "./lobby/lobby-page.js";
import { styled } from "./shared/layout.js";
import { profilePage } from "./players/profile-page.js";
import { tournamentPage } from "./tournaments/tournament-page.js";
import { tournamentsPage } from "./tournaments/list-page.js";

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
