// The bar above every screen, and the notice about the connection.

import { urlOf } from "../lib/navigation.js";
import { button, h, setText } from "../lib/dom.js";
import { unlockAudio, isSoundOn, setSoundOn } from "../lib/sound.js";

/** @import { Connection } from "../net/connection.js" */

/** A break shorter than this is not worth a word. */
const DISCONNECT_NOTICE_DELAY_MS = 700;
const PROBLEM_NOTICE_MS = 12_000;

/** @param {Connection} connection */
export function header(connection) {
  const showName = () => setText(name, connection.identity.name);
  const name = button(
    connection.identity.name,
    async () => (await import("../community/account/account-dialog.js")).openAccountDialog(connection),
    "plain name",
  );
  name.title = "Your name";
  name.dir = "auto";

  const sound = h("button", { type: "button", class: "button plain sound", "aria-label": "Sound", title: "Sound" });
  const showSound = () => sound.setAttribute("aria-pressed", String(isSoundOn()));
  sound.addEventListener("click", () => (setSoundOn(!isSoundOn()), unlockAudio(), showSound()));
  showSound();

  const notice = h("p", { class: "connection-status", role: "status" });
  const showConnection = () =>
    setText(notice, connection.isConnected ? "" : connection.welcome ? "Reconnecting…" : "Connecting…");
  let showsProblem = false;
  connection.subscribe((event) => {
    if (event.type === "connected" || event.type === "you") showName();
    if (event.type === "connection_problem") {
      showsProblem = true;
      setText(notice, event.message);
      setTimeout(() => ((showsProblem = false), showConnection()), PROBLEM_NOTICE_MS);
    }
    if (event.type === "connected" && !showsProblem) showConnection();
    if (event.type === "disconnected") setTimeout(() => showsProblem || showConnection(), DISCONNECT_NOTICE_DELAY_MS);
  });

  const logo = h("a", { class: "logo", href: urlOf(""), "aria-label": "oxo, new game" }, "o", h("b", {}, "x"), "o");
  const navLink = (/** @type {string} */ path, /** @type {string} */ label) =>
    h("a", { class: "button plain", href: urlOf(path) }, label);
  const nav = h("nav", { "aria-label": "Site" }, navLink("lobby", "Lobby"), navLink("my", "My games"), name, sound);
  return h("header", {}, logo, nav, notice);
}
