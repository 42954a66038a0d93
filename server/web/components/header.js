// The header of every page: the navigation, the user's name, the sound toggle and the connection's status.

import { button, h, setText } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { isSoundOn, setSoundOn, unlockAudio } from "../lib/sound.js";
import { linkButton } from "./link-button.js";

/** @import { Connection } from "../net/connection.js" */

/** A disconnection that is shorter than this is not shown. */
const DISCONNECT_NOTICE_DELAY_MS = 700;
/** How long a connection problem's message stays, during which it hides the ordinary status. */
const PROBLEM_NOTICE_MS = 12_000;

/**
 * @param {Connection} connection
 * @param {() => void} onNameClick
 */
export function header(connection, onNameClick) {
  const logo = h("a", { class: "logo", href: urlOf(""), "aria-label": "oxo, new game" }, "o", h("b", {}, "x"), "o");
  const nav = h(
    "nav",
    { "aria-label": "Site" },
    linkButton("Lobby", "lobby", "plain"),
    linkButton("My games", "my", "plain"),
    nameButton(connection, onNameClick),
    soundToggle(),
  );
  return h("header", {}, logo, nav, connectionStatus(connection));
}

/**
 * @param {Connection} connection
 * @param {() => void} onClick
 */
function nameButton(connection, onClick) {
  const element = button(connection.identity.name, onClick, "plain name");
  element.title = "Your name";
  element.dir = "auto";
  connection.subscribe(({ type }) => {
    if (type === "connected" || type === "you") setText(element, connection.identity.name);
  });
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

/** @param {Connection} connection */
function connectionStatus(connection) {
  const element = h("p", { class: "connection-status", role: "status" });
  let showsProblem = false;
  const render = () => {
    if (showsProblem) return;
    setText(element, connection.isConnected ? "" : connection.welcome ? "Reconnecting…" : "Connecting…");
  };
  connection.subscribe((event) => {
    if (event.type === "connected") render();
    if (event.type === "disconnected") setTimeout(render, DISCONNECT_NOTICE_DELAY_MS);
    if (event.type === "connection_problem") {
      showsProblem = true;
      setText(element, event.message);
      setTimeout(() => {
        showsProblem = false;
        render();
      }, PROBLEM_NOTICE_MS);
    }
  });
  return element;
}
