// The lobby's list of the computer's levels, which are there to play when nobody else is.

import { linkButton } from "../../components/link-button.js";
import { openDialog } from "../../dialogs/dialog.js";
import { button, h, setText } from "../../lib/dom.js";
import { setStored } from "../../lib/storage.js";
import { levelsOf } from "../../model/levels.js";
import { lackedBy } from "../../model/ruleset.js";
import { GAMES } from "../../model/variants.js";
import { createAndOpenRoom } from "../../net/create-room.js";
import { rowButton } from "../shared/controls.js";
import { section } from "../shared/layout.js";

/** @import { Level } from "../../model/levels.js" */
/** @import { Game } from "../../model/variants.js" */
/** @import { Connection } from "../../net/connection.js" */

/**
 * Returns the section, or false if the server has no computer opponents.
 * @param {Connection} connection
 */
export function computerLevels(connection) {
  const buttons = levelsOf(connection.welcome).map((level) =>
    rowButton(level.label, `${level.label}, computer`, () => openGameChoice(connection, level)),
  );
  const about = h(
    "p",
    { class: "muted" },
    "These bots are always here, from the weakest to the strongest. A search goes on while you play one.",
  );
  const puzzles = linkButton("Or solve puzzles", "puzzles");
  return buttons.length > 0 && section("The computer", about, h("div", { class: "levels" }, ...buttons), puzzles);
}

/**
 * @param {Connection} connection
 * @param {Level} level
 */
function openGameChoice(connection, { level, title }) {
  const error = h("p", { class: "error", role: "alert" });
  async function play(/** @type {Game} */ { ruleset }) {
    setStored("level", level);
    setText(
      error,
      await createAndOpenRoom(connection, { ...ruleset, opponents: Array(ruleset.players - 1).fill(level) }),
    );
  }
  const games = GAMES.filter(({ ruleset }) => !lackedBy(connection.welcome, ruleset));
  const choices = h("div", { class: "levels" }, ...games.map((game) => button(game.name, () => play(game))));
  openDialog(`Play ${title}`, h("h2", {}, `What will you play against ${title}?`), choices, error);
}
