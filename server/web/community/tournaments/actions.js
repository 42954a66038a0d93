// The buttons of a tournament's page, for its organiser and for its entrants.

import { linkButton } from "../../components/link-button.js";
import { button, h } from "../../lib/dom.js";
import { currentRoom } from "./current-game.js";

/** @import { ClientMessage as Request, Tournament } from "protocol" */
/** @import { Connection } from "../../net/connection.js" */

/**
 * @param {Tournament} shown
 * @param {Connection} connection
 * @param {(request: Request) => unknown} send
 */
export function tournamentActions(shown, connection, send) {
  const { tournament, status, next_run, organiser, entrants } = shown;
  const isOrganiser = organiser.player === connection.welcome?.player;
  const isOver = status === "finished" || status === "cancelled";
  const own = isOver ? undefined : entrants.find((it) => it.player === connection.welcome?.player && !it.out);
  const game = currentRoom(shown, connection);

  const withdraw = () =>
    (status === "open" || confirm("Withdraw, and forfeit your remaining games?")) &&
    send({ type: "leave_tournament", tournament });
  return h(
    "div",
    { class: "buttons" },
    game && linkButton("Return to your game", `r/${game}`, "primary"),
    next_run && linkButton("The next run", `t/${next_run}`, "primary"),
    own?.away && button("I am back", () => send({ type: "enter_tournament", tournament }), "primary"),
    isOrganiser &&
      status === "open" &&
      button("Start", () => send({ type: "start_tournament", tournament }), "primary"),
    isOrganiser &&
      isOver &&
      !next_run &&
      button("Run it again", () => send({ type: "repeat_tournament", tournament }), "primary"),
    linkButton("Projector", `t/${tournament}?projector`),
    own && button("Withdraw", withdraw),
    isOrganiser &&
      !isOver &&
      button(
        "Cancel",
        () => confirm("Cancel the tournament for good?") && send({ type: "cancel_tournament", tournament }),
      ),
    own &&
      !own.away &&
      !game &&
      h("p", { class: "muted" }, "You are in. Keep this page open: each game opens by itself."),
  );
}
