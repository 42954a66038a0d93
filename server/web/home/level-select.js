// The choice of the computer's level, which is remembered.

import { h, setOptions } from "../lib/dom.js";
import { getStored, setStored } from "../lib/storage.js";
import { findLevel, levelsOf } from "../model/levels.js";

/** @import { Connection } from "../net/connection.js" */

/**
 * A newcomer starts at the second of the main levels, which they can beat.
 * @param {Connection} connection
 * @param {AbortSignal} [signal] Given if the connection may not be open yet.
 */
export function levelSelect(connection, signal) {
  const select = h("select", { "aria-label": "Level", change: () => setStored("level", select.value) });
  function render() {
    const { welcome } = connection;
    const levels = levelsOf(welcome);
    select.hidden = levels.length === 0;
    const chosen = findLevel(welcome, getStored("level")) ?? findLevel(welcome, welcome?.levels?.[1]) ?? levels[0];
    setOptions(
      select,
      levels.map(({ level, label }) => [level, label]),
      chosen?.level ?? "",
    );
  }
  if (signal) connection.subscribe(({ type }) => type === "connected" && render(), signal);
  render();
  return select;
}
