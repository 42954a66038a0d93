// Notification cards that float over any page, for incoming challenges and for games that have started without the
// user.

import { button, h } from "../../lib/dom.js";
import { navigate } from "../../lib/navigation.js";
import { roomIdOf } from "../../model/state.js";
import { playerNames } from "../shared/public-games.js";
import { stylesLoaded } from "../shared/styles.js";
import { formatGameSettings } from "../shared/text.js";

/** @import { GameSummary } from "protocol" */
/** @import { Connection } from "../../net/connection.js" */

/**
 * The cards on screen: a challenge by its game's id, and a started game by its room's.
 * @type {Map<string, HTMLElement>}
 */
const cards = new Map();
const element = h("aside", { class: "notifications", "aria-label": "Challenges", "aria-live": "polite" });

/**
 * Shows a card for each challenge that is still open, and removes the cards of the others.
 * @param {Connection} connection
 * @param {GameSummary[]} games
 */
export async function showChallenges(connection, games) {
  await mount(connection);
  for (const game of games) {
    dismiss(game.game);
    if (game.status !== "waiting") continue;
    const room = roomIdOf(game.game);
    const buttons = h(
      "div",
      { class: "buttons" },
      dismissButton(game.game, "Accept", () => navigate(`r/${room}`), "primary"),
      dismissButton(game.game, "Decline", () => connection.request({ type: "refuse", room })),
    );
    const card = h(
      "div",
      { class: "card stack" },
      h("div", {}, playerNames(game), h("small", {}, `challenges you: ${formatGameSettings(game)}`)),
      buttons,
    );
    cards.set(game.game, card);
    element.append(card);
  }
}

/**
 * @param {Connection} connection
 * @param {string} room
 */
export async function showGameStarted(connection, room) {
  await mount(connection);
  dismiss(room);
  const buttons = h(
    "div",
    { class: "buttons" },
    dismissButton(room, "Go to it", () => navigate(`r/${room}`), "primary"),
    button("Later", () => dismiss(room)),
  );
  cards.set(room, element.appendChild(h("div", { class: "card stack" }, "Another game of yours has begun.", buttons)));
}

/** @param {Connection} connection */
async function mount(connection) {
  await stylesLoaded;
  if (element.isConnected) return;
  document.body.append(element);
  // A challenge may be withdrawn while the connection is down. Those still open are fetched after the reconnect.
  connection.subscribe(({ type }) => type === "disconnected" && [...cards.keys()].forEach(dismiss));
}

/**
 * A button that removes the card `id`, and then acts.
 * @param {string} id
 * @param {string} label
 * @param {() => unknown} action
 * @param {string} [className]
 */
function dismissButton(id, label, action, className) {
  const click = () => {
    dismiss(id);
    action();
  };
  return button(label, click, className);
}

/** @param {string} id */
function dismiss(id) {
  cards.get(id)?.remove();
  cards.delete(id);
}
