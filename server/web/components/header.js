// The header of every page: the navigation, the user's name and the sound toggle.

import { button, h, setText } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { isSoundOn, setSoundOn, unlockAudio } from "../lib/sound.js";
import { linkButton } from "./link-button.js";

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
    linkButton("My games", "my", "plain"),
    linkButton("Analysis", "analysis", "plain to-analysis"),
    nameButton(player, onNameClick),
    soundToggle(),
  );
  return h("header", {}, logo, nav);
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
