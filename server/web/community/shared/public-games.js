// Other people's games, as rows of a list.

import { urlOf } from "../../lib/navigation.js";
import { h } from "../../lib/dom.js";
import { ratingOf, rulesOf } from "../../model/text.js";
import { moreButton, nameTag, when } from "./layout.js";

/** @import { Clock, GamePage, GameSummary, Games } from "protocol" */
/** @import { Link } from "../../net/connection.js" */

/** @param {Pick<Clock, "initial_ms" | "per_move"> & Partial<Clock>} clock */
export function clockOf({ initial_ms, increment_ms = 0, per_move }) {
  return per_move
    ? `${initial_ms / 1000} s a move`
    : `${Number((initial_ms / 60_000).toFixed(2))}+${increment_ms / 1000}`;
}

/** @param {GameSummary} game */
export function termsOf(game) {
  const table = game.seats.length > 2 && `${game.seats.length} players`;
  return [rulesOf(game), table, game.clock && clockOf(game.clock), game.ratings && "rated"].filter(Boolean).join(" · ");
}

/** @param {GameSummary} game */
export function playersOf({ seats, ratings, winner }) {
  const players = seats.flatMap((occupant, seat) => {
    const rating = ratings?.[seat];
    const name = occupant && nameTag({ ...occupant, bot: occupant.bot && !occupant.level });
    return name
      ? h(
          "span",
          { class: "player" },
          name,
          rating && h("small", {}, ratingOf(rating)),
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
 * @param {Link} link
 */
export function gameLine(game, link) {
  const [room, isOver] = [game.game.split("-")[0], game.status === "finished"];
  const isYours = game.seats.some((occupant) => occupant?.player === link.welcome?.player);
  const [path, deed] = isOver
    ? [`w/${game.game}`, game.winner === null ? "Draw" : "Replay"]
    : isYours
      ? [`r/${room}`, "Return"]
      : game.status === "waiting"
        ? [`r/${room}`, "Join"]
        : [`w/${room}`, "Watch"];
  const about = h("small", {}, termsOf(game), isOver && ` · ${when.format(game.created_ms)}`);
  const what = h("span", { class: isOver ? "standing" : "standing is-due" }, deed);
  return h(
    "li",
    {},
    h("a", { class: "game-row", href: urlOf(path) }, h("span", { class: "who" }, playersOf(game), about), what),
  );
}

/**
 * @param {Link} link
 * @param {Games} request What `page` answers.
 * @param {GamePage} page
 */
export function gameList(link, request, page) {
  const list = h("ul", { class: "game-list card" }, ...page.games.map((game) => gameLine(game, link)));
  const more = moreButton("Older games", list, page.next, async (cursor) => {
    const older = await link.ask({ ...request, type: "games", cursor });
    return older.type === "games" ? [older.games.map((game) => gameLine(game, link)), older.next] : [[], cursor];
  });
  return page.games.length ? [list, more] : [h("p", { class: "quiet" }, "None yet.")];
}
