// The texts above the board: the game's settings, its status, and once it is over, the result and the running score.

import { h, setText } from "../lib/dom.js";
import { gameCaption, statusDetail, statusText } from "../model/game-text.js";
import { isCancelled } from "../model/state.js";
import { seatName } from "../model/text.js";

/** @import { State } from "protocol" */

export class Headline {
  #caption = h("h1", { class: "caption" });
  #result = h("p", { class: "result" });
  #status = h("p", { class: "status", "data-testid": "status", role: "status", "aria-live": "polite" });
  #detail = h("p", { class: "detail" });

  /** @param {HTMLElement} rules The button that shows the rules. */
  constructor(rules) {
    this.element = h("div", { class: "headline" }, this.#caption, this.#result, this.#status, this.#detail, rules);
  }

  /**
   * @param {State} state
   * @param {number[] | undefined} wins The running score, by seat.
   */
  render(state, wins) {
    const [result, detail] = [resultText(state), statusDetail(state)];
    setText(this.#caption, gameCaption(state));
    setText(this.#status, statusText(state));
    setText(this.#result, result);
    // The detail gives way to the score if it would only say the result again.
    setText(this.#detail, result && [result, `${result}.`].includes(detail) ? scoreText(state, wins) : detail);
    this.#result.hidden = !result;
    this.#result.classList.toggle("is-win", state.you.includes(state.winner ?? -1));
  }
}

/**
 * The result for a user who holds one seat. For anyone else, and for a draw, the status says it well enough.
 * @param {State} state
 */
function resultText(state) {
  const { you, winner, seats } = state;
  if (winner === null || you.length !== 1 || isCancelled(state)) return "";
  return you[0] === winner ? "You win!" : seats[winner]?.title ? `${seatName(state, winner)} wins` : "You lose";
}

/**
 * For example "You lead 2–1."
 * @param {State} state
 * @param {number[] | undefined} wins
 */
function scoreText(state, wins) {
  if (wins?.length !== 2) return "";
  const rival = 1 - state.you[0];
  const [own, other] = [wins[1 - rival], wins[rival]];
  if (own === other) return `The score is ${own}–${other}.`;
  return own > other ? `You lead ${own}–${other}.` : `${seatName(state, rival)} leads ${other}–${own}.`;
}
