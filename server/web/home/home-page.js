// The page at `/`, which leads with the games that wait for the user. Below those they set up a game against a friend,
// against the computer, or at one screen.

import { setTitle } from "../components/page.js";
import { button, h, setText } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { patch } from "../lib/patch.js";
import { settingsToQuery, toCreateRequest } from "../model/settings.js";
import { createAndOpenRoom } from "../net/create-room.js";
import { dailyPuzzleRow } from "./daily-puzzle-row.js";
import { GameSetup } from "./game-setup.js";
import { levelSelect } from "./level-select.js";
import { myGameRow } from "./my-game-row.js";

/** @import { GameSummary } from "protocol" */
/** @import { PageContext } from "../components/page.js" */

const GAMES_SHOWN = 3;
/** After a move in a slow game the next one opens, so the list need not have them all. */
const TURNS_SHOWN = 8;

/** @param {PageContext} context */
export function homePage(context) {
  const { connection, player, signal, show } = context;
  const error = h("p", { class: "error", role: "alert" });
  const level = levelSelect(connection, signal);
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

  const [yourTurn, unfinished] = [h("section", { class: "stack" }), h("section", { class: "stack" })];
  function renderGames() {
    const { active, yourTurn: waiting } = player.games;
    renderList(yourTurn, "Your turn", waiting.slice(0, TURNS_SHOWN));
    renderList(unfinished, "In progress", active.filter((it) => !waiting.includes(it)).slice(0, GAMES_SHOWN));
  }

  player.games.subscribe(renderGames, signal);
  renderGames();
  player.games.refresh();

  setTitle();
  player.screen.show({ listsTurns: true });
  show(
    h(
      "div",
      { class: "page stack" },
      yourTurn,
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
      dailyPuzzleRow(context),
      unfinished,
    ),
  );
}

/**
 * @param {HTMLElement} section
 * @param {string} title
 * @param {GameSummary[]} games With none, the section is empty.
 */
function renderList(section, title, games) {
  const list = h("ul", { class: "game-list card" }, ...games.map(myGameRow));
  patch(section, ...(games.length > 0 ? [h("h2", {}, title), list] : []));
}
