// The page at `/lobby`: quick match, open seats, live games, tournaments and the bots that are online. The server
// pushes an update whenever these change.

import { button, h, setText } from "../../lib/dom.js";
import { displayName } from "../../model/text.js";
import { openChallengeDialog } from "../challenges/challenge-dialog.js";
import { rowButton } from "../shared/controls.js";
import { section, showWithTabs } from "../shared/layout.js";
import { patch } from "../shared/patch.js";
import { playerSearchForm, profileLink } from "../shared/players.js";
import { publicGameRow } from "../shared/public-games.js";
import { tournamentRow } from "../tournaments/tournament-row.js";
import { featuredGame } from "./featured-game.js";
import { quickMatch } from "./quick-match.js";

/** @import { GamePage, Lobby } from "protocol" */
/** @import { PageContext } from "../../components/page.js" */

/** @param {PageContext} context */
export async function lobbyPage(context) {
  const { connection, signal } = context;
  const open = pagedGameList(context, "open", "No seat is open. Open one, or pick a board above.");
  const live = pagedGameList(context, "live", "No public game is being played.");
  const featured = featuredGame(context);
  const rest = h("div", { class: "stack spacious" });
  const seeking = h("p", { class: "muted" });

  /** @param {Lobby} lobby */
  function render(lobby) {
    open.render(lobby.open);
    live.render(lobby.live);
    featured.render(lobby.featured);
    setText(
      seeking,
      `Pick a board to meet somebody of your strength.${lobby.seeking ? ` Waiting now: ${lobby.seeking}.` : ""}`,
    );
    const bots = lobby.bots.map((bot) =>
      h(
        "li",
        { class: "game-row" },
        h("span", { class: "title-block" }, profileLink(bot)),
        rowButton("Challenge", `Challenge ${displayName(bot)}`, () => openChallengeDialog(connection, bot)),
      ),
    );
    const list = (/** @type {string} */ title, /** @type {Node[]} */ rows) =>
      rows.length > 0 && section(title, h("ul", { class: "game-list card" }, ...rows));
    patch(rest, list("Tournaments", lobby.tournaments.map(tournamentRow)), list("Bots online", bots));
  }

  async function follow() {
    const reply = await connection.request({ type: "lobby", follow: true });
    if (reply.type === "lobby" && !signal.aborted) render(reply);
  }
  connection.subscribe((event) => {
    if (event.type === "connected") follow();
    if (event.type === "lobby") render(event);
  }, signal);
  signal.addEventListener("abort", () => connection.request({ type: "lobby", follow: false }));
  await follow();

  const main = h(
    "div",
    { class: "stack spacious" },
    section("Open seats", open.element),
    section("Live games", live.element),
  );
  const side = h("div", { class: "stack spacious" }, featured.element, rest, playerSearchForm());
  const quick = h("div", { class: "stack" }, h("div", {}, h("h1", {}, "Quick match"), seeking), ...quickMatch(context));
  showWithTabs(
    context,
    "Lobby",
    h("div", { class: "two-columns" }, h("div", { class: "stack spacious" }, quick, main), side),
  );
}

/**
 * A list of games with Newer and Older buttons. Only its first page is live. Older pages stay as they were fetched.
 * @param {PageContext} context
 * @param {"open" | "live"} filter
 * @param {string} emptyText
 */
function pagedGameList({ connection }, filter, emptyText) {
  const element = h("div", { class: "stack" });
  /** @type {GamePage} */
  let newest = { games: [], next: null };
  /** @type {GamePage[]} */
  const olderPages = [];

  async function loadOlder() {
    const page = await connection.request({ type: "games", filter, cursor: (olderPages.at(-1) ?? newest).next });
    if (page.type === "games") olderPages.push(page);
    render(newest);
  }

  function showNewer() {
    olderPages.pop();
    render(newest);
  }

  /** @param {GamePage} first */
  function render(first) {
    const { games, next } = olderPages.at(-1) ?? first;
    newest = first;
    const newer = olderPages.length > 0 && button("Newer", showNewer);
    patch(
      element,
      games.length
        ? h("ul", { class: "game-list card" }, ...games.map((game) => publicGameRow(game, connection)))
        : h("p", { class: "muted" }, emptyText),
      (newer || next) && h("div", { class: "buttons" }, newer, next && button("Older", loadOlder)),
    );
  }
  return { element, render };
}
