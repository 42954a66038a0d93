// Formats the dates, clocks and game settings that the community's lists show.

import { formatRules } from "../../model/text.js";

/** @import { Clock, GameSummary } from "protocol" */

export const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** @param {Pick<Clock, "initial_ms" | "per_move"> & Partial<Clock>} clock */
export function formatClock({ initial_ms, increment_ms = 0, per_move }) {
  return per_move
    ? `${initial_ms / 1000} s a move`
    : `${Number((initial_ms / 60_000).toFixed(2))}+${increment_ms / 1000}`;
}

/** @param {GameSummary} game */
export function formatGameSettings(game) {
  const playerCount = game.seats.length > 2 && `${game.seats.length} players`;
  return [formatRules(game), playerCount, game.clock && formatClock(game.clock), game.ratings && "rated"]
    .filter(Boolean)
    .join(" · ");
}
