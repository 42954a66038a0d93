// `/r/ID` and `/w/ID`: a room that has an id.

import { rename } from "../lib/navigation.js";
import { Room, creation } from "../net/room-client.js";
import { likeRoom } from "../model/settings.js";
import { GamePage } from "./game-view.js";
import { missingPage } from "../components/not-found.js";

/** @import { Visit } from "../main.js" */

/**
 * @param {Visit} visit
 * @param {string} id
 * @param {boolean} wantsSeat
 */
export async function roomPage(visit, id, wantsSeat) {
  const page = new GamePage(visit, {
    entered(state) {
      rename(`${wantsSeat ? "r" : "w"}/${state.room}`);
      visit.show(page.element);
    },
    restart(state) {
      const next = new Room(visit.link);
      page.show(next);
      next.enter(creation(likeRoom(state)));
    },
    lost: ({ code, message }) => missingPage(visit, code === "no_such_room" ? undefined : message),
  });
  const room = new Room(visit.link);
  page.show(room);
  if (wantsSeat) await seen();
  if (!visit.signal.aborted) room.enter({ type: wantsSeat ? "join" : "watch", room: id });
}

/** A page that is loaded only to make a preview, or ahead of a click, must take no seat. */
async function seen() {
  while (document.hidden)
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}
