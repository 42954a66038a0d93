// The link to the puzzle of the day, with the user's streak.

import { h, setText } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { today } from "../lib/today.js";
import { PRESETS } from "../model/variants.js";

/** @import { Puzzle } from "protocol" */
/** @import { PageContext } from "../components/page.js" */

/** @param {Puzzle} puzzle */
export function gameNameOf({ preset }) {
  return PRESETS.find(({ id }) => id === preset)?.name ?? preset;
}

/** @param {number} days */
export function formatStreak(days) {
  return `${days} ${days === 1 ? "day" : "days"}`;
}

/** @param {PageContext} context */
export function dailyPuzzleRow({ connection, signal }) {
  const [about, status] = [h("small", {}, "The same for everyone"), h("span", { class: "row-status" })];
  async function refresh() {
    const reply = await connection.request({ type: "puzzle", puzzle: "daily", date: today() });
    if (reply.type !== "puzzle") return;
    const { streak, daily_solved } = reply.progress;
    setText(
      about,
      `${gameNameOf(reply)} · win in ${reply.win_in}${streak ? ` · streak: ${formatStreak(streak)}` : ""}`,
    );
    setText(status, daily_solved ? "Solved" : "Solve it");
    status.classList.toggle("is-highlighted", !daily_solved);
  }
  // An installed app may stay open from one day to the next.
  document.addEventListener("visibilitychange", () => document.hidden || refresh(), { signal });
  refresh();
  const title = h("span", { class: "title-block" }, h("b", {}, "Daily puzzle"), about);
  return h("a", { class: "game-row card", href: urlOf("puzzles/daily") }, title, status);
}
