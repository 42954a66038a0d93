// The reducer that keeps the client's copy of a room's state up to date from the server's events.

import { isCancelled } from "./state.js";

/** @import { RoomEvent, State } from "protocol" */

/** The events that leave the board, the turn and the status alone, and so do not say what may be played. */
const EVENTS_THAT_KEEP_POSITION = ["joined", "left", "offered", "accepted", "declined"];

/**
 * Returns the state after `event`. Returns undefined if the event is out of sequence or of an unknown type, and then
 * the caller must fetch the whole state.
 * @param {State} state
 * @param {RoomEvent} event
 * @param {string | undefined} ownPlayerId
 * @returns {State | undefined}
 */
export function applyEvent(state, event, ownPlayerId) {
  const changes = event.seq === state.seq + 1 && changedFields(state, event);
  if (!changes) return undefined;
  // Every event carries these in full, so one that it leaves out no longer applies.
  const { seq, clocks, clocks_at_ms, clock_waits_ms, barred } = event;
  const { legal, forbidden, choices, chosen, black, regions } = EVENTS_THAT_KEEP_POSITION.includes(event.type)
    ? state
    : event;
  const playable = { legal, forbidden, choices, chosen, black, regions };
  const next = { ...state, ...changes, ...playable, seq, clocks, clocks_at_ms, clock_waits_ms, barred };
  return {
    ...next,
    you: next.seats.flatMap((occupant, seat) => (occupant && occupant.player === ownPlayerId ? [seat] : [])),
  };
}

/**
 * @param {State} state
 * @param {RoomEvent} event
 * @returns {Partial<State> | undefined}
 */
function changedFields(state, event) {
  const { seats, moves, offers = [], undone = 0 } = state;
  switch (event.type) {
    case "joined":
    case "left":
      return { seats: seats.map((it, seat) => (seat !== event.seat ? it : event.type === "joined" ? event : null)) };
    case "offered":
      return { offers: [...offers, event] };
    case "accepted":
      return { offers: offers.map((it) => (it.what === event.what ? { ...it, awaiting: event.awaiting } : it)) };
    case "declined":
      return { offers: offers.filter((offer) => offer.what !== event.what) };
    case "started": {
      const fresh = { moves: [], line: [], retired: [], offers: [], undone: 0, winner: null, reason: null };
      return { ...fresh, detail: null, status: "playing", game: event.game, turn: event.turn };
    }
    case "moved":
      return { offers: [], moves: [...moves, event], turn: event.turn, undone: event.redo ? undone - 1 : 0 };
    case "chose":
      return { offers: [], turn: event.turn, undone: 0 };
    case "undone": {
      const remaining = moves.slice(0, event.moves);
      return { offers: [], moves: remaining, turn: event.turn, undone: undone + moves.length - event.moves };
    }
    case "paused":
      return { offers: [], status: "paused" };
    case "resumed":
      return { offers: [], status: "playing" };
    case "retired":
      return { offers: [], retired: [...(state.retired ?? []), event.seat], turn: event.turn, undone: 0 };
    case "ended": {
      const { winner, reason, line, detail } = event;
      const score = state.score.map((wins, seat) => wins + Number(seat === winner));
      const draws = (state.draws ?? 0) + Number(winner === null && !isCancelled(event));
      return { offers: [], status: "finished", turn: null, winner, reason, line, detail, score, draws };
    }
    case "closed":
      return { offers: [], closed: true };
    default:
      return undefined;
  }
}
