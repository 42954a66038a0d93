// A tournament for a projector: its link while it is open, then boards beside the standings, and at last the winners.

import { h, range } from "../../lib/dom.js";
import { patch } from "../../lib/patch.js";
import { isForfeit } from "./crosstable.js";
import { heading } from "./heading.js";
import { projectorInvitation } from "./invitation.js";
import { PacedBoard, STEP_MS } from "./paced-board.js";
import { projectorStandings } from "./standings.js";
import { formatScore } from "./text.js";

/** @import { Tournament } from "protocol" */
/** @import { PageContext } from "../../components/page.js" */

/** While games are played, the standings change once in this many steps of the boards, so that they can be read. */
const STEPS_PER_STANDINGS = 3;
/** The most names on one step of the podium. */
const PODIUM_NAMES = 4;

/**
 * Returns the view's element, and the function that gives it the tournament's latest state.
 * @param {PageContext} context
 */
export function projector({ connection, player, signal }) {
  const [top, side, table] = range(1, 3).map(() => h("div", { class: "projector-part" }));
  const boards = range(1, 4).map(() => new PacedBoard(connection));
  const boardsElement = h("div", { class: "projector-boards" }, ...boards.map((it) => it.element));
  /** @type {Tournament | undefined} */
  let latest;
  /** @type {Map<string, { order: number, isShown: boolean }>} Each game's room, numbered as it first appeared. */
  let rooms = new Map();
  let steps = 0;

  /** @param {Tournament} tournament */
  function draw(tournament) {
    const { status } = tournament;
    const hasBoards = status === "running" && tournament.pairings.length > 0;
    const takesEntries = status === "open" || (status === "running" && !hasBoards);
    patch(top, heading(tournament));
    patch(side, takesEntries ? projectorInvitation(tournament) : !hasBoards && podium(tournament));
    patch(table, projectorStandings(tournament));
    boardsElement.hidden = !hasBoards;
    boardsElement.dataset.count = String(boardCount(tournament));
    if (!hasBoards) boards.forEach((board) => board.close());
  }

  /**
   * The game to show next: a live one, or else the latest that was played out, with the leaders first.
   * @param {Tournament} tournament
   */
  function nextGame({ entrants, pairings }) {
    // Watching one's own game would count as being at its board.
    const others = pairings.filter((it) =>
      it.entrants.every((index) => entrants[index].player !== player.handle?.player),
    );
    const candidates = others.flatMap(({ games, entrants: [a, b] }) =>
      games.flatMap((game) => {
        const room = rooms.get(game.room ?? "");
        if (!game.room || !room || room.isShown) return [];
        return { id: game.room, room, key: [game.reason ? 1 + Number(isForfeit(game)) : 0, -room.order, a + b] };
      }),
    );
    const [best] = candidates.sort((a, b) => a.key.map((it, index) => it - b.key[index]).find(Boolean) ?? 0);
    if (best) best.room.isShown = true;
    return best?.id;
  }

  function step() {
    if (latest?.status !== "running") return;
    for (const board of boards.slice(0, boardCount(latest))) {
      board.step();
      const next = board.isFree && nextGame(latest);
      if (next) board.show(next);
    }
    if (++steps % STEPS_PER_STANDINGS === 0) draw(latest);
  }

  /** @param {Tournament} tournament */
  function render(tournament) {
    const ids = tournament.pairings.flatMap(({ games }) => games.flatMap(({ room }) => room ?? []));
    rooms = new Map(ids.map((id) => [id, rooms.get(id) ?? { order: steps, isShown: false }]));
    const isRoutine = latest?.status === "running" && tournament.status === "running";
    latest = tournament;
    if (!isRoutine) draw(tournament);
  }

  const timer = setInterval(step, STEP_MS);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    boards.forEach((board) => board.close());
  });
  return { element: h("div", { class: "projector" }, top, side, boardsElement, table), render };
}

/** @param {Tournament} tournament */
function boardCount({ entrants }) {
  return entrants.length >= 8 ? 4 : entrants.length >= 4 ? 2 : 1;
}

/**
 * The first three ranks. A tournament that was cancelled has no winners, but that is how a ladder ends.
 * @param {Tournament} tournament
 */
function podium({ entrants, status, settings }) {
  const places = [1, 2, 3].flatMap((rank) => {
    const sharers = entrants.filter((it) => it.rank === rank && it.points > 0);
    if (sharers.length === 0) return [];
    const names = sharers.slice(0, PODIUM_NAMES).map(({ name }) => h("bdi", {}, name));
    const more = sharers.length > PODIUM_NAMES && h("small", {}, `and ${sharers.length - PODIUM_NAMES} more`);
    const score = `${formatScore(sharers[0])}${sharers[0].ladder ? "" : sharers[0].points === 1 ? " point" : " points"}`;
    const block = h("span", { class: "podium-step" }, h("b", {}, String(rank)), h("small", {}, score));
    return h("li", { class: `place-${rank}` }, ...names, more, block);
  });
  const hasWinners = places.length > 0 && (status === "finished" || settings.system === "ladder");
  const title = entrants[1]?.rank === 1 ? "The winners" : "The winner";
  return hasWinners && h("section", { class: "podium" }, h("h2", {}, title), h("ol", {}, ...places));
}
