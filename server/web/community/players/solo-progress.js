// The parts of a profile about playing alone: the record against the computer, and puzzles.

import { h } from "../../lib/dom.js";
import { levelsOf } from "../../model/levels.js";
import { hasRatings, gameOf } from "../../model/ruleset.js";
import { formatRating, formatTerms } from "../../model/text.js";
import { counts, section } from "../shared/layout.js";

/** @import { ComputerRecord, PuzzleProgress, Welcome } from "protocol" */
/** @import { Level } from "../../model/levels.js" */

/**
 * @param {ComputerRecord[]} records
 * @param {Welcome | undefined} welcome
 */
export function computerSection(records, welcome) {
  const rows = records.map((record) => recordRow(record, levelsOf(welcome)));
  return rows.length > 0 && section("Against the computer", h("ul", { class: "game-list card" }, ...rows));
}

/**
 * @param {ComputerRecord} record
 * @param {Level[]} levels
 */
function recordRow(record, levels) {
  const { wins, losses, draws, beaten } = record;
  const reached = levels.findIndex(({ level }) => level === beaten);
  const name = (hasRatings(record) && gameOf(record)?.name) || formatTerms({ ...record, rated: false });
  const steps = levels.map((_, index) => h("span", { class: index <= reached && "is-reached" }));
  const best = reached < 0 ? "No level beaten yet" : `Highest level beaten: ${levels[reached].label}`;
  return h(
    "li",
    { class: "game-row" },
    h(
      "span",
      { class: "title-block" },
      h("b", {}, name),
      h("span", {}, best),
      h("small", {}, `Won ${wins}, lost ${losses}, drawn ${draws}`),
      h("span", { class: "level-meter", "aria-hidden": "true" }, ...steps),
    ),
  );
}

/** @param {PuzzleProgress} progress */
export function puzzlesSection({ rating, solved, tried, streak, best_streak }) {
  const figures = { Rating: formatRating(rating), Solved: `${solved}/${tried}`, Streak: streak, Longest: best_streak };
  return section("Puzzles", counts(figures));
}
