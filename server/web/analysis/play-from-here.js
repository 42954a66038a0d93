// The dialog that starts a game from the position that is shown, against the computer or a friend.

import { openDialog } from "../dialogs/dialog.js";
import { levelSelect } from "../home/level-select.js";
import { button, field, h, setText } from "../lib/dom.js";
import { rulesetOf } from "../model/ruleset.js";
import { seatSymbol } from "../model/text.js";
import { createAndOpenRoom } from "../net/create-room.js";
import { readRecord } from "../study/record-api.js";

/** @import { State } from "protocol" */
/** @import { Connection } from "../net/connection.js" */

const UNREACHABLE =
  "A game can start only from a position that moves in turn lead to. Here one side has too many stones for that.";

/**
 * @param {Connection} connection
 * @param {State} state
 * @param {string} mover What the side to move is called.
 */
export function playFromHere(connection, state, mover) {
  const [level, error] = [levelSelect(connection), h("p", { class: "error", role: "alert" })];

  /** @param {string[]} opponents */
  async function start(opponents) {
    // The server puts setup stones in the order of a game, if they have one.
    const game = state.setup_stones
      ? await readRecord(JSON.stringify(state))
      : { ...state, type: /** @type {const} */ ("record") };
    if (game.type === "error" || game.setup_stones)
      return setText(error, game.type === "error" ? game.message : UNREACHABLE);
    const [players, cells] = [
      game.seats.length,
      game.moves.map(({ row, col }) => /** @type {[number, number]} */ ([row, col])),
    ];
    const symbol = seatSymbol(state, state.turn ?? 0);
    const first = cells.length % players === 0 ? "creator" : "opponent";
    setText(
      error,
      await createAndOpenRoom(connection, {
        ...rulesetOf({ ...game, start: cells }),
        players,
        first,
        symbol,
        opponents,
      }),
    );
  }

  const computer = button("Play the computer", () => start(Array(state.seats.length - 1).fill(level.value)), "primary");
  openDialog(
    "Play from here",
    h("h2", {}, "Play from here"),
    h(
      "p",
      { class: "muted" },
      `${state.seats.length === 2 ? `You move next, with the marks that are ${mover}'s here. ` : ""}The game is not rated.`,
    ),
    level.length > 0 && h("div", { class: "input-row" }, field("Level", level), computer),
    button("Invite a friend", () => start([])),
    error,
  );
}
