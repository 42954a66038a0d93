// The lobby's featured game: a small board that watches a live room.

import { Board } from "../../components/board.js";
import { h, setChildren } from "../../lib/dom.js";
import { urlOf } from "../../lib/navigation.js";
import { roomIdOf } from "../../model/state.js";
import { formatGameSettings } from "../../model/text.js";
import { RoomClient } from "../../net/room-client.js";
import { playerNames } from "../shared/public-games.js";

/** @import { GameSummary } from "protocol" */
/** @import { PageContext } from "../../components/page.js" */

/**
 * Returns the section's element, and the function that switches it to another game or to none.
 * @param {PageContext} context
 */
export function featuredGame({ connection, player, signal }) {
  const element = h("section", { class: "stack" });
  /** @type {RoomClient | undefined} */
  let room;
  let shown = "";
  signal.addEventListener("abort", () => room?.close());

  /** @param {GameSummary | null} featured */
  function render(featured) {
    // Watching one's own game would count as being at its board, and would start a clock that waits for the user.
    const game = featured?.seats.some((it) => it?.player === player.handle?.player) ? null : featured;
    if (shown === (game?.game ?? "")) return;
    room?.close();
    room = undefined;
    shown = game?.game ?? "";
    if (!game) return setChildren(element);
    const id = roomIdOf(shown);
    const board = new Board({ onPlay() {}, onSelect() {} });
    const watched = new RoomClient(connection);
    watched.onChange = () => watched.state && board.render({ state: watched.state, pending: [] });
    room = watched;
    room.enter({ type: "watch", room: id });
    board.frame.inert = true;
    const card = h(
      "a",
      { class: "featured card stack", href: urlOf(`w/${id}`) },
      board.frame,
      playerNames(game),
      h("small", {}, formatGameSettings(game)),
    );
    setChildren(element, h("h2", {}, "Featured game"), card);
  }
  return { element, render };
}
