// The lobby's list of the other people who are waiting for a quick match, by the terms that they have asked for.

import { button, h } from "../../lib/dom.js";
import { isSameRuleset, rulesetOf } from "../../model/ruleset.js";
import { formatTerms } from "../../model/text.js";
import { section } from "../shared/layout.js";

/** @import { Seek, SeekGroup } from "protocol" */
/** @import { Ruleset } from "../../model/ruleset.js" */
/** @import { Search } from "../../player/search.js" */

/**
 * Returns the section, or false if nobody else is waiting.
 * @param {SeekGroup[]} groups
 * @param {Search} search
 */
export function waitingPlayers(groups, search) {
  const rows = groups.flatMap((group) => {
    const { players, clock, rated, bot } = group;
    const isOwn = search.request !== undefined && hasSameTerms(search.request, group);
    const others = group.waiting - Number(isOwn);
    if (bot || others <= 0) return [];
    const terms = formatTerms(group);
    const count = h("small", {}, others === 1 ? "1 other player" : `${others} other players`);
    const play = () => search.start({ ...rulesetOf(group), players, clock, rated });
    return h(
      "li",
      // The terms are an attribute too, so that `patch` never keeps the button of one row for another.
      { class: "game-row", "data-terms": terms },
      h("span", { class: "title-block" }, h("b", {}, terms), count),
      isOwn ? h("span", { class: "row-status" }, "Your terms") : button("Play", play),
    );
  });
  return rows.length > 0 && section("Waiting now", h("ul", { class: "game-list card" }, ...rows));
}

/**
 * @param {Seek & Ruleset} own
 * @param {SeekGroup} group
 */
function hasSameTerms(own, group) {
  const key = (/** @type {Seek | SeekGroup} */ { clock, rated }) =>
    String([clock?.initial_ms, clock?.increment_ms ?? 0, Boolean(clock?.per_move), Boolean(rated)]);
  return isSameRuleset(own, group) && key(own) === key(group);
}
