// The page at `/p/PLAYER`: one player's totals, progress alone, ratings, head-to-head results and public games.

import { button, h, setChildren } from "../../lib/dom.js";
import { dateFormat, displayName, formatRating } from "../../model/text.js";
import { PRESETS } from "../../model/variants.js";
import { openAccountDialog } from "../account/account-dialog.js";
import { openChallengeDialog } from "../challenges/challenge-dialog.js";
import { counts, section, showWithTabs, table, tableCells } from "../shared/layout.js";
import { playerName, playerSearchForm, profileLink } from "../shared/players.js";
import { publicGameList } from "../shared/public-games.js";
import { ratingChart } from "./rating-chart.js";
import { computerSection, puzzlesSection } from "./solo-progress.js";

/** @import { RatingHistory } from "protocol" */
/** @import { PageContext } from "../../components/page.js" */

const INITIAL_RATING = 1500;

/**
 * @param {PageContext} context
 * @param {string} segment An id, a claimed name, or a name with its tag.
 */
export async function profilePage(context, segment) {
  const { connection } = context;
  // `URLSearchParams` decodes the segment, and unlike `decodeURIComponent` never throws. In a URL that was typed by
  // hand, the tag (`#k7m2`) arrives as the fragment.
  const player =
    new URLSearchParams(`it=${segment.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("it") + location.hash;
  const [profile, games] = await Promise.all([
    connection.request({ type: "profile", player }),
    publicGameList(context, player),
  ]);
  if (profile.type !== "profile") {
    const hint =
      "A name that is not claimed needs its tag, as in Ada#k7m2. A player finds theirs by clicking their name.";
    return showWithTabs(context, "No such player", h("h1", {}, "No such player"), h("p", {}, hint), playerSearchForm());
  }

  const { against_you: against, computer = [] } = profile;
  const tallies = [profile, ...computer, ...(profile.unranked ? [profile.unranked] : [])];
  const [won, lost, drawn] = /** @type {const} */ (["wins", "losses", "draws"]).map((name) =>
    tallies.reduce((sum, tally) => sum + tally[name], 0),
  );
  const played = won + lost + drawn;
  const rivals = profile.rivals.map((it) =>
    h("tr", {}, h("th", { scope: "row" }, profileLink(it)), ...tableCells(it.wins, it.losses, it.draws)),
  );
  const isYou = profile.player === connection.welcome?.player;
  const name = h("h1", {}, playerName(profile));
  if (isYou)
    context.player.subscribe(() => setChildren(name, playerName(context.player.handle ?? profile)), context.signal);
  const about = `${profile.online ? "Online" : "Not online"} · here since ${dateFormat.format(profile.created_ms)}`;
  showWithTabs(
    context,
    displayName(profile),
    h(
      "div",
      { class: "space-between" },
      h("div", { class: "title-block" }, name, h("small", {}, about)),
      isYou
        ? button("Name and account", () => openAccountDialog(connection, context.player))
        : button("Challenge", () => openChallengeDialog(connection, profile), "primary"),
    ),
    counts({ Games: played, Won: won, Lost: lost, Drawn: drawn }),
    played > profile.games && h("p", { class: "muted" }, `The leaderboard counts ${profile.games} of these games.`),
    against && h("p", {}, `Against you: won ${against.wins}, lost ${against.losses}, drawn ${against.draws}.`),
    computerSection(computer, connection.welcome),
    profile.puzzles && puzzlesSection(profile.puzzles),
    section(
      "Ratings",
      profile.ratings.length
        ? h("div", { class: "ratings" }, ...profile.ratings.map(ratingCard))
        : h("p", { class: "muted" }, "No rated games yet."),
    ),
    rivals.length > 0 &&
      section("Head to head", table("Head to head", ["Against", "Won", "Lost", "Drawn"], h("tbody", {}, ...rivals))),
    section("Public games", ...games),
  );
}

/**
 * One preset's rating and its chart. If the history is complete, the chart starts at the initial rating.
 * @param {RatingHistory} rating
 */
function ratingCard(rating) {
  const name = PRESETS.find(({ id }) => id === rating.preset)?.name ?? rating.preset;
  const about = h("small", {}, `${name} · ${rating.games} rated ${rating.games === 1 ? "game" : "games"}`);
  return h(
    "div",
    { class: "card stack" },
    h("div", { class: "title-block" }, h("b", {}, formatRating(rating)), about),
    ratingChart(
      rating.games > rating.history.length
        ? rating.history
        : [{ ...rating.history[0], rating: INITIAL_RATING }, ...rating.history],
    ),
  );
}
