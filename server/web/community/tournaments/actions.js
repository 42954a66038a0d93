// The buttons of a tournament's page, for its organiser and for its entrants. Each has a fixed cell of a grid, and none
// that acts at once takes the place of another.

import { linkButton } from "../../components/link-button.js";
import { button, h } from "../../lib/dom.js";

/** @import { ClientMessage as Request, Entrant, Tournament } from "protocol" */

/**
 * @param {Tournament} shown
 * @param {string | undefined} ownPlayerId
 * @param {(request: Request) => unknown} send
 */
export function tournamentActions(shown, ownPlayerId, send) {
  const { tournament, status, next_run, organiser, entrants } = shown;
  const isOrganiser = organiser.player === ownPlayerId;
  const isOver = status === "finished" || status === "cancelled";
  const own = isOver ? undefined : entrants.find((it) => it.player === ownPlayerId && !it.out);
  const game = currentRoom(shown, ownPlayerId);

  const start = button("Start", () => send({ type: "start_tournament", tournament }), "primary");
  start.disabled = entrants.filter((it) => !it.out).length < 2;
  const cancel = () => confirm("Cancel the tournament for good?") && send({ type: "cancel_tournament", tournament });
  const repeat = () => send({ type: "repeat_tournament", tournament });
  const withdraw = () =>
    (status === "open" || confirm("Withdraw, and forfeit your remaining games?")) &&
    send({ type: "leave_tournament", tournament });
  const last = next_run
    ? linkButton("The next run", `t/${next_run}`, "primary")
    : isOrganiser && (isOver ? button("Run it again", repeat, "primary") : button("Cancel", cancel));
  return h(
    "div",
    { class: "tournament-actions" },
    h("div", {}, linkButton("Projector", `t/${tournament}?projector`)),
    h("div", {}, isOrganiser && status === "open" && start),
    h("div", {}, last),
    // This row takes the place of the entry form, whose button is on the right.
    own && h("div", {}, button("Withdraw", withdraw)),
    own && h("div", {}, game ? linkButton("Return to your game", `r/${game}`, "primary") : entrantNote(own)),
  );
}

/** @param {Entrant} own */
function entrantNote({ away, busy }) {
  if (away) return h("p", { class: "muted" }, "Your games are put off until you say that you are back.");
  if (busy) return h("p", { class: "muted" }, "Your next game waits until you have finished your other one.");
  return h("p", { class: "muted" }, "You are in. Keep this page open: each game opens by itself.");
}

/**
 * The room of the user's unfinished game in this tournament, if they have one.
 * @param {Tournament} tournament
 * @param {string | undefined} ownPlayerId
 */
function currentRoom({ entrants, pairings }, ownPlayerId) {
  const ownIndex = entrants.findIndex(({ player }) => player === ownPlayerId);
  return pairings
    .flatMap((it) => (it.entrants.includes(ownIndex) ? it.games : []))
    .find((game) => game.room && !game.reason)?.room;
}
