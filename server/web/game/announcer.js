// Reports a game to a user who is not looking at the board: with sounds, in the tab's title, and to screen readers.

import { setTitle } from "../components/page.js";
import { h } from "../lib/dom.js";
import { playSound } from "../lib/sound.js";
import { describeMove } from "../model/game-text.js";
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

    const announcedMoves = previous.game === state.game ? previous.moves.length : 0;
    const lines = state.moves.slice(announcedMoves).map((move) => describeMove(state, move));
    if (state.moves.length < announcedMoves) lines.push(`Undone. Moves on the board: ${state.moves.length}.`);
    this.element.append(...lines.map((line) => h("p", {}, line)));
    while (this.element.children.length > LINES_KEPT) this.element.firstChild?.remove();

    if (event?.type === "ended") playSound(state.winner !== null && state.you.includes(state.winner) ? "win" : "end");
    else if (state.status === "playing" && previous.status !== "playing") playSound("start");
    else if (event?.type === "offered" && !state.you.includes(event.seat) && !isSoloGame(state)) playSound("notice");
    else if (lines.length) playSound("move");
  }
}
