// The clock and the stakes of a game against a stranger, and the dialog that opens a room on them.

import { go } from "../../lib/navigation.js";
import { button, field, h, setChoices, setText } from "../../lib/dom.js";
import { creation } from "../../net/room-client.js";
import { CLOCKS } from "../../home/game-setup.js";
import { PRESETS } from "../../model/settings.js";
import { recall, remember } from "../../lib/storage.js";
import { handleOf } from "../../model/text.js";
import { checkbox, openDialog } from "../shared/layout.js";

/** @import { Handle } from "protocol" */
/** @import { Link } from "../../net/connection.js" */

/** @param {boolean} canBeRated */
export function termsChooser(canBeRated) {
  const clock = h("select", { change: () => remember("clock", clock.value) });
  setChoices(
    clock,
    CLOCKS.map((it) => [it, `${it.replace("+", " min + ")} s`]),
    CLOCKS.find((it) => it === recall("clock")) ?? "3+2",
  );
  const [label, rated] = checkbox("Rated", canBeRated && recall("rated") === "true");
  rated.addEventListener("change", () => remember("rated", String(rated.checked)));
  const read = () => {
    const [minutes, seconds] = clock.value.split("+").map(Number);
    return { clock: { initial_ms: minutes * 60_000, increment_ms: seconds * 1000 }, rated: rated.checked };
  };
  return { element: h("div", { class: "more" }, field("Clock", clock), canBeRated && label), read };
}

/**
 * Opens a room for `opponent`, or with none for anyone.
 * @param {Link} link
 * @param {Handle} [opponent]
 */
export function propose(link, opponent) {
  const board = h("select");
  const presets = PRESETS.filter(({ players }) => !opponent || players === 2);
  setChoices(
    board,
    presets.map(({ name, size }, index) => [index, `${name}, ${size}×${size}`]),
    1,
  );
  const terms = termsChooser(!opponent || Boolean(opponent.bot) === Boolean(link.welcome?.bot));
  const [label, listed] = checkbox(opponent ? "Anyone can find and watch it" : "Show it in the lobby", !opponent);
  terms.element.append(label);
  const complaint = h("p", { class: "complaint", role: "alert" });
  const submit = button(
    opponent ? "Send the challenge" : "Open the seat",
    async () => {
      const { size, k, players } = presets[Number(board.value)];
      submit.disabled = true;
      const settings = { size, k, players, ...terms.read(), listed: listed.checked, challenge: opponent?.player };
      const answer = await link.ask(creation({ ...settings, first: "random" }));
      submit.disabled = false;
      if (answer.type === "error") setText(complaint, answer.message);
      if (answer.type === "state") go(`r/${answer.room}`);
    },
    "primary",
  );
  const title = opponent ? `Challenge ${handleOf(opponent)}` : "Open a seat";
  openDialog(title, h("h2", {}, title), field("Board", board), terms.element, complaint, submit);
}
