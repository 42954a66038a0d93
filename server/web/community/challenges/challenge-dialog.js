// The dialog that creates a room for a challenge to one player, or with an open seat for anyone.

import { button, checkbox, field, h, setOptions, setText } from "../../lib/dom.js";
import { PRESETS } from "../../model/settings.js";
import { displayName } from "../../model/text.js";
import { createAndOpenRoom } from "../../net/create-room.js";
import { openDialog } from "../shared/controls.js";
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
  const presets = PRESETS.filter(({ players }) => !opponent || players === 2);
  setOptions(
    board,
    presets.map(({ name, size }, index) => [index, `${name}, ${size}×${size}`]),
    1,
  );
  const options = matchOptions(!opponent || Boolean(opponent.bot) === Boolean(connection.welcome?.bot));
  const [label, listed] = checkbox(opponent ? "Anyone can find and watch it" : "Show it in the lobby", !opponent);
  const [hintsLabel, hints] = checkbox("Allow hints, shown to both");
  const disableHintsIfRated = () => (hints.disabled = options.read().rated);
  options.element.addEventListener("change", disableHintsIfRated);
  disableHintsIfRated();
  options.element.append(label, hintsLabel);
  const error = h("p", { class: "error", role: "alert" });
  const submit = button(
    opponent ? "Send the challenge" : "Open the seat",
    async () => {
      const { size, k, players } = presets[Number(board.value)];
      submit.disabled = true;
      const settings = { size, k, players, ...options.read(), listed: listed.checked, challenge: opponent?.player };
      const allowsHints = hints.checked && !hints.disabled;
      setText(error, await createAndOpenRoom(connection, { ...settings, hints: allowsHints, first: "random" }));
      submit.disabled = false;
    },
    "primary",
  );
  const title = opponent ? `Challenge ${displayName(opponent)}` : "Open a seat";
  openDialog(title, h("h2", {}, title), field("Board", board), options.element, error, submit);
}
