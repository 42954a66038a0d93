// A list of games, each a link to resume, watch or replay it.

import { urlOf } from "../lib/navigation.js";
import { h } from "../lib/dom.js";
import { isAtOneScreen } from "../model/state.js";
import { handleOf, rulesOf, symbolOf } from "../model/text.js";

/** @import { GameSummary } from "protocol" */

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {GameSummary} game */
export function gameRow(game) {
  const { status, turn, you, seats } = game;
  const others = seats.flatMap((occupant, seat) =>
    occupant && !you.includes(seat) ? [handleOf(occupant) + (occupant.bot && !occupant.level ? " (bot)" : "")] : [],
  );
  const waiting = game.challenged ? `Challenge to ${handleOf(game.challenged)}` : "Invitation";
  const title = isAtOneScreen(game) ? "At one screen" : others.length ? `Against ${others.join(", ")}` : waiting;
  const isDue = status === "playing" && turn !== null && you.includes(turn);
  const href = urlOf(status === "finished" ? `w/${game.game}` : `r/${game.game.split("-")[0]}`);
  return h(
    "li",
    {},
    h(
      "a",
      { class: "game-row", href },
      h(
        "span",
        { class: "who" },
        h("b", {}, title),
        h("small", {}, `${rulesOf(game)} · ${when.format(game.created_ms)}`),
      ),
      h("span", { class: isDue ? "standing is-due" : "standing" }, isDue ? "Your turn" : standingOf(game)),
    ),
  );
}

/** @param {GameSummary} game */
function standingOf(game) {
  const { status, winner, you } = game;
  if (status !== "finished") return { waiting: "Waiting", paused: "Paused", playing: "Their turn" }[status];
  if (winner === null) return "Draw";
  return you.length > 1 ? `${symbolOf(game, winner)} won` : you.includes(winner) ? "Won" : "Lost";
}
