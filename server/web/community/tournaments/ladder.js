// A ladder's part of the tournament page: each bot's rating over time, and the games of the latest round.

import { h } from "../../lib/dom.js";
import { displayName } from "../../model/text.js";
import { versionedRatingChart } from "../players/rating-chart.js";
import { section } from "../shared/layout.js";
import { profileLink } from "../shared/players.js";
import { forfeitList, gameResult } from "./crosstable.js";
import { absenceLabel, removeButton } from "./standings.js";
import { formatScore } from "./text.js";

/** @import { Entrant, Tournament } from "protocol" */

const momentFormat = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "numeric",
});

const RULES =
  "In each round, the bots that are online meet a bot of about their own rating, and play it twice. A dashed line marks a new version. A rating with a ? is still uncertain.";

/**
 * @param {Tournament} ladder
 * @param {(entrant: Entrant) => unknown} [remove] Given only for the organiser.
 */
export function ladderSections(ladder, remove) {
  const { entrants, pairings } = ladder;
  // All the charts have the same axes, so that they can be compared.
  const points = entrants.flatMap((it) => it.ladder?.history ?? []);
  const times = [...points.map(([time]) => time), ...entrants.flatMap((it) => laterVersions(it).map((it) => it.at_ms))];
  const axes = { times, ratings: points.map(([, rating]) => rating) };
  const card = (/** @type {Entrant} */ it) => {
    const { history = [], versions = [] } = it.ladder ?? {};
    const version = versions.at(-1);
    const record = `Won ${it.wins}${it.forfeit_wins ? ` (${it.forfeit_wins} by forfeit)` : ""}, drew ${it.draws}, lost ${it.losses}${it.forfeits ? ` (${it.forfeits} by forfeit)` : ""}.`;
    return h(
      "li",
      { class: "card padded stack" },
      h(
        "div",
        { class: "ladder-heading" },
        h("b", {}, `${it.rank}.`),
        h("span", { class: "player" }, profileLink(it), absenceLabel(it, ladder)),
        h("b", {}, formatScore(it)),
      ),
      history.length > 0 && versionedRatingChart(history, laterVersions(it), axes),
      h("small", {}, history.length > 0 ? record : "No game yet."),
      version &&
        h(
          "small",
          {},
          `Version ${version.number} (`,
          h("bdi", {}, version.label),
          `), since ${momentFormat.format(version.at_ms)}.`,
        ),
      remove && h("div", {}, removeButton(it, remove)),
    );
  };
  const games = pairings.map((pairing) => {
    const matchup = pairing.entrants.map((index) => displayName(entrants[index])).join(" against ");
    const results = pairing.games.map((game) => gameResult(game, 0, matchup));
    return h(
      "li",
      { class: "game-row" },
      h("span", { class: "title-block" }, matchup),
      h("span", { class: "results" }, ...results),
    );
  });
  return [
    section(
      "Ratings",
      entrants.length > 0
        ? h("ol", { class: "ladder" }, ...entrants.map(card))
        : h("p", { class: "muted" }, "No bot has entered yet."),
      h("p", { class: "muted" }, RULES),
    ),
    games.length > 0 && section(`Round ${ladder.rounds}`, h("ul", { class: "game-list card" }, ...games)),
    forfeitList(ladder),
  ];
}

/**
 * The versions after the first, which is where the chart begins anyway.
 * @param {Entrant} entrant
 */
function laterVersions({ ladder }) {
  return ladder?.versions.filter(({ number }) => number > 1) ?? [];
}
