// The gallery of games, on the home page and in the lobby: one button with a picture for each.

import { h, setText } from "../lib/dom.js";
import { lackedBy, openingRuleOf, rowsOf } from "../model/ruleset.js";
import { GAMES } from "../model/variants.js";
import { drawPicture } from "./picture.js";

/** @import { Game } from "../model/variants.js" */
/** @import { PageContext } from "./page.js" */

/**
 * A game that the server cannot play is disabled, and a line below the gallery says so.
 * @param {PageContext} context
 * @param {string} label
 * @param {(game: Game) => unknown} onPick
 */
export function gallery({ connection, signal }, label, onPick) {
  const subtitles = GAMES.map((game) => h("small", {}, subtitle(game)));
  const buttons = GAMES.map((game, index) =>
    h(
      "button",
      { type: "button", class: "preset card", "aria-pressed": "false", click: () => onPick(game) },
      drawPicture(game.picture),
      h("b", {}, game.name),
      subtitles[index],
    ),
  );
  const grid = h("div", { class: "presets", role: "group", "aria-label": label }, ...buttons);
  grid.style.setProperty("--columns", String(Math.ceil(GAMES.length / 2)));
  const note = h("p", { class: "muted" });

  function disableLacking() {
    const lacking = GAMES.filter(({ ruleset }) => lackedBy(connection.welcome, ruleset));
    GAMES.forEach((game, index) => (buttons[index].disabled = lacking.includes(game)));
    setText(note, lacking.length ? `This server cannot play ${lacking.map(({ name }) => name).join(", ")}.` : "");
  }
  connection.subscribe(({ type }) => type === "connected" && disableLacking(), signal);
  disableLacking();

  return {
    element: h("div", { class: "stack" }, grid, note),
    /** @param {Game | undefined} chosen */
    select: (chosen) => GAMES.forEach((it, index) => buttons[index].setAttribute("aria-pressed", `${it === chosen}`)),
    /** @param {boolean} wantsRated If true, the games that have no ratings say so. */
    markUnrated: (wantsRated) =>
      GAMES.forEach((it, index) => setText(subtitles[index], wantsRated && !it.isRated ? "not rated" : subtitle(it))),
  };
}

/** @param {Game} game */
function subtitle({ ruleset }) {
  const { size, players } = ruleset;
  return openingRuleOf(ruleset)?.title ?? `${size}×${rowsOf(ruleset)}${players > 2 ? ` for ${players}` : ""}`;
}
