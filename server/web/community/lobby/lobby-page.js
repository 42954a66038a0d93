// The page at `/lobby`: quick match, open seats, live games, tournaments, the computer and the bots that are online.
// The server pushes an update whenever these change.

import { button, h } from "../../lib/dom.js";
import { saveInHistory } from "../../lib/navigation.js";
import { patch } from "../../lib/patch.js";
import { displayName } from "../../model/text.js";
import { openChallengeDialog } from "../challenges/challenge-dialog.js";
import { rowButton } from "../shared/controls.js";
import { follow } from "../shared/follow.js";
import { section, showWithTabs } from "../shared/layout.js";
import { playerSearchForm, profileLink } from "../shared/players.js";
import { publicGameRow } from "../shared/public-games.js";
import { tournamentRow } from "../tournaments/tournament-row.js";
import { computerLevels } from "./computer-levels.js";
import { featuredGame } from "./featured-game.js";
import { quickMatch } from "./quick-match.js";
import { waitingPlayers } from "./waiting-players.js";

/** @import { GamePage, Lobby, SeekGroup } from "protocol" */
/** @import { PageContext } from "../../components/page.js" */

/** @param {PageContext} context */
export async function lobbyPage(context) {
  const { connection, player, signal } = context;
  const open = pagedGameList(context, "open", "No seat is open. Open one, or pick a game above.");
  const live = pagedGameList(context, "live", "No public game is being played.");
  const featured = featuredGame(context);
  const rest = h("div", { class: "stack spacious" });
  const waiting = h("div", { class: "stack spacious" });
  /** @type {SeekGroup[]} */
  let seeks = [];
  const renderWaiting = () => patch(waiting, waitingPlayers(seeks, player.search));

  /** @param {Lobby} lobby */
  function render(lobby) {
    open.render(lobby.open);
    live.render(lobby.live);
    featured.render(lobby.featured);
    seeks = lobby.seeks ?? [];
    renderWaiting();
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

  await Promise.all([follow(context, { type: "lobby", patches: true }, render), open.restore(), live.restore()]);
  if (signal.aborted) return;

  const main = h(
    "div",
    { class: "stack spacious" },
    waiting,
    section("Open seats", open.element),
    computerLevels(connection),
    section("Live games", live.element),
  );
  const side = h("div", { class: "stack spacious" }, featured.element, rest, playerSearchForm());
  const about = h("p", { class: "muted" }, "Pick a game to meet somebody of your strength.");
  const quick = h("div", { class: "stack" }, h("div", {}, h("h1", {}, "Quick match"), about), ...quickMatch(context));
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
function pagedGameList({ connection, signal }, filter, emptyText) {
  const element = h("div", { class: "stack" });
  /** @type {GamePage} */
  let newest = { games: [], next: null };
  /** @type {GamePage[]} */
  const olderPages = [];

  /** @type {string[]} The cursor of each older page. The history entry keeps them, so that Back finds the same page. */
  const cursors = [];
  const historyKey = `cursors of ${filter} games`;

  /** @param {string} cursor */
  async function showOlder(cursor) {
    const page = await connection.request({ type: "games", filter, cursor });
    if (page.type !== "games" || cursors.includes(cursor) || signal.aborted) return;
    olderPages.push(page);
    cursors.push(cursor);
    saveInHistory({ [historyKey]: cursors });
    render(newest);
  }

  function showNewer() {
    olderPages.pop();
    cursors.pop();
    saveInHistory({ [historyKey]: cursors });
    render(newest);
  }

  async function restore() {
    for (const cursor of history.state?.[historyKey] ?? []) await showOlder(cursor);
  }

  /** @param {GamePage} first */
  function render(first) {
    const { games, next } = olderPages.at(-1) ?? first;
    newest = first;
    const newer = button("Newer", showNewer);
    const older = button("Older", () => showOlder((olderPages.at(-1) ?? newest).next ?? ""));
    newer.disabled = olderPages.length === 0;
    older.disabled = next === null;
    patch(
      element,
      games.length
        ? h("ul", { class: "game-list card" }, ...games.map((game) => publicGameRow(game, connection)))
        : h("p", { class: "muted" }, emptyText),
      (olderPages.length > 0 || next) && h("div", { class: "buttons" }, newer, older),
    );
  }
  return { element, render, restore };
}
