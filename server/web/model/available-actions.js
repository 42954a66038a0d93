// Which actions the server would allow the user at the moment, so that the page offers no button that can only fail.

import { startLength } from "./ruleset.js";
import { isCancelled, isLocalGame, isSoloGame, isStillIn, isYourTurn } from "./state.js";

/** @import { OfferKind, State } from "protocol" */
/** @import { Command } from "./predict.js" */

/**
 * The actions that this kind of game has at all. They do not change while it is played, so their buttons stay in place.
 * @param {State} state
 */
export function actionsOfGame(state) {
  const isFriendly = !state.rated && !state.tournament;
  return {
    hint: isFriendly && (isSoloGame(state) || state.hints !== false),
    undo: isFriendly,
    redo: isLocalGame(state),
    draw: !isSoloGame(state),
    pause: !state.tournament,
    resign: !isLocalGame(state),
  };
}

/**
 * Which of the actions are possible now.
 * @param {State} state
 * @param {Command[]} queue The commands that have no reply yet.
 */
export function possibleActions(state, queue) {
  const { status, you, offers = [], barred = [] } = state;
  const isIn = isStillIn(state);
  const isPlaying = isIn && status === "playing";
  const mayOffer = (/** @type {OfferKind} */ what) =>
    !state.closed &&
    !offers.some((it) => it.what === what) &&
    !barred.some((it) => it.what === what && you.includes(it.seat));
  const isMoveQueued = queue.some(({ type }) => type === "move");
  const isUndoQueued = queue.some((it) => it.type === "offer" && it.what === "undo");
  return {
    hint: isYourTurn(state) && state.room !== "" && !isMoveQueued,
    undo: isPlaying && (hasMoveToUndo(state) || isMoveQueued) && mayOffer("undo"),
    redo: isPlaying && (Boolean(state.undone) || isUndoQueued),
    draw: isPlaying && mayOffer("draw"),
    pause: isIn && (status === "paused" || (isYourTurn(state) && mayOffer("pause"))),
    resign: isPlaying || (isIn && status === "paused"),
    rematch: status === "finished" && !isCancelled(state) && mayOffer("rematch"),
    claim: isPlaying && !isYourTurn(state),
  };
}

/**
 * Whether the user has a move after the starting position, which no other person has answered with a move or a choice.
 * @param {State} state
 */
function hasMoveToUndo(state) {
  const { you, moves, chosen = [] } = state;
  const played = moves.slice(startLength(state));
  const isOwn = (/** @type {{ seat: number }} */ { seat }) => you.includes(seat);
  if (isSoloGame(state)) return played.some(isOwn);
  return played.slice(-1).some(isOwn) && chosen.filter((it) => it.moves === moves.length).every(isOwn);
}
