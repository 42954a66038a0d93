// `/`: choose a board, and whom to play.

import { go, urlOf } from "../lib/navigation.js";
import { button, fill, h, setChoices, setText } from "../lib/dom.js";
import { creation } from "../net/room-client.js";
import { gameRow } from "./my-game-row.js";
import { Setup } from "./game-setup.js";
import { toQuery, toRequest } from "../model/settings.js";
import { recall, remember } from "../lib/storage.js";

/** @import { Visit } from "../main.js" */

const GAMES_SHOWN = 3;

/** @param {Visit} visit */
export function homePage({ link, signal, show }) {
  const complaint = h("p", { class: "complaint", role: "alert" });
  const level = h("select", { "aria-label": "Level", change: () => remember("level", level.value) });
  const local = h("a", { class: "button large" });
  const setup = new Setup((settings) => {
    local.href = urlOf(`local?${toQuery(settings)}`);
    setText(local, `${settings.players === 2 ? "Two" : settings.players} players at this screen`);
    setText(complaint, "");
  });

  let isCreating = false;
  /** @param {boolean} againstComputer */
  async function create(againstComputer) {
    if (isCreating) return;
    isCreating = true;
    await link.ask({ type: "ping" }); // The levels come with the connection.
    const opponents = Array(againstComputer ? setup.settings.players - 1 : 0).fill(level.value);
    const answer = await link.ask(creation({ ...toRequest(setup.settings), first: setup.first, opponents }));
    isCreating = false;
    if (answer.type === "error") setText(complaint, answer.message);
    else if (answer.type === "state" && !signal.aborted) go(`r/${answer.room}`);
  }

  const unfinished = h("section", { class: "stack" });
  async function greet() {
    const levels = link.welcome?.levels ?? [];
    const chosen = levels.find((it) => it === recall("level")) ?? levels[levels.length >> 1];
    setChoices(
      level,
      levels.map((it) => [it, it[0].toUpperCase() + it.slice(1)]),
      chosen,
    );
    const page = await link.ask({ type: "games", filter: "active", limit: GAMES_SHOWN });
    if (page.type !== "games" || page.games.length === 0) return;
    fill(unfinished, h("h2", {}, "In progress"), h("ul", { class: "game-list card" }, ...page.games.map(gameRow)));
  }
  link.listen(({ type }) => type === "up" && greet(), signal);
  if (link.isUp) greet();

  document.title = "oxo";
  show(
    h(
      "div",
      { class: "sheet home stack" },
      h(
        "div",
        { class: "welcome" },
        h("h1", {}, "Get them in a row"),
        h("p", { class: "quiet" }, "Pick a board and play. Nobody signs up."),
      ),
      setup.element,
      complaint,
      h(
        "div",
        { class: "ways" },
        button("Play a friend", () => create(false), "primary large"),
        h(
          "div",
          { class: "joined" },
          button("Play the computer", () => create(true), "large"),
          level,
        ),
        local,
      ),
      unfinished,
    ),
  );
}
