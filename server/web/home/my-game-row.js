// One of the user's own games as a row of a list. It links to the room, or to the replay once the game is over.

import { h } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { variantOf } from "../model/ruleset.js";
import { hasSlowClock, isCancelled, isLocalGame, isYourTurn, roomIdOf } from "../model/state.js";
import { displayName, formatLongTime, formatRules, opponentNames, seatName, seatSymbol } from "../model/text.js";

/** @import { GameSummary } from "protocol" */

const dateTimeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {GameSummary} game */
export function myGameRow(game) {
  const { status } = game;
  const others = opponentNames(game);
  const waiting = game.challenged ? `Challenge to ${displayName(game.challenged)}` : "Invitation";
  const title = isLocalGame(game) ? "At one screen" : others ? `Against ${others}` : waiting;
  const isUsersTurn = isYourTurn(game);
  const timeLeft = hasSlowClock(game) && game.time_left_ms;
  const when = timeLeft ? `${formatLongTime(timeLeft)} left` : dateTimeFormat.format(game.created_ms);
  const href = urlOf(status === "finished" ? `w/${game.game}` : `r/${roomIdOf(game.game)}`);
  return h(
    "li",
    {},
    h(
      "a",
      { class: "game-row", href },
      h("span", { class: "title-block" }, h("b", {}, title), h("small", {}, `${formatRules(game)} · ${when}`)),
      h(
        "span",
        { class: isUsersTurn ? "row-status is-highlighted" : "row-status" },
        isUsersTurn ? "Your turn" : rowStatus(game),
      ),
    ),
  );
}

/** @param {GameSummary} game */
function rowStatus(game) {
  const { status, winner, you } = game;
  if (status !== "finished") return { waiting: "Waiting", paused: "Paused", playing: "Their turn" }[status];
  if (winner === null) return isCancelled(game) ? "No result" : "Draw";
  if (you.length <= 1) return you.includes(winner) ? "Won" : "Lost";
  // A game with stones shows no symbols, and a list does not say who held which colour.
  const hasColours = game.opening_rule || variantOf(game).hasColours;
  return `${hasColours ? seatName(game, winner) : seatSymbol(game, winner)} won`;
}
