// The bar above every screen, and the notice about the connection.

import { urlOf } from "../lib/navigation.js";
import { button, h, setText } from "../lib/dom.js";
import { allowSound, isSoundOn, setSound } from "../lib/sound.js";

/** @import { Link } from "../net/connection.js" */

/** A break shorter than this is not worth a word. */
const BLIP_MS = 700;
const TROUBLE_MS = 12_000;

/** @param {Link} link */
export function header(link) {
  const showName = () => setText(name, link.identity.name);
  const name = button(
    link.identity.name,
    async () => (await import("../community/account/account-dialog.js")).openAccount(link),
    "plain name",
  );
  name.title = "Your name";
  name.dir = "auto";

  const sound = h("button", { type: "button", class: "button plain sound", "aria-label": "Sound", title: "Sound" });
  const showSound = () => sound.setAttribute("aria-pressed", String(isSoundOn()));
  sound.addEventListener("click", () => (setSound(!isSoundOn()), allowSound(), showSound()));
  showSound();

  const notice = h("p", { class: "connection", role: "status" });
  const showConnection = () => setText(notice, link.isUp ? "" : link.welcome ? "Reconnecting…" : "Connecting…");
  let hasTrouble = false;
  link.listen((news) => {
    if (news.type === "up" || news.type === "you") showName();
    if (news.type === "trouble") {
      hasTrouble = true;
      setText(notice, news.message);
      setTimeout(() => ((hasTrouble = false), showConnection()), TROUBLE_MS);
    }
    if (news.type === "up" && !hasTrouble) showConnection();
    if (news.type === "down") setTimeout(() => hasTrouble || showConnection(), BLIP_MS);
  });

  const logo = h("a", { class: "logo", href: urlOf(""), "aria-label": "oxo, new game" }, "o", h("b", {}, "x"), "o");
  const to = (/** @type {string} */ path, /** @type {string} */ label) =>
    h("a", { class: "button plain", href: urlOf(path) }, label);
  const nav = h("nav", { "aria-label": "Site" }, to("lobby", "Lobby"), to("my", "My games"), name, sound);
  return h("header", {}, logo, nav, notice);
}
