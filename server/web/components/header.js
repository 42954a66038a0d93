// The header of every page: the navigation, the user's name and the sound toggle.

import { button, h, setText } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { isSoundOn, setSoundOn, unlockAudio } from "../lib/sound.js";
import { linkButton } from "./link-button.js";
import { setTitleCount } from "./page.js";

/** @import { Player } from "../player/player.js" */

/**
 * @param {Player} player
 * @param {() => void} onNameClick
 */
export function header(player, onNameClick) {
  const logo = h("a", { class: "logo", href: urlOf(""), "aria-label": "oxo, new game" }, "o", h("b", {}, "x"), "o");
  const nav = h(
    "nav",
    { "aria-label": "Site" },
    linkButton("Lobby", "lobby", "plain"),
    myGamesLink(player),
    linkButton("Puzzles", "puzzles", "plain icon to-puzzles"),
    linkButton("Analysis", "analysis", "plain icon to-analysis"),
    nameButton(player, onNameClick),
    soundToggle(),
  );
  return h("header", {}, logo, nav);
}

/**
 * Its badge, like the tab's title, counts the slow games in which it is the user's turn.
 * @param {Player} player
 */
function myGamesLink({ games }) {
  const link = linkButton("My games", "my", "plain");
  const badge = link.appendChild(h("span", { class: "turn-badge", hidden: true }));
  games.subscribe(() => {
    const count = games.slowTurns.length;
    badge.hidden = count === 0;
    setText(badge, String(count));
    link.title = count ? `Your turn in ${count}` : "";
    setTitleCount(count);
  });
  return link;
}

/**
 * @param {Player} player
 * @param {() => void} onClick
 */
function nameButton(player, onClick) {
  const element = button(player.name, onClick, "plain name");
  element.title = "Your name";
  element.dir = "auto";
  player.subscribe(() => setText(element, player.name));
  return element;
}

function soundToggle() {
  const element = h("button", { type: "button", class: "button plain sound", "aria-label": "Sound", title: "Sound" });
  const render = () => element.setAttribute("aria-pressed", String(isSoundOn()));
  element.addEventListener("click", () => {
    setSoundOn(!isSoundOn());
    unlockAudio();
    render();
  });
  render();
  return element;
}
