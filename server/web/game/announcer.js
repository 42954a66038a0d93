// Tells of a game to those who are not looking at it: in sound, in the tab's title, and to a screen reader.

import { h } from "../lib/dom.js";
import { play } from "../lib/sound.js";
import { isOnlyPerson, isYourTurn } from "../model/state.js";
import { played, rulesOf } from "../model/text.js";

/** @import { RoomEvent, State } from "protocol" */

const LINES_KEPT = 5;

export class Commentary {
  /** The turn and the result are the status's to announce. */
  element = h("div", { class: "for-readers", role: "log", "aria-live": "polite", "aria-label": "Moves" });
  /** @type {State | undefined} */
  #last;

  /**
   * Goes by the change of state, so a move is told once whether it came as an event or after a break.
   * @param {State} state
   * @param {RoomEvent} [event]
   */
  follow(state, event) {
    const last = this.#last?.room === state.room ? this.#last : undefined;
    this.#last = state;
    const isCalled = isYourTurn(state) && state.you.length === 1;
    document.title = `${isCalled ? "● Your turn" : rulesOf(state)} · oxo`;
    if (!last) return;

    const known = last.game === state.game ? last.moves.length : 0;
    const lines = state.moves.slice(known).map((move) => played(state, move));
    if (state.moves.length < known) lines.push(`Undone. Moves on the board: ${state.moves.length}.`);
    this.element.append(...lines.map((line) => h("p", {}, line)));
    while (this.element.children.length > LINES_KEPT) this.element.firstChild?.remove();

    if (event?.type === "ended") play(state.winner !== null && state.you.includes(state.winner) ? "win" : "end");
    else if (event?.type === "started") play("start");
    else if (event?.type === "offered" && !state.you.includes(event.seat) && !isOnlyPerson(state)) play("notice");
    else if (lines.length) play("move");
  }
}
