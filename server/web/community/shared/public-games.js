// Lists of public games, for the lobby and for profiles.

import { pagedList } from "../../components/paged-list.js";
import { h } from "../../lib/dom.js";
import { urlOf } from "../../lib/navigation.js";
import { isCancelled, roomIdOf } from "../../model/state.js";
import { dateFormat, formatGameSettings, formatRating } from "../../model/text.js";
import { playerName } from "./players.js";

/** @import { GameSummary } from "protocol" */
/** @import { PageContext } from "../../components/page.js" */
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
function destinationOf({ game, status, seats, winner, reason }, ownPlayerId) {
  if (status === "finished")
    return [`w/${game}`, isCancelled({ winner, reason }) ? "No result" : winner === null ? "Draw" : "Replay"];
  const room = roomIdOf(game);
  if (seats.some((occupant) => occupant?.player === ownPlayerId)) return [`r/${room}`, "Return"];
  return status === "waiting" ? [`r/${room}`, "Join"] : [`w/${room}`, "Watch"];
}

/**
 * The list of one player's public games, and its button for older ones.
 * @param {PageContext} context
 * @param {string} player
 */
export async function publicGameList(context, player) {
  const { connection } = context;
  const list = h("ul", { class: "game-list card" });
  const { more } = await pagedList(context, {
    name: "public games",
    list,
    moreLabel: "Older games",
    async fetchPage(cursor) {
      const page = await connection.request({ type: "games", player, cursor });
      if (page.type !== "games") return undefined;
      return { rows: page.games.map((game) => publicGameRow(game, connection)), next: page.next };
    },
  });
  return list.hasChildNodes() ? [list, more] : [h("p", { class: "muted" }, "None yet.")];
}
