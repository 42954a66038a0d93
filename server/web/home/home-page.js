// The page at `/`, where the user sets up a game against a friend, against the computer, or at one screen.

import { button, h, setChildren, setOptions, setText } from "../lib/dom.js";
import { navigate, urlOf } from "../lib/navigation.js";
import { getStored, setStored } from "../lib/storage.js";
import { settingsToQuery, toCreateRequest } from "../model/settings.js";
import { createMessage } from "../net/room-client.js";
import { GameSetup } from "./game-setup.js";
import { myGameRow } from "./my-game-row.js";

/** @import { PageContext } from "../components/page.js" */

const GAMES_SHOWN = 3;

/** @param {PageContext} context */
export function homePage({ connection, signal, show }) {
  const error = h("p", { class: "error", role: "alert" });
  const level = h("select", { "aria-label": "Level", change: () => setStored("level", level.value) });
  const local = h("a", { class: "button large" });
  const setup = new GameSetup((settings) => {
    local.href = urlOf(`local?${settingsToQuery(settings)}`);
    setText(local, `${settings.players === 2 ? "Two" : settings.players} players at this screen`);
    setText(error, "");
  });

  let isCreating = false;
  /** @param {boolean} againstComputer */
  async function create(againstComputer) {
    if (isCreating) return;
    isCreating = true;
    await connection.request({ type: "ping" }); // Waits for the connection, which brings the computer's levels.
    const opponents = Array(againstComputer ? setup.settings.players - 1 : 0).fill(level.value);
    const reply = await connection.request(
      createMessage({ ...toCreateRequest(setup.settings), first: setup.first, opponents }),
    );
    isCreating = false;
    if (reply.type === "error") setText(error, reply.message);
    else if (reply.type === "state" && !signal.aborted) navigate(`r/${reply.room}`);
  }

  const unfinished = h("section", { class: "stack" });
  /** Fills in the computer's levels and the user's unfinished games. */
  async function loadFromServer() {
    const levels = connection.welcome?.levels ?? [];
    const chosen = levels.find((it) => it === getStored("level")) ?? levels[levels.length >> 1];
    setOptions(
      level,
      levels.map((it) => [it, it[0].toUpperCase() + it.slice(1)]),
      chosen,
    );
    const page = await connection.request({ type: "games", filter: "active", limit: GAMES_SHOWN });
    if (page.type !== "games" || page.games.length === 0) return;
    setChildren(
      unfinished,
      h("h2", {}, "In progress"),
      h("ul", { class: "game-list card" }, ...page.games.map(myGameRow)),
    );
  }
  connection.subscribe(({ type }) => type === "connected" && loadFromServer(), signal);
  if (connection.isConnected) loadFromServer();

  document.title = "oxo";
  show(
    h(
      "div",
      { class: "page stack" },
      h(
        "div",
        { class: "intro" },
        h("h1", {}, "Get them in a row"),
        h("p", { class: "muted" }, "Pick a board and play. Nobody signs up."),
      ),
      setup.element,
      error,
      h(
        "div",
        { class: "play-buttons" },
        button("Play a friend", () => create(false), "primary large"),
        h(
          "div",
          { class: "split-button" },
          button("Play the computer", () => create(true), "large"),
          level,
        ),
        local,
      ),
      unfinished,
    ),
  );
}
