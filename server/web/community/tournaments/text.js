// Labels and formats for tournaments.

import { formatClock, formatRules } from "../../model/text.js";

/** @import { System, TournamentSettings, TournamentStatus } from "protocol" */

/** @type {Record<TournamentStatus, string>} */
export const STATUS_LABELS = { open: "Open", running: "Running", finished: "Finished", cancelled: "Cancelled" };

/** @type {Record<System, string>} */
export const SYSTEM_LABELS = { round_robin: "Round robin", swiss: "Swiss" };

/** @param {TournamentSettings} settings */
export function formatTournamentSettings(settings) {
  const clock = formatClock({ initial_ms: settings.move_ms, per_move: true });
  return [
    SYSTEM_LABELS[settings.system],
    formatRules(settings),
    clock,
    settings.opening && "random openings",
    settings.rated && "rated",
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * Formats points with a fraction sign, such as "1½". Tie-break scores can have quarters.
 * @param {number} points
 */
export function formatPoints(points) {
  const fraction = ["", "¼", "½", "¾"][(points * 4) % 4];
  return `${Math.floor(points) || (fraction ? "" : 0)}${fraction}`;
}
