// `/lobby`: a quick match, open seats, live games, and bots to challenge.

import { urlOf } from "../../lib/navigation.js";
import { button, fill, h, setText } from "../../lib/dom.js";
import { Room } from "../../net/room-client.js";
import { Board } from "../../components/board.js";
import { handleOf } from "../../model/text.js";
import { gameLine, playersOf, termsOf } from "../shared/public-games.js";
import { finder, patch, profileLink, section, showInHall } from "../shared/layout.js";
import { quickMatch } from "./quick-match.js";
import { propose } from "../challenges/challenge-dialog.js";
import { tournamentLine } from "../tournaments/list-page.js";

/** @import { GamePage, GameSummary, Lobby } from "protocol" */
/** @import { Visit } from "../../main.js" */

/** @param {Visit} visit */
export async function lobbyPage(visit) {
  const { link, signal } = visit;
  const [open, live] = [
    shelf(visit, "open", "No seat is open. Open one, or pick a board above."),
    shelf(visit, "live", "No public game is being played."),
  ];
  const [featured, rest, seeking] = [feature(visit), h("div", { class: "stack apart" }), h("p", { class: "quiet" })];

  /** @param {Lobby} lobby */
  function draw(lobby) {
    open.draw(lobby.open);
    live.draw(lobby.live);
    featured.draw(lobby.featured);
    setText(
      seeking,
      `Pick a board to meet somebody of your strength.${lobby.seeking ? ` Waiting now: ${lobby.seeking}.` : ""}`,
    );
    const bots = lobby.bots.map((bot) => {
      const attributes = {
        type: "button",
        class: "button",
        "aria-label": `Challenge ${handleOf(bot)}`,
        click: () => propose(link, bot),
      };
      return h(
        "li",
        { class: "game-row" },
        h("span", { class: "who" }, profileLink(bot)),
        h("button", attributes, "Challenge"),
      );
    });
    const list = (/** @type {string} */ title, /** @type {Node[]} */ rows) =>
      rows.length > 0 && section(title, h("ul", { class: "game-list card" }, ...rows));
    patch(rest, list("Tournaments", lobby.tournaments.map(tournamentLine)), list("Bots online", bots));
  }

  async function follow() {
    const answer = await link.ask({ type: "lobby", follow: true });
    if (answer.type === "lobby" && !signal.aborted) draw(answer);
  }
  link.listen((news) => (news.type === "up" ? follow() : news.type === "lobby" && draw(news)), signal);
  signal.addEventListener("abort", () => link.ask({ type: "lobby", follow: false }));
  await follow();

  const main = h(
    "div",
    { class: "stack apart" },
    section("Open seats", open.element),
    section("Live games", live.element),
  );
  const side = h("div", { class: "stack apart" }, featured.element, rest, finder());
  const quick = h("div", { class: "stack" }, h("div", {}, h("h1", {}, "Quick match"), seeking), ...quickMatch(visit));
  showInHall(visit, "Lobby", h("div", { class: "two-columns" }, h("div", { class: "stack apart" }, quick, main), side));
}

/**
 * The first page is live. Those behind it stand as they were fetched.
 * @param {Visit} visit
 * @param {"open" | "live"} filter
 * @param {string} empty
 */
function shelf({ link }, filter, empty) {
  const element = h("div", { class: "stack" });
  /** @type {GamePage} */
  let newest = { games: [], next: null };
  /** @type {GamePage[]} */
  let trail = [];

  async function turnPage() {
    const page = await link.ask({ type: "games", filter, cursor: (trail.at(-1) ?? newest).next });
    if (page.type === "games") trail.push(page);
    draw(newest);
  }

  /** @param {GamePage} first */
  function draw(first) {
    const { games, next } = trail.at(-1) ?? first;
    newest = first;
    const newer = trail.length > 0 && button("Newer", () => ((trail = trail.slice(0, -1)), draw(newest)));
    patch(
      element,
      games.length
        ? h("ul", { class: "game-list card" }, ...games.map((game) => gameLine(game, link)))
        : h("p", { class: "quiet" }, empty),
      (newer || next) && h("div", { class: "buttons" }, newer, next && button("Older", turnPage)),
    );
  }
  return { element, draw };
}

/**
 * The featured game, on a board that follows it.
 * @param {Visit} visit
 */
function feature({ link, signal }) {
  const element = h("section", { class: "stack" });
  /** @type {Room | undefined} */
  let room;
  let shown = "";
  signal.addEventListener("abort", () => room?.close());

  /** @param {GameSummary | null} game */
  function draw(game) {
    if (shown === (game?.game ?? "")) return;
    room?.close();
    [room, shown] = [undefined, game?.game ?? ""];
    if (!game) return fill(element);
    const [id, board, watched] = [shown.split("-")[0], new Board({ choose() {}, aimed() {} }), new Room(link)];
    watched.onChange = () => watched.state && board.draw({ state: watched.state, pending: [] });
    (room = watched).enter({ type: "watch", room: id });
    const picture = h("div", { class: "table", inert: true }, board.element);
    const card = h(
      "a",
      { class: "featured card stack", href: urlOf(`w/${id}`) },
      picture,
      playersOf(game),
      h("small", {}, termsOf(game)),
    );
    fill(element, h("h2", {}, "Featured game"), card);
  }
  return { element, draw };
}
