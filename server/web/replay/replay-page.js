// The page at `/w/ROOM-N#MOVE`, which replays game N of a room on this server.

import { linkButton } from "../components/link-button.js";
import { showNotFound } from "../components/not-found.js";
import { isSoloGame } from "../model/state.js";
import { formatChatLine } from "../model/text.js";
import { RoomClient } from "../net/room-client.js";
import { Viewer } from "./viewer.js";

export { loadStyles } from "../study/styles.js";

/** @import { State } from "protocol" */
/** @import { PageContext } from "../components/page.js" */

/**
 * @param {PageContext} context
 * @param {string} game
 */
export async function replayPage(context, game) {
  const record = await context.connection.request({ type: "replay", game });
  if (context.signal.aborted) return;
  if (record.type !== "record") return showNotFound(context);
  const id = `${record.room}-${record.game}`;
  if (record.you.length && record.status === "finished" && !isSoloGame(record)) followRoom(context, record);
  const toRoom = linkButton("Go to the room", `${record.you.length ? "r" : "w"}/${record.room}`);
  new Viewer(context, record, { path: `w/${id}`, game: id, extras: [toRoom] });
}

/**
 * Keeps a player who is reviewing their game in its room, so that they still get its chat. The server then leaves it to
 * this page to report a new game there.
 * @param {PageContext} context
 * @param {State} record
 */
function followRoom({ connection, player, signal }, record) {
  const room = new RoomClient(connection, { isInBackground: true });
  const actions = [{ label: "Reply", path: `r/${record.room}` }];
  room.onChange = ({ event }) => {
    if (event?.type === "started" || event?.type === "resumed") player.alerts.announceStart(record.room);
    else if (event) player.games.refresh();
  };
  connection.subscribe((line) => {
    if (line.type !== "chat" || line.room !== record.room || line.player === player.handle?.player) return;
    player.notices.post("chat", formatChatLine(line), { kind: "chat", actions, isBrief: true });
  }, signal);
  signal.addEventListener("abort", () => room.close());
  room.enter({ type: "join", room: record.room });
}
