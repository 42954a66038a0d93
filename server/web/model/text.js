// Formats names, settings, times and ratings for the user. The sentences about a game's course are in `game-text.js`.

import { describeLine, gameOf, openingRuleOf, rowsOf, startLength, variantOf } from "./ruleset.js";

/** @import { Clock, EndReason, GameSummary, Occupant, Rating, ServerMessage, Verdict } from "protocol" */
/** @import { Ruleset } from "./ruleset.js" */
/** @import { Seating } from "./state.js" */

export const HOUR_MS = 60 * 60_000;
export const DAY_MS = 24 * HOUR_MS;

export const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
export const timeFormat = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

/** @type {Partial<Record<EndReason, string>>} Each text follows the name of the player who lost. */
export const LOSS_REASONS = {
  resigned: "resigned",
  timeout: "ran out of time",
  abandoned: "did not come back",
  no_show: "did not show up",
  illegal: "made an illegal move",
  crashed: "crashed",
  removed: "is out of the tournament",
};

/**
 * A player's name with its tag, such as "Ada#k7m2". A name in a right-to-left script is wrapped in Unicode isolates, so
 * that it does not reorder the sentence around it. A level of the computer goes by its title.
 * @param {Pick<Occupant, "name" | "tag" | "title">} player
 */
export function displayName({ name, tag, title }) {
  if (title) return title;
  const isolated = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/.test(name) ? `\u2068${name}\u2069` : name;
  return tag ? `${isolated}#${tag}` : isolated;
}

/**
 * For example "1662? (+162)", where the question mark means that the rating is provisional.
 * @param {Rating} rating
 */
export function formatRating({ rating, provisional, change }) {
  const gain = typeof change === "number" ? ` (${change < 0 ? "−" : "+"}${Math.abs(change)})` : "";
  return `${rating}${provisional ? "?" : ""}${gain}`;
}

/**
 * The name of the player in a seat. It has its tag only if another player in the room has the same name.
 * @param {Seating} state
 * @param {number} seat
 */
export function seatName({ seats }, seat) {
  const { name = "Nobody", player, tag, title } = seats[seat] ?? {};
  return displayName({ name, title, tag: seats.some((it) => it?.name === name && it.player !== player) ? tag : null });
}

/**
 * @param {Seating} state
 * @param {number} seat
 */
export function seatSymbol({ seats }, seat) {
  return seats[seat]?.symbol ?? "";
}

/**
 * For example "6×6, 4 in a row", "Gravity, 7×6, 4 in a row" or "Gomoku, Swap2".
 * @param {Ruleset} ruleset
 */
export function formatRules(ruleset) {
  const { size, variant, opening_rule } = ruleset;
  const { title, shape, lineLoses } = variantOf(ruleset);
  const board = `${size}×${rowsOf(ruleset)}, ${describeLine(ruleset)}${lineLoses ? " loses" : ""}`;
  const parts = [
    variant && title,
    shape !== "fixed" && ((opening_rule && !variant && gameOf(ruleset)?.name) || board),
    openingRuleOf(ruleset)?.title ?? opening_rule,
    startLength(ruleset) > 0 && "from a set position",
  ];
  return parts.filter(Boolean).join(", ");
}

/** @param {Pick<Clock, "initial_ms" | "per_move"> & Partial<Clock>} clock */
export function formatClock({ initial_ms, increment_ms = 0, per_move }) {
  if (!per_move) return `${Number((initial_ms / 60_000).toFixed(2))}+${increment_ms / 1000}`;
  return `${initial_ms % HOUR_MS === 0 ? formatLongTime(initial_ms) : `${initial_ms / 1000} s`} a move`;
}

/**
 * For example "12×12, 4 in a row · 3 players · 3+2 · rated".
 * @param {Ruleset & { players: number, clock?: Clock | null, rated: boolean }} terms
 */
export function formatTerms(terms) {
  const { players, clock, rated } = terms;
  const parts = [
    formatRules(terms),
    players > 2 && `${players} players`,
    clock && formatClock(clock),
    rated && "rated",
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {GameSummary} game */
export function formatGameSettings(game) {
  return formatTerms({ ...game, players: game.seats.length, rated: Boolean(game.ratings) });
}

/**
 * A cell's name, such as "h8": a letter for the column, and a number for the row, from 1 at the bottom.
 * @param {{ size: number, rows?: number | null }} board
 * @param {{ row: number, col: number }} cell
 */
export function formatCell(board, { row, col }) {
  return `${String.fromCharCode("a".charCodeAt(0) + col)}${rowsOf(board) - row}`;
}

/**
 * The names of the other players of a game, as one text. It is empty if there are none.
 * @param {Seating} game
 */
export function opponentNames({ seats, you }) {
  const names = seats.flatMap((occupant, seat) =>
    occupant && !you.includes(seat) ? [displayName(occupant) + (occupant.bot && !occupant.level ? " (bot)" : "")] : [],
  );
  return [...new Set(names)].join(", ");
}

/**
 * A chat message as plain text. The Unicode isolates keep right-to-left text from reordering the line.
 * @param {{ name: string, text: string }} line
 */
export function formatChatLine({ name, text }) {
  return `\u2068${name}\u2069: \u2068${text}\u2069`;
}

/**
 * Formats a duration as m:ss, h:mm:ss or, from a day on, as "2d 23h". It rounds down, so that a clock never shows more time than there is.
 * @param {number} ms
 */
export function formatTime(ms) {
  if (ms >= DAY_MS) return `${Math.floor(ms / DAY_MS)}d ${Math.floor(ms / HOUR_MS) % 24}h`;
  const seconds = Math.floor(ms / 1000);
  const twoDigits = (/** @type {number} */ number) => String(Math.floor(number) % 60).padStart(2, "0");
  if (seconds >= 3600) return `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`;
  return `${Math.floor(seconds / 60)}:${twoDigits(seconds)}`;
}

/**
 * A duration in words, in the largest unit that says it exactly or of which it has two, such as "30 hours".
 * @param {number} ms
 */
export function formatLongTime(ms) {
  const units = /** @type {const} */ ([
    ["day", DAY_MS],
    ["hour", HOUR_MS],
  ]);
  const [unit, length] = units.find(([, it]) => ms >= 2 * it || ms === it) ?? ["minute", 60_000];
  // A few seconds into three days, it is still three days.
  const count = Math.floor(ms / length + 0.05);
  return `${count} ${unit}${count === 1 ? "" : "s"}`;
}

/**
 * The engine's verdict for the player to move. The text always says whether it is proved or estimated.
 * @param {Verdict} verdict
 */
export function describeVerdict(verdict) {
  if (verdict.kind === "estimate") return `chances of ${verdict.percent}% (estimated)`;
  if (verdict.kind === "draw") return "a draw (proved)";
  const soon = verdict.plies === 1 ? "at once" : "on the next move";
  return `a ${verdict.kind} ${verdict.plies > 2 ? `within ${Math.ceil(verdict.plies / 2)} moves` : soon} (proved)`;
}

/**
 * Why a request was refused, or the empty string if it was not.
 * @param {ServerMessage} reply
 */
export function refusalText(reply) {
  return reply.type === "error" ? reply.message : "";
}
