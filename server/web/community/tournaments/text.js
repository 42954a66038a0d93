// Labels and formats for tournaments.

import { formatClock, formatRating, formatRules } from "../../model/text.js";

/** @import { Entrant, System, TournamentSettings, TournamentStatus } from "protocol" */

/** @type {Record<TournamentStatus, string>} */
export const STATUS_LABELS = { open: "Open", running: "Running", finished: "Finished", cancelled: "Cancelled" };

/** @type {Record<System, string>} */
export const SYSTEM_LABELS = { round_robin: "Round robin", swiss: "Swiss", ladder: "Ladder" };

/** @param {TournamentSettings} settings */
export function formatTournamentSettings(settings) {
  const clock = formatClock({ initial_ms: settings.move_ms, per_move: true });
  return [
    SYSTEM_LABELS[settings.system],
    formatRules(settings),
    clock,
    settings.round_ms && `a round every ${formatInterval(settings.round_ms)}`,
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

/**
 * Formats a length of time in its largest whole unit, such as "10 min".
 * @param {number} ms
 */
export function formatInterval(ms) {
  const [unit, size] = Object.entries({ h: 3_600_000, min: 60_000 }).find(([, size]) => ms % size === 0) ?? ["s", 1000];
  return `${ms / size} ${unit}`;
}

/**
 * What decides an entrant's rank: the rating on a ladder, and otherwise the points.
 * @param {Entrant} entrant
 */
export function formatScore({ ladder, points }) {
  return ladder ? formatRating(ladder) : formatPoints(points);
}
