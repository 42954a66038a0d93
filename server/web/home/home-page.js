// The page at `/`, where the user sets up a game against a friend, against the computer, or at one screen.

import { setTitle } from "../components/page.js";
import { button, h, setOptions, setText } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { patch } from "../lib/patch.js";
import { getStored, setStored } from "../lib/storage.js";
import { settingsToQuery, toCreateRequest } from "../model/settings.js";
import { createAndOpenRoom } from "../net/create-room.js";
import { GameSetup } from "./game-setup.js";
import { myGameRow } from "./my-game-row.js";

/** @import { PageContext } from "../components/page.js" */

const GAMES_SHOWN = 3;

/** @param {PageContext} context */
export function homePage(context) {
  const { connection, player, signal, show } = context;
  const error = h("p", { class: "error", role: "alert" });
  const level = h("select", { "aria-label": "Level", change: () => setStored("level", level.value) });
  const local = h("a", { class: "button large", click: (event) => setup.validate() || event.preventDefault() });
  const setup = new GameSetup(context, (settings) => {
    local.href = urlOf(`local?${settingsToQuery(settings)}`);
    setText(local, `${settings.players === 2 ? "Two" : settings.players} players at this screen`);
    setText(error, "");
  });

  let isCreating = false;
  /** @param {boolean} againstComputer */
  async function create(againstComputer) {
    if (isCreating || !setup.validate()) return;
    isCreating = true;
    await connection.request({ type: "ping" }); // Waits for the connection, which brings the computer's levels.
    const opponents = againstComputer
      ? { opponents: Array(setup.settings.players - 1).fill(level.value) }
      : { hints: setup.allowsHints };
    if (!signal.aborted)
      setText(error, await createAndOpenRoom(connection, { ...toCreateRequest(setup.settings), ...opponents }));
    isCreating = false;
  }

  function renderLevels() {
    const levels = connection.welcome?.levels ?? [];
    const chosen = levels.find((it) => it === getStored("level")) ?? levels[levels.length >> 1];
    setOptions(
      level,
      levels.map((it) => [it, it[0].toUpperCase() + it.slice(1)]),
      chosen,
    );
  }

  const unfinished = h("section", { class: "stack" });
  function renderGames() {
    const rows = player.games.active.slice(0, GAMES_SHOWN).map(myGameRow);
    patch(
      unfinished,
      ...(rows.length > 0 ? [h("h2", {}, "In progress"), h("ul", { class: "game-list card" }, ...rows)] : []),
    );
  }

  connection.subscribe(({ type }) => type === "connected" && renderLevels(), signal);
  renderLevels();
  player.games.subscribe(renderGames, signal);
  renderGames();
  player.games.refresh();

  setTitle();
  show(
    h(
      "div",
      { class: "page stack" },
      h(
        "div",
        { class: "intro" },
        h("h1", {}, "Get them in a row"),
        h("p", { class: "muted" }, "Pick a game and play. Nobody signs up."),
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
