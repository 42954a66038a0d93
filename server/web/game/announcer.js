// Reports a game to a user who is not looking at the board: with sounds, in the tab's title, and to screen readers.

import { setTitle } from "../components/page.js";
import { h } from "../lib/dom.js";
import { playSound } from "../lib/sound.js";
import { describeMove, turnGuidance } from "../model/game-text.js";
import { describeChoice, openingPrompt } from "../model/opening.js";
import { startLength } from "../model/ruleset.js";
import { isSoloGame, isYourTurn } from "../model/state.js";
import { formatRules } from "../model/text.js";

/** @import { RoomEvent, State } from "protocol" */

const LINES_KEPT = 5;

export class Announcer {
  /** A live region for the moves. The status line announces the turn and the result itself. */
  element = h("div", { class: "visually-hidden", role: "log", "aria-live": "polite", "aria-label": "Moves" });
  /** @type {State | undefined} */
  #previous;

  /**
   * Announces what has changed since the last call. It compares states rather than following events, so each move is
   * announced once, whether it came as an event or in a fresh state after a reconnect.
   * @param {State} state
   * @param {RoomEvent} [event]
   */
  update(state, event) {
    const previous = this.#previous?.room === state.room ? this.#previous : undefined;
    this.#previous = state;
    const needsAttention = isYourTurn(state) && state.you.length === 1;
    setTitle(needsAttention ? "Your turn" : formatRules(state), needsAttention);
    if (!previous) return;

    const lines = describeProgress(previous, state);
    const hasBegun = state.status === "playing" && previous.status !== "playing";
    const guidance = lines.length > 0 || hasBegun ? [openingPrompt(state)?.task, turnGuidance(state)] : [];
    lines.push(...guidance.flatMap((line) => line || []));
    this.element.append(...lines.map((line) => h("p", {}, line)));
    while (this.element.children.length > LINES_KEPT) this.element.firstChild?.remove();

    if (event?.type === "ended") playSound(state.winner !== null && state.you.includes(state.winner) ? "win" : "end");
    else if (hasBegun) playSound("start");
    else if (event?.type === "offered" && !state.you.includes(event.seat) && !isSoloGame(state)) playSound("notice");
    else if (lines.length) playSound("move");
  }
}

/**
 * A sentence for each move and choice between two states, or for an undo. A starting position gets none.
 * @param {State} previous
 * @param {State} state
 */
function describeProgress(previous, state) {
  const { moves, chosen = [] } = state;
  const before = previous.game === state.game ? previous : undefined;
  const announced = Math.max(before?.moves.length ?? 0, Math.min(startLength(state), moves.length));
  if (moves.length < announced) return [`Undone. Moves on the board: ${moves.length}.`];
  const choices = chosen.slice(before?.chosen?.length ?? 0).filter((it) => it.moves >= announced);
  return [
    ...moves.slice(announced).map((move, index) => describeMove(state, move, announced + index)),
    ...choices.map((it) => describeChoice(state, it)),
  ];
}
