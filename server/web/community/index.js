// The entry point of the community pages: the lobby, profiles, the leaderboard and tournaments. The router imports it
// on demand.

import { lobbyPage } from "./lobby/lobby-page.js";
import { leaderboardPage } from "./players/leaderboard-page.js";
import { profilePage } from "./players/profile-page.js";
import { tournamentsPage } from "./tournaments/list-page.js";
import { tournamentPage } from "./tournaments/tournament-page.js";

export { loadStyles } from "./shared/styles.js";

/** @import { PageContext } from "../components/page.js" */

/**
 * The pages, by the first segment of their path.
 * @type {Record<string, (context: PageContext, id: string) => unknown>}
 */
const PAGES = {
  lobby: lobbyPage,
  leaderboard: leaderboardPage,
  tournaments: tournamentsPage,
  p: profilePage,
  t: tournamentPage,
};

/**
 * @param {PageContext} context
 * @param {string} name
 * @param {string} [id]
 */
export async function communityPage(context, name, id = "") {
  // Each page needs to know who the user is. The reply to a ping means that the connection has found that out.
  await context.connection.request({ type: "ping" });
  if (!context.signal.aborted) PAGES[name](context, id);
}
