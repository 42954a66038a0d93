// The page at `/local?size=N&k=K`, where people take turns at one screen.

import { field, h, numberOptions, setOptions, setText } from "../lib/dom.js";
import { replaceUrl } from "../lib/navigation.js";
import {
  SIZE_OPTIONS,
  drawWarning,
  localGameDraft,
  settingsFromQuery,
  settingsToQuery,
  withSize,
} from "../model/settings.js";
import { RoomClient } from "../net/room-client.js";
import { GameView } from "./game-view.js";

/** @import { PageContext } from "../components/page.js" */
/** @import { Settings } from "../model/settings.js" */

/** @param {PageContext} context */
export function localPage(context) {
  let settings = settingsFromQuery(new URLSearchParams(location.search));
  /** @type {string | undefined} The room that this history entry showed before a reload. */
  const previousRoom = history.state?.room;

  const size = h("select", { change: () => start(changeSize(settings, Number(size.value))) });
  const k = h("select", { change: () => start({ ...settings, k: Number(k.value) }) });
  const warning = h("p", { class: "muted" });
  const view = new GameView(context, {
    extras: h("div", { class: "size-pickers" }, field("Board size", size), field("In a row", k), warning),
    onEnter: ({ room }) => replaceUrl(`local?${settingsToQuery(settings)}`, { room }),
    onRestart: () => start(settings),
    onEnterFailed(refusal) {
      // The only setting that the server can refuse is a symbol from the URL. Any other error means that the room no
      // longer exists.
      start({ ...settings, symbol: refusal.code.includes("symbol") ? "" : settings.symbol });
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
    const room = new RoomClient(context.connection).withDraft(...localGameDraft(settings));
    view.show(room);
    if (id) room.enter({ type: "watch", room: id });
  }

  start(settings, previousRoom);
  context.show(view.element);
}

/**
 * Changes the board's size. If a winning line spanned the old board, it spans the new one too.
 * @param {Settings} settings
 * @param {number} size
 */
function changeSize(settings, size) {
  return withSize(settings.k === settings.size ? { ...settings, k: size } : settings, size);
}
