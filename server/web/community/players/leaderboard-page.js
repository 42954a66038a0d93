// The page at `/leaderboard`, which ranks people or bots, by wins or by their rating on one preset.

import { pagedList } from "../../components/paged-list.js";
import { h } from "../../lib/dom.js";
import { urlOf } from "../../lib/navigation.js";
import { lackedBy } from "../../model/ruleset.js";
import { formatRating } from "../../model/text.js";
import { PRESETS } from "../../model/variants.js";
import { showWithTabs, table, tableCells } from "../shared/layout.js";
import { profileLink } from "../shared/players.js";

/** @import { Placing, Preset } from "protocol" */
/** @import { PageContext } from "../../components/page.js" */

/** @param {PageContext} context */
export async function leaderboardPage(context) {
  const query = new URLSearchParams(location.search);
  const presets = PRESETS.filter(({ ruleset }) => !lackedBy(context.connection.welcome, ruleset));
  const preset = /** @type {Preset | undefined} */ (presets.find(({ id }) => id === query.get("preset"))?.id);
  const bots = query.get("bots") === "true";

  const row = (/** @type {Placing} */ it) => {
    const figures = tableCells(...(it.rating ? [formatRating(it.rating)] : []), it.wins, it.losses, it.draws);
    const isYou = it.player === context.connection.welcome?.player;
    return h(
      "tr",
      { class: isYou && "is-you" },
      ...tableCells(it.rank),
      h("th", { scope: "row" }, profileLink(it)),
      ...figures,
    );
  };
  const body = h("tbody");
  const { more } = await pagedList(context, {
    name: "players",
    list: body,
    moreLabel: "Further down",
    async fetchPage(cursor) {
      const page = await context.connection.request({ type: "leaderboard", preset, bots, cursor, limit: 50 });
      return page.type === "leaderboard" ? { rows: page.players.map(row), next: page.next } : undefined;
    },
  });

  /** @type {(label: string, onPreset: string | undefined, ofBots: boolean) => HTMLElement} */
  const filterLink = (label, onPreset, ofBots) => {
    const search = new URLSearchParams({ ...(onPreset && { preset: onPreset }), ...(ofBots && { bots: "true" }) });
    return h(
      "a",
      { href: urlOf(`leaderboard?${search}`), "aria-current": onPreset === preset && ofBots === bots && "true" },
      label,
    );
  };
  const rankingLinks = [
    filterLink("Most wins", undefined, bots),
    ...presets.map(({ id, name }) => filterLink(name, id, bots)),
  ];
  const explanation = preset
    ? "Glicko-2, from rated games. A rating with ? is provisional, and stands below the settled ones."
    : `Games count if they are between different ${bots ? "bots" : "people"}. The computer's do not.`;
  showWithTabs(
    context,
    "Leaderboard",
    h("h1", {}, "Leaderboard"),
    h(
      "div",
      { class: "space-between" },
      h("nav", { class: "chips", "aria-label": "Ranked by" }, ...rankingLinks),
      h(
        "nav",
        { class: "chips", "aria-label": "Who" },
        filterLink("People", preset, false),
        filterLink("Bots", preset, true),
      ),
    ),
    body.hasChildNodes()
      ? table("Leaderboard", ["Rank", "Name", ...(preset ? ["Rating"] : []), "Won", "Lost", "Drawn"], body, "ranked")
      : h("p", {}, "No game has counted here yet."),
    more,
    h("p", { class: "muted" }, explanation),
  );
}
