// The colours of a game that is played with stones, and the sentences that lead the players through an opening rule.

import { openingRuleOf } from "./ruleset.js";
import { seatName } from "./text.js";

/** @import { Choice, Chosen, State } from "protocol" */

/** @typedef {"black" | "white"} Colour */

export const COLOUR_NAMES = { black: "Black", white: "White" };

/** @type {Record<Choice, { label: string, effect: string }>} The button for each choice, and what follows from it. */
export const CHOICE_TEXTS = {
  black: { label: "Play Black", effect: "they move next" },
  white: { label: "Play White", effect: "you move next" },
  more: { label: "Add 2 stones", effect: "they choose" },
};

/**
 * Whether the game is played with black and white stones in place of the seats' symbols.
 * @param {Pick<State, "black">} state
 */
export function hasStones({ black }) {
  return black !== undefined;
}

/**
 * The colour of the move with this index. Colours alternate from Black, whoever places them.
 * @param {number} index
 * @returns {Colour}
 */
export function colourOfMove(index) {
  return index % 2 === 0 ? "black" : "white";
}

/**
 * The colour of a stone in a game for two. Setup stones are in no order, and seat 0 then holds Black.
 * @param {Pick<State, "setup_stones">} state
 * @param {number} index The move's place in the game.
 * @param {number} [seat] Who made it.
 */
export function colourOfStone({ setup_stones }, index, seat = 0) {
  return colourOfMove(setup_stones ? seat : index);
}

/**
 * The colour that a seat holds, if the game has colours and they are settled.
 * @param {Pick<State, "black">} state
 * @param {number} seat
 * @returns {Colour | undefined}
 */
export function colourOfSeat({ black }, seat) {
  return typeof black !== "number" ? undefined : seat === black ? "black" : "white";
}

/**
 * If the seat to move is placing an opening's stones, how many it places in this turn and how many it has placed.
 * @param {State} state
 */
export function openingStones(state) {
  const { black, turn, choices = [], chosen = [], moves } = state;
  const total = openingRuleOf(state)?.stones[chosen.length];
  if (black !== null || turn === null || choices.length > 0 || !total) return undefined;
  return { total, placed: moves.length - (chosen.at(-1)?.moves ?? 0) };
}

/**
 * While the colours are not settled: a short sentence on what is to be done now, and one on why.
 * @param {State} state
 * @returns {{ task: string, reason: string } | undefined}
 */
export function openingPrompt(state) {
  const { black, turn, you, moves, choices = [], status } = state;
  if (black !== null || turn === null || status !== "playing") return undefined;
  const [mover, other] = [seatName(state, turn), seatName(state, 1 - turn)];
  const isUsers = you.includes(turn);
  const order = (/** @type {string} */ verb) => (you.length > 1 ? `${mover}: ${verb.toLowerCase()}` : verb);
  const stones = openingStones(state);
  if (!stones) {
    const orMore = choices.includes("more") ? ", or add two stones and leave the choice" : "";
    return {
      task: isUsers ? `${order("Choose")} your colour.` : `${mover} is choosing a colour.`,
      reason: `${isUsers ? "You" : mover} may take Black or White${orMore}. White moves next.`,
    };
  }
  const count = `${stones.placed + 1} of ${stones.total}`;
  const chooser = you.includes(1 - turn) && !isUsers ? "You then pick" : `${other} then picks`;
  return {
    task: isUsers
      ? `${order("Place")} a ${colourOfMove(moves.length)} stone, ${count}.`
      : `${mover} places stone ${count}.`,
    reason: isUsers
      ? `You place both colours. ${chooser} a side, so keep the position even.`
      : `${mover} places both colours. ${chooser} a side.`,
  };
}

/**
 * For example "Bo chose Black, so you play White."
 * @param {State} state
 * @param {Pick<Chosen, "seat" | "choice">} chosen
 */
export function describeChoice(state, { seat, choice }) {
  const isYou = (/** @type {number} */ it) => state.you.length === 1 && state.you[0] === it;
  const who = isYou(seat) ? "You" : seatName(state, seat);
  /** @type {(verb: string) => string} */
  const other = (verb) => (isYou(1 - seat) ? `you ${verb}` : `${seatName(state, 1 - seat)} ${verb}s`);
  if (choice === "more") return `${who} chose to add two stones, and then ${other("pick")} a colour.`;
  return `${who} chose ${COLOUR_NAMES[choice]}, so ${other("play")} ${choice === "black" ? "White" : "Black"}.`;
}
