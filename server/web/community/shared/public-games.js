// Lists of public games, for the lobby and for profiles.

import { h } from "../../lib/dom.js";
import { urlOf } from "../../lib/navigation.js";
import { roomIdOf } from "../../model/state.js";
import { formatRating } from "../../model/text.js";
import { loadMoreButton } from "./controls.js";
import { playerName } from "./players.js";
import { dateFormat, formatGameSettings } from "./text.js";

/** @import { GamePage, GameSummary, Games } from "protocol" */
/** @import { Connection } from "../../net/connection.js" */

/**
 * The players of a game, as in "Ada vs Bo", with their ratings and a label for the winner.
 * @param {GameSummary} game
 */
export function playerNames({ seats, ratings, winner }) {
  const players = seats.flatMap((occupant, seat) => {
    const rating = ratings?.[seat];
    const name = occupant && playerName({ ...occupant, bot: occupant.bot && !occupant.level });
    return name
      ? h(
          "span",
          { class: "player" },
          name,
          rating && h("small", {}, formatRating(rating)),
          seat === winner && h("small", { class: "label won" }, "won"),
        )
      : [];
  });
  return h(
    "span",
    { class: "players" },
    ...players.flatMap((player, index) => (index ? [h("small", {}, "vs"), player] : player)),
  );
}

/**
 * @param {GameSummary} game
 * @param {Connection} connection
 */
export function publicGameRow(game, connection) {
  const isOver = game.status === "finished";
  const [path, label] = destinationOf(game, connection.welcome?.player);
  const about = h("small", {}, formatGameSettings(game), isOver && ` · ${dateFormat.format(game.created_ms)}`);
  const action = h("span", { class: isOver ? "row-status" : "row-status is-highlighted" }, label);
  return h(
    "li",
    {},
    h(
      "a",
      { class: "game-row", href: urlOf(path) },
      h("span", { class: "title-block" }, playerNames(game), about),
      action,
    ),
  );
}

/**
 * Where a game's row leads, and what its label says.
 * @param {GameSummary} game
 * @param {string | undefined} ownPlayerId
 * @returns {[path: string, label: string]}
 */
function destinationOf({ game, status, seats, winner }, ownPlayerId) {
  if (status === "finished") return [`w/${game}`, winner === null ? "Draw" : "Replay"];
  const room = roomIdOf(game);
  if (seats.some((occupant) => occupant?.player === ownPlayerId)) return [`r/${room}`, "Return"];
  return status === "waiting" ? [`r/${room}`, "Join"] : [`w/${room}`, "Watch"];
}

/**
 * @param {Connection} connection
 * @param {Games} request The request that returned `page`. It is repeated with a cursor to get older games.
 * @param {GamePage} page
 */
export function publicGameList(connection, request, page) {
  const list = h("ul", { class: "game-list card" }, ...page.games.map((game) => publicGameRow(game, connection)));
  const more = loadMoreButton("Older games", list, page.next, async (cursor) => {
    const older = await connection.request({ ...request, type: "games", cursor });
    return older.type === "games"
      ? [older.games.map((game) => publicGameRow(game, connection)), older.next]
      : [[], cursor];
  });
  return page.games.length ? [list, more] : [h("p", { class: "muted" }, "None yet.")];
}
