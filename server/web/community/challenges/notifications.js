// The challenges that wait for the user, and games that have begun without them, shown over whatever screen they are on.

import { go } from "../../lib/navigation.js";
import { button, h } from "../../lib/dom.js";
import { playersOf, termsOf } from "../shared/public-games.js";
import { styled } from "../shared/layout.js";

/** @import { GameSummary } from "protocol" */
/** @import { Link } from "../../net/connection.js" */

/** @type {Map<string, HTMLElement>} By game. */
const cards = new Map();
const element = h("aside", { class: "challenges", "aria-label": "Challenges", "aria-live": "polite" });

/**
 * Adds those that are open, and takes away those that no longer are.
 * @param {Link} link
 * @param {GameSummary[]} games
 */
export async function showChallenges(link, games) {
  await mount(link);
  for (const game of games) {
    dismiss(game.game);
    if (game.status !== "waiting") continue;
    const room = game.game.split("-")[0];
    const answers = h(
      "div",
      { class: "buttons" },
      button("Accept", () => (dismiss(game.game), go(`r/${room}`)), "primary"),
      button("Decline", () => (dismiss(game.game), link.ask({ type: "refuse", room }))),
    );
    const card = h(
      "div",
      { class: "card stack" },
      h("div", {}, playersOf(game), h("small", {}, `challenges you: ${termsOf(game)}`)),
      answers,
    );
    cards.set(game.game, card);
    element.append(card);
  }
}

/**
 * @param {Link} link
 * @param {string} room
 */
export async function showBegun(link, room) {
  await mount(link);
  dismiss(room);
  const answers = h(
    "div",
    { class: "buttons" },
    button("Go to it", () => (dismiss(room), go(`r/${room}`)), "primary"),
    button("Later", () => dismiss(room)),
  );
  cards.set(room, element.appendChild(h("div", { class: "card stack" }, "Another game of yours has begun.", answers)));
}

/** @param {Link} link */
async function mount(link) {
  await styled;
  if (element.isConnected) return;
  document.body.append(element);
  // What is still open after a break is told again.
  link.listen(({ type }) => type === "down" && [...cards.keys()].forEach(dismiss));
}

/** @param {string} game */
function dismiss(game) {
  cards.get(game)?.remove();
  cards.delete(game);
}
