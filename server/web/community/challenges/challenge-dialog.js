// The clock and the stakes of a game against a stranger, and the dialog that opens a room on them.

import { navigate } from "../../lib/navigation.js";
import { button, field, h, setOptions, setText } from "../../lib/dom.js";
import { createMessage } from "../../net/room-client.js";
import { CLOCKS } from "../../home/game-setup.js";
import { PRESETS } from "../../model/settings.js";
import { getStored, setStored } from "../../lib/storage.js";
import { displayName } from "../../model/text.js";
import { checkbox, openDialog } from "../shared/layout.js";

/** @import { Handle } from "protocol" */
/** @import { Connection } from "../../net/connection.js" */

/** @param {boolean} canBeRated */
export function matchOptions(canBeRated) {
  const clock = h("select", { change: () => setStored("clock", clock.value) });
  setOptions(
    clock,
    CLOCKS.map((it) => [it, `${it.replace("+", " min + ")} s`]),
    CLOCKS.find((it) => it === getStored("clock")) ?? "3+2",
  );
  const [label, rated] = checkbox("Rated", canBeRated && getStored("rated") === "true");
  rated.addEventListener("change", () => setStored("rated", String(rated.checked)));
  const read = () => {
    const [minutes, seconds] = clock.value.split("+").map(Number);
    return { clock: { initial_ms: minutes * 60_000, increment_ms: seconds * 1000 }, rated: rated.checked };
  };
  return { element: h("div", { class: "options" }, field("Clock", clock), canBeRated && label), read };
}

/**
 * Opens a room for `opponent`, or with none for anyone.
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
  options.element.append(label);
  const error = h("p", { class: "error", role: "alert" });
  const submit = button(
    opponent ? "Send the challenge" : "Open the seat",
    async () => {
      const { size, k, players } = presets[Number(board.value)];
      submit.disabled = true;
      const settings = { size, k, players, ...options.read(), listed: listed.checked, challenge: opponent?.player };
      const reply = await connection.request(createMessage({ ...settings, first: "random" }));
      submit.disabled = false;
      if (reply.type === "error") setText(error, reply.message);
      if (reply.type === "state") navigate(`r/${reply.room}`);
    },
    "primary",
  );
  const title = opponent ? `Challenge ${displayName(opponent)}` : "Open a seat";
  openDialog(title, h("h2", {}, title), field("Board", board), options.element, error, submit);
}
