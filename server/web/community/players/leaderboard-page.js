// `/leaderboard`: by wins or by rating, for people or for bots.

import { urlOf } from "../../lib/navigation.js";
import { h } from "../../lib/dom.js";
import { PRESETS } from "../../model/settings.js";
import { ratingOf } from "../../model/text.js";
import { cells, moreButton, profileLink, showInHall, table } from "../shared/layout.js";

/** @import { Placing, Preset } from "protocol" */
/** @import { Visit } from "../../main.js" */

/** @param {Visit} visit */
export async function leaderboardPage(visit) {
  const query = new URLSearchParams(location.search);
  const preset = /** @type {Preset | undefined} */ (PRESETS.find(({ id }) => id === query.get("preset"))?.id);
  const bots = query.get("bots") === "true";

  const row = (/** @type {Placing} */ it) => {
    const figures = cells(...(it.rating ? [ratingOf(it.rating)] : []), it.wins, it.losses, it.draws);
    const isYou = it.player === visit.link.welcome?.player;
    return h(
      "tr",
      { class: isYou && "is-you" },
      ...cells(it.rank),
      h("th", { scope: "row" }, profileLink(it)),
      ...figures,
    );
  };
  /** @type {(cursor?: string) => Promise<[Node[], string | null]>} */
  const fetchPage = async (cursor) => {
    const page = await visit.link.ask({ type: "leaderboard", preset, bots, cursor, limit: 50 });
    return page.type === "leaderboard" ? [page.players.map(row), page.next] : [[], cursor ?? null];
  };
  const [rows, next] = await fetchPage();
  const body = h("tbody", {}, ...rows);

  /** @type {(label: string, onPreset: string | undefined, ofBots: boolean) => HTMLElement} */
  const choice = (label, onPreset, ofBots) => {
    const search = new URLSearchParams({ ...(onPreset && { preset: onPreset }), ...(ofBots && { bots: "true" }) });
    return h(
      "a",
      { href: urlOf(`leaderboard?${search}`), "aria-current": onPreset === preset && ofBots === bots && "true" },
      label,
    );
  };
  const boards = [choice("Most wins", undefined, bots), ...PRESETS.map(({ id, name }) => choice(name, id, bots))];
  const rule = preset
    ? "Glicko-2, from rated games. A rating with ? is provisional, and stands below the settled ones."
    : `Games count if they are between different ${bots ? "bots" : "people"}. The computer's do not.`;
  showInHall(
    visit,
    "Leaderboard",
    h("h1", {}, "Leaderboard"),
    h(
      "div",
      { class: "spread" },
      h("nav", { class: "chips", "aria-label": "Ranked by" }, ...boards),
      h("nav", { class: "chips", "aria-label": "Who" }, choice("People", preset, false), choice("Bots", preset, true)),
    ),
    rows.length
      ? table("Leaderboard", ["Rank", "Name", ...(preset ? ["Rating"] : []), "Won", "Lost", "Drawn"], body, "ranked")
      : h("p", {}, "No game has counted here yet."),
    moreButton("Further down", body, next, fetchPage),
    h("p", { class: "quiet" }, rule),
  );
}
