// The page at `/local?size=N&k=K`, where people take turns at one screen.

import { field, h, numberOptions, setOptions, setText } from "../lib/dom.js";
import { replaceUrl } from "../lib/navigation.js";
import { predictMoves } from "../model/predict.js";
import {
  SIZE_OPTIONS,
  drawWarning,
  localGameDraft,
  settingsFromQuery,
  settingsToQuery,
  symbolProblem,
  withSize,
} from "../model/settings.js";
import { createMessage } from "../net/create-room.js";
import { RoomClient } from "../net/room-client.js";
import { GameView } from "./game-view.js";

/** @import { Move } from "protocol" */
/** @import { PageContext } from "../components/page.js" */
/** @import { Settings } from "../model/settings.js" */

const NOTICE = "discarded game";

/** @param {PageContext} context */
export function localPage(context) {
  const { connection, player, signal } = context;
  let settings = settingsFromQuery(new URLSearchParams(location.search));
  /** @type {RoomClient | undefined} */
  let room;

  const size = h("select", { change: () => restart(changeSize(settings, Number(size.value))) });
  const k = h("select", { change: () => restart({ ...settings, k: Number(k.value) }) });
  const warning = h("p", { class: "muted" });
  const view = new GameView(context, {
    extras: h("div", { class: "size-pickers" }, field("Board size", size), field("In a row", k), warning),
    onEnter: ({ room }) => replaceUrl(`local?${settingsToQuery(settings)}`, { room }),
    onChange({ moves }) {
      context.show(view.element);
      if (moves.length > 0) player.notices.clear(NOTICE);
    },
    onRestart: () => restart(settings),
    onEnterFailed(refusal) {
      // The only setting that the server can refuse is a symbol from the URL. Any other error means that the room no
      // longer exists, or that no more can be created just now.
      room?.close();
      const first = settings.first === "random" ? "creator" : settings.first;
      start({ ...settings, first, symbol: refusal.code.includes("symbol") ? "" : settings.symbol });
      setText(warning, refusal.message);
    },
  });

  /**
   * Starts a game with these settings, or resumes the one in the room `id`.
   * @param {Settings} chosen
   * @param {string} [id]
   */
  function start(chosen, id) {
    settings = chosen;
    replaceUrl(`local?${settingsToQuery(settings)}`, { room: id });
    setOptions(size, SIZE_OPTIONS, settings.size);
    setOptions(k, numberOptions(3, settings.size), settings.k);
    setText(warning, drawWarning(settings));
    const [request, draft] = localGameDraft(settings);
    // If the first player is drawn by lot, only the server knows who it is, so the board must wait for the room.
    const isDrawn = settings.first === "random";
    room = isDrawn ? new RoomClient(connection) : new RoomClient(connection).withDraft(request, draft);
    view.show(room);
    if (id) room.enter({ type: "watch", room: id });
    else if (isDrawn) room.enter(createMessage(request));
    return room;
  }

  /**
   * Replaces the game with a new one. An unfinished game is discarded, and a notice offers to play its moves again.
   * @param {Settings} chosen
   */
  function restart(chosen) {
    const { pending = [], predicted } = room?.state ? predictMoves(room.state, room.queue) : {};
    const [moves, before] = [[...(predicted?.moves ?? []), ...pending], settings];
    if (predicted?.status === "finished") {
      room?.closeWhenSent();
    } else {
      room?.discard();
      const actions = [{ label: "Bring it back", run: () => restore(before, moves) }];
      // A new room can start with the first or the second seat, but not with a later one that was drawn by lot.
      if (moves[0]?.seat <= 1)
        player.notices.set(NOTICE, [{ id: NOTICE, kind: "news", text: "Your last game was discarded.", actions }]);
    }
    start(chosen);
  }

  /**
   * @param {Settings} before
   * @param {Move[]} moves
   */
  function restore(before, moves) {
    player.notices.clear(NOTICE);
    room?.discard();
    const restored = start({ ...before, first: moves[0].seat === 0 ? "creator" : "opponent" });
    for (const { row, col } of moves) restored.send({ type: "move", row, col });
  }

  signal.addEventListener("abort", () => player.notices.clear(NOTICE));
  const problem = symbolProblem(settings.symbol);
  // After a reload, the history entry names the room that it showed.
  start(problem ? { ...settings, symbol: "" } : settings, history.state?.room);
  if (problem) setText(warning, problem);
}

/**
 * Changes the board's size. If a winning line spanned the old board, it spans the new one too.
 * @param {Settings} settings
 * @param {number} size
 */
function changeSize(settings, size) {
  return { ...withSize(settings, size), k: settings.k === settings.size ? size : Math.min(settings.k, size) };
}
