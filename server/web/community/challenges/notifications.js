// The challenges that wait for the user, and games that have begun without them, shown over whatever screen they are on.

import { button, h } from "../../lib/dom.js";
import { navigate } from "../../lib/navigation.js";
import { playerNames } from "../shared/public-games.js";
import { stylesLoaded } from "../shared/styles.js";
import { formatGameSettings } from "../shared/text.js";

/** @import { GameSummary } from "protocol" */
/** @import { Connection } from "../../net/connection.js" */

/** @type {Map<string, HTMLElement>} By game. */
const cards = new Map();
const element = h("aside", { class: "notifications", "aria-label": "Challenges", "aria-live": "polite" });

/**
 * Adds those that are open, and takes away those that no longer are.
 * @param {Connection} connection
 * @param {GameSummary[]} games
 */
export async function showChallenges(connection, games) {
  await mount(connection);
  for (const game of games) {
    dismiss(game.game);
    if (game.status !== "waiting") continue;
    const room = game.game.split("-")[0];
    const buttons = h(
      "div",
      { class: "buttons" },
      button("Accept", () => (dismiss(game.game), navigate(`r/${room}`)), "primary"),
      button("Decline", () => (dismiss(game.game), connection.request({ type: "refuse", room }))),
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
    button("Go to it", () => (dismiss(room), navigate(`r/${room}`)), "primary"),
    button("Later", () => dismiss(room)),
  );
  cards.set(room, element.appendChild(h("div", { class: "card stack" }, "Another game of yours has begun.", buttons)));
}

/** @param {Connection} connection */
async function mount(connection) {
  await stylesLoaded;
  if (element.isConnected) return;
  document.body.append(element);
  // What is still open after a break is told again.
  connection.subscribe(({ type }) => type === "disconnected" && [...cards.keys()].forEach(dismiss));
}

/** @param {string} game */
function dismiss(game) {
  cards.get(game)?.remove();
  cards.delete(game);
}
