// The pages of an online room: `/r/ID` takes a free seat, and `/w/ID` only watches.

import { showNotFound } from "../components/not-found.js";
import { replaceUrl } from "../lib/navigation.js";
import { restartRequest } from "../model/settings.js";
import { RoomClient, createMessage } from "../net/room-client.js";
import { GameView } from "./game-view.js";

/** @import { PageContext } from "../components/page.js" */

/**
 * @param {PageContext} context
 * @param {string} id
 * @param {boolean} wantsSeat
 */
export async function roomPage(context, id, wantsSeat) {
  const view = new GameView(context, {
    onEnter(state) {
      replaceUrl(`${wantsSeat ? "r" : "w"}/${state.room}`);
      context.show(view.element);
    },
    onRestart(state) {
      const next = new RoomClient(context.connection);
      view.show(next);
      next.enter(createMessage(restartRequest(state)));
    },
    onEnterFailed: ({ code, message }) => showNotFound(context, code === "no_such_room" ? undefined : message),
  });
  const room = new RoomClient(context.connection);
  view.show(room);
  if (wantsSeat) await untilVisible();
  if (!context.signal.aborted) room.enter({ type: wantsSeat ? "join" : "watch", room: id });
}

/** Waits until the tab is visible, so that a page that is only prerendered or loaded for a preview takes no seat. */
async function untilVisible() {
  while (document.hidden)
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}
