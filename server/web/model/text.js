// The text that describes games, players and events to the user.

import { isCancelled, isLocalGame } from "./state.js";

/** @import { EndReason, Handle, Move, OfferKind, Rating, RoomEvent, State, Verdict } from "protocol" */
/** @import { Seating } from "./state.js" */

/** @type {Record<OfferKind, string>} Each text follows the name of the player who made the offer. */
export const OFFER_TEXTS = {
  draw: "offers a draw",
  undo: "asks to take a move back",
  redo: "asks to redo a move",
  pause: "asks to pause",
  rematch: "offers a rematch",
};

/** @type {Record<OfferKind, string>} */
export const OWN_OFFER_TEXTS = {
  draw: "You offered a draw",
  undo: "You asked to take your move back",
  redo: "You asked to redo a move",
  pause: "You asked to pause",
  rematch: "You offered a rematch",
};

/** @type {Partial<Record<EndReason, string>>} Each text follows the name of the player who lost. */
export const LOSS_REASONS = {
  resigned: "resigned",
  timeout: "ran out of time",
  abandoned: "did not come back",
  no_show: "did not show up",
  illegal: "kept making illegal moves",
  removed: "is out of the tournament",
};

/** @type {Partial<Record<EndReason, string>>} */
const DRAW_REASONS = { full: "The board is full.", blocked: "Nobody can complete a line.", agreed: "By agreement." };

/**
 * A player's name with its tag, such as "Ada#k7m2". A name in a right-to-left script is wrapped in Unicode isolates, so
 * that it does not reorder the sentence around it.
 * @param {Pick<Handle, "name" | "tag">} player
 */
export function displayName({ name, tag }) {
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
  const { name = "Nobody", player, tag } = seats[seat] ?? {};
  return displayName({ name, tag: seats.some((it) => it?.name === name && it.player !== player) ? tag : null });
}

/**
 * @param {Seating} state
 * @param {number} seat
 */
export function seatSymbol({ seats }, seat) {
  return seats[seat]?.symbol ?? "";
}

/** @param {{ size: number, k: number, exact?: boolean }} rules */
export function formatRules({ size, k, exact }) {
  return `${size}×${size}, ${exact ? "exactly " : ""}${k} in a row`;
}

/**
 * The small heading of a game, such as "6×6, 4 in a row · rated".
 * @param {State} state
 */
export function gameCaption(state) {
  const parts = [
    formatRules(state),
    state.rated && "rated",
    state.game > 1 && `game ${state.game}`,
    !state.you.length && "watching",
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {{ row: number, col: number }} cell */
export function formatCell({ row, col }) {
  return `row ${row + 1}, column ${col + 1}`;
}

/**
 * @param {Seating} state
 * @param {Move} move
 */
export function describeMove(state, move) {
  return `${seatName(state, move.seat)} played ${seatSymbol(state, move.seat)} at ${formatCell(move)}.`;
}

/**
 * The status line, such as "Turn: X". Programs read these texts, so they must not change.
 * @param {State} state
 */
export function statusText(state) {
  if (state.status === "waiting") return "Waiting for players";
  if (state.status === "paused") return "Paused";
  if (state.turn !== null) return `Turn: ${seatSymbol(state, state.turn)}`;
  if (state.winner !== null) return `Winner: ${seatSymbol(state, state.winner)}`;
  return isCancelled(state) ? "Game cancelled" : "Draw!";
}

/**
 * The sentence below the status line, which says whose move it is or why the game ended.
 * @param {State} state
 */
export function statusDetail(state) {
  const { turn, winner, reason, you, seats } = state;
  if (state.status === "waiting") {
    return state.challenged
      ? `${displayName(state.challenged)} has been challenged.`
      : "The game starts when every seat is taken.";
  }
  if (reason === "declined") return "The challenge was declined.";
  if (isCancelled(state)) return seats.includes(null) ? "The invitation was withdrawn." : "";
  const isYou = (/** @type {number} */ seat) => you.length === 1 && you[0] === seat;
  if (turn !== null) {
    const mover = isYou(turn) ? "Your move" : `${seatName(state, turn)} to move`;
    return state.status === "paused" ? `${mover} once the game resumes.` : `${mover}.`;
  }
  if (winner === null) return (reason && DRAW_REASONS[reason]) ?? "";
  const loser = seats.findIndex((_, seat) => seat !== winner && !state.retired?.includes(seat));
  const cause = reason && LOSS_REASONS[reason] ? `${seatName(state, loser)} ${LOSS_REASONS[reason]}. ` : "";
  return cause + (isYou(winner) ? "You win!" : `${seatName(state, winner)} wins.`);
}

/**
 * A sentence for an event that neither the board nor the status line shows, and otherwise an empty string.
 * @param {State} state
 * @param {RoomEvent} event
 */
export function describeEvent(state, event) {
  if (event.type === "declined") return `${seatName(state, event.seat)} declined the ${event.what}.`;
  if (event.type === "retired") return `${seatName(state, event.seat)} ${LOSS_REASONS[event.reason] ?? "is out"}.`;
  if (event.type === "undone" && !isLocalGame(state)) return "The move was taken back.";
  return "";
}

/**
 * A chat message as plain text. The Unicode isolates keep right-to-left text from reordering the line.
 * @param {{ name: string, text: string }} line
 */
export function formatChatLine({ name, text }) {
  return `\u2068${name}\u2069: \u2068${text}\u2069`;
}

/**
 * Formats a duration as m:ss or h:mm:ss. It rounds down, so that a clock never shows more time than there is.
 * @param {number} ms
 */
export function formatTime(ms) {
  const seconds = Math.floor(ms / 1000);
  const twoDigits = (/** @type {number} */ number) => String(Math.floor(number) % 60).padStart(2, "0");
  if (seconds >= 3600) return `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`;
  return `${Math.floor(seconds / 60)}:${twoDigits(seconds)}`;
}

/**
 * The engine's verdict for the player to move. The text always says whether it is proved or estimated.
 * @param {Verdict} verdict
 */
export function describeVerdict(verdict) {
  if (verdict.kind === "estimate") return `chances of ${verdict.percent}% (estimated)`;
  if (verdict.kind === "draw") return "a draw (proved)";
  const soon = verdict.kind === "win" ? "at once" : "on the next move";
  return `a ${verdict.kind} ${verdict.plies > 2 ? `within ${Math.ceil(verdict.plies / 2)} moves` : soon} (proved)`;
}
