// The list of a game's players, with each one's mark, presence, rating, score and clock.

import { h, setChildren, setText } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { COLOUR_NAMES, colourOfSeat } from "../model/opening.js";
import { hasSlowClock, isCancelled, isSoloGame } from "../model/state.js";
import { formatRating, formatTime } from "../model/text.js";
import { markBadge } from "./mark.js";

/** @import { Occupant, Presence, Rating, State } from "protocol" */

/** Below this, a clock is highlighted and shows tenths of a second. */
const LOW_TIME_MS = 10_000;
const MAX_SEATS_UNSCROLLED = 4;

export class Seats {
  element = h("ul", { class: "seats", "aria-label": "Players" });
  /** @type {HTMLElement[]} */
  #clocks = [];
  /** @type {number | null} */
  #turn = null;

  /**
   * @param {State} state
   * @param {Presence} [presence]
   * @param {(Rating | null)[]} [ratings]
   * @param {number[]} [soloScore] The wins of each seat in a solo game, whose room counts only its one game.
   */
  render(state, presence, ratings = [], soloScore) {
    this.#clocks = state.seats.map(() => h("span", { class: "clock", role: "timer", hidden: true }));
    const hasResult = state.status === "finished" && !isCancelled(state);
    const score = state.game > 1 || (hasResult && !isSoloGame(state)) ? state.score : soloScore;
    const rows = state.seats.map((occupant, seat) => {
      if (!occupant) return h("li", { class: "seat is-free" }, "Free seat");
      // After a tournament game the players leave for their next one, and in a slow game after each move. So they are
      // not marked as away.
      const isAway =
        !(state.tournament && hasResult) && !hasSlowClock(state) && presence && !presence.connected.includes(seat);
      const isYou = state.you.includes(seat);
      const absence = state.retired?.includes(seat) ? "out" : isAway && "away";
      const colour = colourOfSeat(state, seat);
      // A phone has no room for the user's own rating beside their colour, and a second line would move the board.
      const rating = isYou && colour && !hasResult ? undefined : ratings[seat];
      const notes = [
        colour && COLOUR_NAMES[colour],
        roleOf(state, occupant, seat),
        absence,
        rating && formatRating({ ...rating, change: null }),
      ];
      // A name links to its profile, but not during the user's own game, where a stray tap would leave the board. An id
      // without a non-zero digit belongs to no real player.
      const hasLink = /[1-9a-f]/.test(occupant.player) && !isSoloGame(state) && (!state.you.length || hasResult);
      const text = occupant.title ?? occupant.name;
      const name = hasLink ? h("a", { href: urlOf(`p/${occupant.player}`) }, text) : text;
      return h(
        "li",
        { class: `seat ${seat === state.turn || seat === state.winner ? "is-active" : ""} ${isAway ? "is-away" : ""}` },
        markBadge(state, seat),
        h(
          "span",
          { class: "title-block" },
          h(
            "span",
            { class: "name" },
            h("bdi", {}, name),
            !isYou && occupant.tag && h("small", {}, `#${occupant.tag}`),
          ),
          h("small", {}, notes.filter(Boolean).join(", ")),
        ),
        score && h("span", { class: "score", title: "Games won" }, String(score[seat])),
        this.#clocks[seat],
      );
    });
    const isLong = rows.length > MAX_SEATS_UNSCROLLED;
    this.element.className = `seats ${isLong ? "has-many-seats" : "has-few-seats"} ${rows.length === 3 ? "has-three-seats" : ""}`;
    setChildren(this.element, ...rows);
    if (!isLong) return this.element.removeAttribute("tabindex");
    // A long list scrolls, so it must be able to take the focus, and it follows the player to move.
    this.element.tabIndex = 0;
    if (state.turn !== null && state.turn !== this.#turn) this.element.scrollTop = rows[state.turn].offsetTop;
    this.#turn = state.turn;
  }

  /**
   * Updates only the clocks.
   * @param {(seat: number) => number | undefined} timeLeft
   * @param {"held" | "uncertain"} [mark] Why the clock of the player to move is not counting down, if it is not.
   */
  tick(timeLeft, mark) {
    for (const [seat, clock] of this.#clocks.entries()) {
      const left = timeLeft(seat);
      if (left === undefined) continue;
      clock.hidden = false;
      const ownMark = clock.parentElement?.matches(".is-active") ? mark : undefined;
      clock.classList.toggle("is-low", left < LOW_TIME_MS && !ownMark);
      clock.classList.toggle("is-held", ownMark === "held");
      clock.classList.toggle("is-uncertain", ownMark === "uncertain");
      clock.title = ownMark ? `This clock is ${ownMark}` : "";
      setText(clock, formatTime(left) + (left < LOW_TIME_MS ? `.${Math.floor(left / 100) % 10}` : ""));
    }
  }
}

/**
 * @param {State} state
 * @param {Occupant} occupant
 * @param {number} seat
 */
function roleOf({ you }, { bot, level }, seat) {
  return you.length === 1 && you[0] === seat ? "you" : level ? "computer" : bot && "bot";
}
