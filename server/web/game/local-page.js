// The page at `/local`, where people take turns at one screen. The URL's query holds the game's settings.

import { showNotFound } from "../components/not-found.js";
import { RulesetFields } from "../components/ruleset-fields.js";
import { h, setText } from "../lib/dom.js";
import { replaceUrl } from "../lib/navigation.js";
import { predictMoves } from "../model/predict.js";
import { hasPlainRules, parseStart, startLength, variantOf } from "../model/ruleset.js";
import { drawWarning, localGameDraft, settingsFromQuery, settingsToQuery, symbolProblem } from "../model/settings.js";
import { createMessage } from "../net/create-room.js";
import { RoomClient } from "../net/room-client.js";
import { GameView } from "./game-view.js";

/** @import { Move, State } from "protocol" */
/** @import { PageContext } from "../components/page.js" */
/** @import { Command } from "../model/predict.js" */
/** @import { Settings } from "../model/settings.js" */

const NOTICE = "discarded game";

/** @param {PageContext} context */
export function localPage(context) {
  const { connection, player, signal } = context;
  let settings = settingsFromQuery(new URLSearchParams(location.search));
  /** @type {RoomClient | undefined} */
  let room;

  /** Whether the room was named by the history entry, and may be gone. */
  let isResumed = false;

  // A variant's room exists before its first move. If none is made, it must not stay in the list of the user's games.
  signal.addEventListener("abort", () => {
    if (!room || !needsRoomFirst(settings) || room.queue.length > 0) return;
    if (room.state ? isUntouched(room.state) : !isResumed) room.discard().then(() => player.games.refresh());
  });
  const fields = new RulesetFields(connection, (changes) => restart(changeBoard(settings, changes)));
  fields.size.querySelector("label")?.replaceChildren("Board size");
  const { shape } = variantOf(settings);
  const warning = h("p", { class: "muted" });
  // A starting position is for one board.
  const pickers =
    shape === "fixed" || settings.start ? [] : [fields.size, shape === "rectangle" && fields.rows, fields.k];
  const view = new GameView(context, {
    extras: h("div", { class: "size-pickers" }, ...pickers, warning),
    onEnter: ({ room }) => replaceUrl(`local?${settingsToQuery(settings)}`, { room }),
    onChange(state) {
      if (isResumed && state.reason === "discarded" && isUntouched(state)) return restart(settings);
      context.show(view.element);
      if (!isUntouched(state)) player.notices.clear(NOTICE);
    },
    onRestart: () => restart(settings),
    onEnterFailed(refusal) {
      // The server may refuse a variant's settings, or a symbol from the URL. Any other error means that the room no
      // longer exists, or that no more can be created just now.
      room?.close();
      if (needsRoomFirst(settings) && !isResumed && !refusal.code.includes("symbol"))
        return showNotFound(context, refusal.message);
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
    isResumed = Boolean(id);
    fields.render(settings);
    setText(warning, drawWarning(settings));
    const [request, draft] = localGameDraft(settings);
    // If the first player is drawn by lot, only the server knows who it is, so the board must wait for the room.
    const waitsForRoom = settings.first === "random" || needsRoomFirst(settings);
    room = waitsForRoom ? new RoomClient(connection) : new RoomClient(connection).withDraft(request, draft);
    view.show(room);
    if (id) room.enter({ type: "watch", room: id });
    else if (waitsForRoom) room.enter(createMessage(request));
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
      const commands = predicted ? commandsOf({ ...predicted, moves }) : [];
      const actions = [{ label: "Bring it back", run: () => restore(before, moves[0], commands) }];
      // A new room can start with the first or the second seat, but not with a later one that was drawn by lot.
      if (commands.length > 0 && moves[0].seat <= 1)
        player.notices.set(NOTICE, [{ id: NOTICE, kind: "news", text: "Your last game was discarded.", actions }]);
    }
    start(chosen);
  }

  /**
   * @param {Settings} before
   * @param {Move} firstMove
   * @param {Command[]} commands
   */
  function restore(before, firstMove, commands) {
    player.notices.clear(NOTICE);
    room?.discard();
    const restored = start({ ...before, first: firstMove.seat === 0 ? "creator" : "opponent" });
    for (const command of commands) restored.send(command);
  }

  signal.addEventListener("abort", () => player.notices.clear(NOTICE));
  const startProblem = parseStart(settings.start, settings).problem;
  if (startProblem) return showNotFound(context, startProblem);
  const problem = symbolProblem(settings.symbol);
  // After a reload, the history entry names the room that it showed.
  start(problem ? { ...settings, symbol: "" } : settings, history.state?.room);
  if (problem) setText(warning, problem);
}

/**
 * Whether the board cannot be drawn until the room exists, because only the server knows what may be played on it.
 * @param {Settings} settings
 */
function needsRoomFirst(settings) {
  return !hasPlainRules(settings) || settings.start !== "";
}

/** @param {State} state */
function isUntouched(state) {
  return commandsOf(state).length === 0 && !state.undone;
}

/**
 * The moves and the choices that lead from the starting position to this state.
 * @param {State} state
 * @returns {Command[]}
 */
function commandsOf(state) {
  const start = startLength(state);
  return state.moves.flatMap(({ row, col }, index) => {
    const chosen = state.chosen?.filter(({ moves }) => moves === index + 1 && moves >= start) ?? [];
    /** @type {Command[]} */
    const choices = chosen.map(({ choice }) => ({ type: "choose", choice }));
    return index < start ? choices : [{ type: "move", row, col }, ...choices];
  });
}

/**
 * Applies a picker's change. A new size keeps `k` where it can, but if a winning line spanned a board with no variant,
 * it spans the new one too.
 * @param {Settings} settings
 * @param {Partial<Settings>} changes
 */
function changeBoard(settings, changes) {
  const changed = { ...settings, ...changes };
  const { size, k, variant } = settings;
  if (changed.size === size) return changed;
  return { ...changed, k: k === size && !variant ? changed.size : Math.min(k, changed.size) };
}
