// The pages of an online room: `/r/ID` takes a free seat, and `/w/ID` only watches.

import { showNotFound } from "../components/not-found.js";
import { setTitle } from "../components/page.js";
import { navigate, replaceUrl } from "../lib/navigation.js";
import { setStored } from "../lib/storage.js";
import { restartRequest } from "../model/settings.js";
import { hasSlowClock, isSoloGame, isYourTurn, roomIdOf } from "../model/state.js";
import { createMessage } from "../net/create-room.js";
import { RoomClient } from "../net/room-client.js";
import { GameView } from "./game-view.js";
import { ReplacedGame } from "./replaced-game.js";

/** @import { RoomEvent, State } from "protocol" */
/** @import { PageContext } from "../components/page.js" */

/** How long the user sees their move in a slow game before the next game opens. */
const NEXT_GAME_DELAY_MS = 900;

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
    onChange(state, event) {
      replaced.discardOncePlayed(state);
      if (hasSlowClock(state) && state.you.length > 0) followSlowGame(context, state, event);
    },
    onRestart(room, state, level) {
      if (level) setStored("level", level);
      replaced.keep(room, state);
      const next = new RoomClient(connection);
      view.show(next);
      next.enter(createMessage(restartRequest(state, level)));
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

/**
 * Keeps the list of the user's games up to date with a slow game. After their move, it opens the next game that waits.
 * @param {PageContext} context
 * @param {State} state
 * @param {RoomEvent} [event]
 */
async function followSlowGame({ player, signal }, state, event) {
  await player.games.refresh();
  const hasMoved = (event?.type === "moved" || event?.type === "chose") && state.you.includes(event.seat);
  if (!hasMoved || state.status !== "playing" || isYourTurn(state) || isSoloGame(state)) return;
  await new Promise((resolve) => setTimeout(resolve, NEXT_GAME_DELAY_MS));
  const [next] = player.games.yourTurn;
  // The opponent may have answered already, and the user may be writing to them.
  const staysHere =
    player.games.yourTurn.some(({ game }) => roomIdOf(game) === state.room) || document.activeElement?.matches("input");
  if (!next || staysHere || signal.aborted) return;
  navigate(`r/${roomIdOf(next.game)}`);
  player.notices.post("next game", "Your move is made. This game waits for you too.", { isBrief: true });
}

/** Waits until the tab is visible, so that a page that is only prerendered or loaded for a preview takes no seat. */
async function untilVisible() {
  while (document.hidden)
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}
