// The pages of an online room: `/r/ID` takes a free seat, and `/w/ID` only watches.

import { showNotFound } from "../components/not-found.js";
import { setTitle } from "../components/page.js";
import { replaceUrl } from "../lib/navigation.js";
import { restartRequest } from "../model/settings.js";
import { roomIdOf } from "../model/state.js";
import { createMessage } from "../net/create-room.js";
import { RoomClient } from "../net/room-client.js";
import { GameView } from "./game-view.js";
import { ReplacedGame } from "./replaced-game.js";

/** @import { PageContext } from "../components/page.js" */

/**
 * @param {PageContext} context
 * @param {string} id
 * @param {boolean} wantsSeat
 */
export async function roomPage(context, id, wantsSeat) {
  const { connection, player, signal } = context;
  player.screen.show({ room: roomIdOf(id).toLowerCase(), mustStay: true });
  const replaced = new ReplacedGame(context);
  const view = new GameView(context, {
    onEnter(state) {
      replaceUrl(`${wantsSeat ? "r" : "w"}/${state.room}`);
      context.show(view.element);
    },
    onChange: (state) => replaced.discardOncePlayed(state),
    onRestart(room, state) {
      replaced.keep(room, state);
      const next = new RoomClient(connection);
      view.show(next);
      next.enter(createMessage(restartRequest(state)));
    },
    onEnterFailed({ code, message }) {
      showNotFound(context, code === "no_such_room" ? undefined : message);
      player.screen.show({});
    },
  });
  const room = new RoomClient(connection);
  view.show(room);
  if (wantsSeat && document.hidden) {
    setTitle("Your game", true);
    await untilVisible();
  }
  if (!signal.aborted) room.enter({ type: wantsSeat ? "join" : "watch", room: id });
}

/** Waits until the tab is visible, so that a page that is only prerendered or loaded for a preview takes no seat. */
async function untilVisible() {
  while (document.hidden)
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}
