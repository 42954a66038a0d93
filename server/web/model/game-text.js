// The sentences that say how a game stands, and what has just happened in it.

import {
  CHOICE_TEXTS,
  COLOUR_NAMES,
  colourOfStone,
  colourOfSeat,
  describeChoice,
  hasStones,
  openingPrompt,
} from "./opening.js";
import { describeLine, hasPlainRules, rowsOf, startLength, variantOf } from "./ruleset.js";
import { SmallBoards, describeBoards } from "./small-boards.js";
import { isCancelled, isLocalGame, isSoloGame, isStillIn, isYourTurn, lineLost } from "./state.js";
import { LOSS_REASONS, displayName, formatCell, formatRules, formatTime, seatName, seatSymbol } from "./text.js";

/** @import { EndReason, Hint, Move, OfferKind, OpenOffer, RoomEvent, State } from "protocol" */
/** @import { Seating } from "./state.js" */

/** @type {Record<OfferKind, [byOther: string, byUser: string]>} Each text follows the name of who made the offer. */
const OFFER_TEXTS = {
  draw: ["offers a draw", "offered a draw"],
  undo: ["asks to take a move back", "asked to take your move back"],
  redo: ["asks to redo a move", "asked to redo a move"],
  pause: ["asks to pause", "asked to pause"],
  rematch: ["offers a rematch", "offered a rematch"],
};

/** @type {Partial<Record<EndReason, string>>} */
const DRAW_REASONS = { full: "The board is full.", blocked: "Nobody can complete a line.", agreed: "By agreement." };

/** The server makes a claim wait a day for a player who missed the end of a pause. Its usual wait is far below this. */
const LONG_CLAIM_WAIT_MS = 60 * 60_000;

/**
 * The small heading of a game, such as "6×6, 4 in a row · rated".
 * @param {State} state
 */
export function gameCaption(state) {
  const parts = [
    formatRules(state),
    state.rated && (endedUnrated(state) ? "not rated" : "rated"),
    state.hints && "hints allowed",
    state.game > 1 && `game ${state.game}`,
    !state.you.length && "watching",
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * The status line, such as "Turn: X". Programs read these texts, so they must not change.
 * @param {State} state
 */
export function statusText(state) {
  if (state.status === "waiting") return "Waiting for players";
  if (state.status === "paused") return "Paused";
  if (state.turn !== null) return state.black === null ? "Opening" : `Turn: ${sideName(state, state.turn)}`;
  if (state.winner !== null) return state.black === null ? "Game over" : `Winner: ${sideName(state, state.winner)}`;
  return isCancelled(state) ? "Game cancelled" : "Draw!";
}

/**
 * A seat's colour in a game with stones, and otherwise its symbol.
 * @param {State} state
 * @param {number} seat
 */
function sideName(state, seat) {
  const colour = colourOfSeat(state, seat);
  return colour ? COLOUR_NAMES[colour] : seatSymbol(state, seat);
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
  if (isCancelled(state)) return cancellationReason(state);
  const isYou = (/** @type {number} */ seat) => you.length === 1 && you[0] === seat;
  if (turn !== null) {
    const mover = isYou(turn) ? "Your move" : `${seatName(state, turn)} to move`;
    return state.status === "paused" ? `${mover} once the game resumes.` : (openingPrompt(state)?.task ?? `${mover}.`);
  }
  if (reason === "full" && state.moves.length < state.size * rowsOf(state) && !hasPlainRules(state))
    return "No move is left.";
  if (winner === null) return (reason && DRAW_REASONS[reason]) ?? "";
  const loser = seats.findIndex((_, seat) => seat !== winner && !state.retired?.includes(seat));
  const loss = lineLost(state) ? "completed a line" : reason && LOSS_REASONS[reason];
  const cause = loss ? `${seatName(state, loser)} ${loss}${state.detail ? ` [${state.detail}]` : ""}. ` : "";
  return cause + (isYou(winner) ? "You win!" : `${seatName(state, winner)} wins.`);
}

/** @param {State} state */
function cancellationReason({ reason, closed, tournament, seats }) {
  if (reason === "declined") return "The challenge was declined.";
  if (closed) return "The operator has closed this room.";
  if (seats.includes(null)) return "The invitation was withdrawn.";
  if (reason === "no_show") return "Neither player showed up.";
  if (reason === "abandoned") return "Only computers were left, so the game was stopped.";
  if (reason !== "cancelled") return "";
  return tournament ? "The tournament was cancelled." : "A player did not come, so nobody wins or loses.";
}

/**
 * Whether a game in a rated room has ended in a way that changes no rating.
 * @param {State} state
 */
function endedUnrated(state) {
  const actions = [...state.moves, ...(state.chosen ?? [])];
  const hasEveryoneMoved = state.seats.every((_, seat) => actions.some((it) => it.seat === seat));
  return state.status === "finished" && (!hasEveryoneMoved || isCancelled(state) || state.reason === "no_show");
}

/**
 * What the user should know about the present state besides its status, or an empty string.
 * @param {State} state
 * @param {object} timing
 * @param {boolean} timing.isUncertain Whether the connection has been lost since the clocks were read.
 * @param {number} [timing.clockWaitMs] For how much longer the server holds the mover's clock.
 * @param {number} [timing.claimWaitMs] How long until the user may claim the game.
 */
export function situationNote(state, { isUncertain, clockWaitMs, claimWaitMs = 0 }) {
  const { status, turn, clock, moves, seats } = state;
  if (state.rated && endedUnrated(state)) {
    return `No rating changes, because ${isCancelled(state) ? "the game has no result" : "not everyone has moved"}.`;
  }
  if (status !== "playing" || turn === null) return "";
  const mover = seatName(state, turn);
  if (clock && isUncertain) return "With no connection the clocks are held here, and their times are uncertain.";
  if (claimWaitMs > LONG_CLAIM_WAIT_MS) return `${mover} was not here when the game resumed, and has a day to return.`;
  if (clockWaitMs !== undefined)
    return `The clock waits up to ${formatTime(clockWaitMs)} for ${mover} to see the game.`;
  const guidance = turnGuidance(state);
  if (guidance) return guidance;
  const isUntimedOpening =
    !clock && moves.length - startLength(state) < seats.length && isStillIn(state) && !isSoloGame(state);
  return isUntimedOpening ? "Pause before you leave, or after a short wait the game can be claimed against you." : "";
}

/**
 * What a variant or an opening rule asks of the player to move, and otherwise an empty string.
 * @param {State} state
 */
export function turnGuidance(state) {
  const boards = SmallBoards.of(state)?.playable;
  if (boards?.length && state.moves.length > 0) return `The next move is on ${describeBoards(boards)}.`;
  // An invited player may not have read the rules, and would otherwise try for a line.
  const isFirstTurn = isYourTurn(state) && state.moves.length - startLength(state) < state.seats.length;
  const warning = isFirstTurn && variantOf(state).lineLoses ? `Whoever makes ${describeLine(state)} loses.` : "";
  return openingPrompt(state)?.reason ?? warning;
}

/**
 * @param {State} state
 * @param {Move} move
 * @param {number} index The move's place in the game.
 */
export function describeMove(state, move, index) {
  const mark = hasStones(state) ? colourOfStone(state, index, move.seat) : seatSymbol(state, move.seat);
  const boards = SmallBoards.of(state);
  const [board, region] = [...(boards?.decided ?? [])].find(([, it]) => it.moves === index + 1) ?? [0];
  const effect = region ? ` That ${region.winner === null ? "fills" : "wins"} ${describeBoards([board])}.` : "";
  return `${seatName(state, move.seat)} played ${mark} at ${formatCell(state, move)}.${effect}`;
}

/**
 * What a hint recommends: a choice if one is due, and otherwise a cell.
 * @param {State} state
 * @param {Pick<Hint, "row" | "col" | "choice">} hint
 */
export function describeHint(state, hint) {
  return hint.choice ? `“${CHOICE_TEXTS[hint.choice].label}”` : formatCell(state, hint);
}

/**
 * @param {Seating} state
 * @param {OpenOffer} offer
 */
export function describeOffer(state, { seat, what, awaiting }) {
  const [byOther, byUser] = OFFER_TEXTS[what];
  const offer = state.you.includes(seat) ? `You ${byUser}.` : `${seatName(state, seat)} ${byOther}.`;
  if (awaiting.some((it) => state.you.includes(it))) return offer;
  return `${offer} Waiting for ${awaiting.length === 1 ? seatName(state, awaiting[0]) : `${awaiting.length} players`}.`;
}

/**
 * A sentence for a change that neither the board nor the status line shows, and otherwise an empty string.
 * @param {State} before
 * @param {State} state
 * @param {RoomEvent} [event] The event between the two states. There is none after a reconnect.
 */
export function describeChange(before, state, event) {
  if (event?.type === "declined") {
    const who = state.you.includes(event.seat) ? "You" : seatName(state, event.seat);
    return event.withdrawn ? `${who} withdrew the ${event.what} offer.` : `${who} declined the ${event.what}.`;
  }
  // After `more`, the prompt for the next stone says what is going on.
  if (event?.type === "chose" && event.choice !== "more") return describeChoice(state, event);
  if (event?.type === "retired") return `${seatName(state, event.seat)} ${LOSS_REASONS[event.reason] ?? "is out"}.`;
  if (event?.type === "undone" && !isLocalGame(state)) return "The move was taken back.";
  const closed = before.offers?.find(({ what }) => !state.offers?.some((it) => it.what === what));
  const wasGranted = closed?.what === "pause" ? state.status === "paused" : closed?.what === "rematch" && !state.reason;
  if (!closed || wasGranted || state.status === "finished") return "";
  return event ? `The ${closed.what} offer has lapsed.` : `The ${closed.what} offer is no longer open.`;
}
