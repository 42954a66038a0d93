// The card beside a puzzle: the user's puzzle rating and streak, and the choice of the game that puzzles come from.

import { linkButton } from "../components/link-button.js";
import { formatStreak } from "../home/daily-puzzle-row.js";
import { field, h, setOptions, setText } from "../lib/dom.js";
import { getStored, setStored } from "../lib/storage.js";
import { formatRating } from "../model/text.js";
import { PRESETS } from "../model/variants.js";

/** @import { Preset, Puzzle } from "protocol" */

/** @type {Preset[]} The games that have puzzles. */
const GAMES = ["five", "renju", "gravity", "ultimate"];

/** The game that the user wants puzzles from, or undefined for any. */
export function chosenGame() {
  return GAMES.find((it) => it === getStored("puzzle game"));
}

/** @param {() => void} onGameChange */
export function progressCard(onGameChange) {
  const [rating, streak] = [h("dd"), h("dd")];
  const game = h("select", {
    change() {
      setStored("puzzle game", game.value);
      onGameChange();
    },
  });
  const options = PRESETS.filter(({ id }) => GAMES.some((it) => it === id));
  setOptions(
    game,
    [["", "Any game"], ...options.map(({ id, name }) => /** @type {[string, string]} */ ([id, name]))],
    chosenGame() ?? "",
  );
  const daily = linkButton("Daily puzzle", "puzzles/daily");
  const figures = h(
    "dl",
    {},
    h("div", {}, h("dt", {}, "Your puzzle rating"), rating),
    h("div", {}, h("dt", {}, "Daily streak"), streak),
  );
  return {
    element: h(
      "div",
      { class: "puzzle-progress card stack" },
      figures,
      h("div", { class: "input-row" }, field("Puzzles from", game), daily),
    ),
    /**
     * @param {Puzzle} puzzle
     * @param {boolean} showsChange Whether the puzzle has changed the rating since it was opened.
     */
    render({ progress, daily: isDaily }, showsChange) {
      setText(rating, formatRating({ ...progress.rating, change: showsChange ? progress.rating.change : null }));
      setText(streak, formatStreak(progress.streak));
      daily.hidden = isDaily;
      setText(daily, progress.daily_solved ? "Daily puzzle ✓" : "Daily puzzle");
    },
  };
}
