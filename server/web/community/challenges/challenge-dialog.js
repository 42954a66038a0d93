// The dialog that creates a room for a challenge to one player, or with an open seat for anyone.

import { openDialog } from "../../dialogs/dialog.js";
import { button, checkbox, field, h, setOptions, setText } from "../../lib/dom.js";
import { lackedBy, rowsOf } from "../../model/ruleset.js";
import { displayName } from "../../model/text.js";
import { GAMES } from "../../model/variants.js";
import { createAndOpenRoom } from "../../net/create-room.js";
import { matchOptions } from "./match-options.js";

/** @import { Handle } from "protocol" */
/** @import { Connection } from "../../net/connection.js" */

/**
 * Opens the dialog. Without an `opponent` it offers an open seat.
 * @param {Connection} connection
 * @param {Handle} [opponent]
 */
export function openChallengeDialog(connection, opponent) {
  const board = h("select");
  const games = GAMES.filter(
    ({ ruleset }) => (!opponent || ruleset.players === 2) && !lackedBy(connection.welcome, ruleset),
  );
  setOptions(
    board,
    games.map(({ name, ruleset }, index) => [index, `${name}, ${ruleset.size}×${rowsOf(ruleset)}`]),
    1,
  );
  const options = matchOptions(!opponent || Boolean(opponent.bot) === Boolean(connection.welcome?.bot));
  const [label, listed] = checkbox(opponent ? "Anyone can find and watch it" : "Show it in the lobby", !opponent);
  const [hintsLabel, hints] = checkbox("Allow hints, shown to both");
  function disableWhatDoesNotApply() {
    options.allowRated(Boolean(games[Number(board.value)].isRated));
    hints.disabled = options.read().rated;
  }
  for (const control of [board, options.element]) control.addEventListener("change", disableWhatDoesNotApply);
  disableWhatDoesNotApply();
  options.element.append(label, hintsLabel);
  const error = h("p", { class: "error", role: "alert" });
  const submit = button(
    opponent ? "Send the challenge" : "Open the seat",
    async () => {
      const { ruleset } = games[Number(board.value)];
      submit.disabled = true;
      const settings = { ...ruleset, ...options.read(), listed: listed.checked, challenge: opponent?.player };
      const allowsHints = hints.checked && !hints.disabled;
      setText(error, await createAndOpenRoom(connection, { ...settings, hints: allowsHints, first: "random" }));
      submit.disabled = false;
    },
    "primary",
  );
  const title = opponent ? `Challenge ${displayName(opponent)}` : "Open a seat";
  openDialog(title, h("h2", {}, title), field("Board", board), options.element, error, submit);
}
