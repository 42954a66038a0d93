// `/local?size=N&k=K`: play at one screen.

import { rename } from "../lib/navigation.js";
import { field, h, range, setChoices, setText } from "../lib/dom.js";
import { Room } from "../net/room-client.js";
import { SIZES, atOneScreen, fromQuery, resized, toQuery, warningAbout } from "../model/settings.js";
import { GamePage } from "./game-view.js";

/** @import { Visit } from "../main.js" */
/** @import { Settings } from "../model/settings.js" */

/** @param {Visit} visit */
export function localPage(visit) {
  let settings = fromQuery(new URLSearchParams(location.search));
  /** @type {string | undefined} The game that this history entry had before a reload. */
  const earlier = history.state?.room;

  const size = h("select", { change: () => start(withSize(settings, Number(size.value))) });
  const k = h("select", { change: () => start({ ...settings, k: Number(k.value) }) });
  const warning = h("p", { class: "quiet" });
  const page = new GamePage(visit, {
    extras: h("div", { class: "pickers" }, field("Board size", size), field("In a row", k), warning),
    entered: ({ room }) => rename(`local?${toQuery(settings)}`, { room }),
    restart: () => start(settings),
    lost(refusal) {
      // Only a symbol from the address can be refused; anything else means that the room has gone.
      start({ ...settings, symbol: refusal.code.includes("symbol") ? "" : settings.symbol });
      setText(warning, refusal.message);
    },
  });

  /**
   * @param {Settings} chosen
   * @param {string} [id]
   */
  function start(chosen, id) {
    settings = chosen;
    rename(`local?${toQuery(settings)}`, { room: id });
    setChoices(
      size,
      SIZES.map((it) => [it, `${it}×${it}`]),
      settings.size,
    );
    setChoices(
      k,
      range(3, settings.size).map((it) => [it, String(it)]),
      settings.k,
    );
    setText(warning, warningAbout(settings));
    const room = new Room(visit.link).draft(...atOneScreen(settings));
    page.show(room);
    if (id) room.enter({ type: "watch", room: id });
  }

  start(settings, earlier);
  visit.show(page.element);
}

/**
 * A line that spanned the board goes on spanning it.
 * @param {Settings} settings
 * @param {number} size
 */
function withSize(settings, size) {
  return resized(settings.k === settings.size ? { ...settings, k: size } : settings, size);
}
