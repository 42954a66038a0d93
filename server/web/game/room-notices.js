// The notices of the game on screen: its open offers, and the claim against a player who has gone.

import { describeOffer } from "../model/game-text.js";
import { formatTime } from "../model/text.js";

/** @import { State } from "protocol" */
/** @import { Command } from "../model/predict.js" */
/** @import { Notice, NoticeAction } from "../player/notices.js" */

/**
 * @param {State} state
 * @param {number | undefined} claimWaitMs How long until the user may claim the game, if there is one to claim.
 * @param {(command: Command) => void} send
 * @returns {Notice[]} The offers that wait for the user come first.
 */
export function roomNotices(state, claimWaitMs, send) {
  const { offers = [], you } = state;
  /** @type {Notice[]} */
  const notices = offers.map((offer) => {
    const { seat, what, awaiting } = offer;
    const awaitsUser = awaiting.some((it) => you.includes(it));
    /** @type {NoticeAction[]} */
    const actions = [];
    if (awaitsUser) {
      actions.push(
        { label: "Accept", run: () => send({ type: "accept", what }), isPrimary: true },
        { label: "Decline", run: () => send({ type: "decline", what }) },
      );
    } else if (you.includes(seat)) {
      actions.push({ label: "Withdraw", run: () => send({ type: "withdraw", what }) });
    }
    return {
      id: `offer ${what} ${seat}`,
      kind: awaitsUser ? "question" : "progress",
      text: describeOffer(state, offer),
      actions,
    };
  });
  if (claimWaitMs === undefined) return notices;
  const mustWait = claimWaitMs > 0;
  const label = `They have gone. Claim ${mustWait ? `in ${formatTime(claimWaitMs + 999)}` : "the game"}`;
  const claim = { label, run: () => send({ type: "claim" }), isPrimary: true, isDisabled: mustWait };
  const text = "The player to move is not connected.";
  return [...notices, { id: "claim", kind: mustWait ? "progress" : "question", text, actions: [claim] }];
}
