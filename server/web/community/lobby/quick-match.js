// Quick match: one click on a board, and then a wait.

import { go } from "../../lib/navigation.js";
import { button, fill, h, setText } from "../../lib/dom.js";
import { creation, newKey } from "../../net/room-client.js";
import { miniature } from "../../home/game-setup.js";
import { PRESETS } from "../../model/settings.js";
import { checkbox } from "../shared/layout.js";
import { propose, termsChooser } from "../challenges/challenge-dialog.js";

/** @import { Seek } from "protocol" */
/** @import { Visit } from "../../main.js" */

/** @param {Visit} visit */
export function quickMatch({ link, signal }) {
  /** @type {Seek | undefined} */
  let wish;
  const terms = termsChooser(true);
  const [botsLabel, bots] = checkbox("A bot will do");
  const choices = () => ({ ...terms.read(), bots: bots.checked && !terms.read().rated, key: newKey() });
  const status = h("p", { role: "status" });
  const ways = h("div", { class: "buttons" });
  const waiting = h("div", { class: "waiting" }, status, ways);
  const cancel = button("Stop looking", () => want(undefined));
  const boards = PRESETS.map(({ name, picture, size, k, players }) => {
    const click = () => want({ size, k, players, ...choices() });
    const about = h("small", {}, `${size}×${size}${players > 2 ? ` for ${players}` : ""}`);
    return h(
      "button",
      { type: "button", class: "preset card", "aria-pressed": "false", click },
      miniature(picture),
      h("b", {}, name),
      about,
    );
  });

  /** @param {Seek | undefined} wanted */
  async function want(wanted) {
    wish = wanted;
    boards.forEach((board, index) => board.setAttribute("aria-pressed", String(PRESETS[index].size === wish?.size)));
    waiting.classList.toggle("card", Boolean(wish));
    setText(status, wish ? "Looking for an opponent…" : "");
    fill(ways, wish && cancel);
    const answer = await link.ask(wish ? { ...wish, type: "seek" } : { type: "unseek" });
    if (answer.type !== "error" || !wanted) return;
    await want(undefined);
    setText(status, answer.message);
  }

  /** @param {string} level */
  async function playComputer(level) {
    const { size, k, players, clock } = wish ?? {};
    want(undefined);
    const opponents = Array((players ?? 2) - 1).fill(level);
    const answer = await link.ask(creation({ size, k, players, clock, opponents, first: "random" }));
    if (answer.type === "state" && !signal.aborted) go(`r/${answer.room}`);
  }

  link.listen((news) => {
    if (news.type === "up" && wish) want(wish);
    if (news.type !== "unmatched" || !wish) return;
    const level = news.opponent;
    setText(status, "Nobody has come yet. Still looking…");
    fill(ways, level && button(`Play the computer (${level})`, () => playComputer(level), "primary"), cancel);
  }, signal);
  signal.addEventListener("abort", () => wish && link.ask({ type: "unseek" }));
  terms.element.addEventListener("change", () => wish && want({ ...wish, ...choices() }));
  const keepRatedApart = () => (bots.disabled = terms.read().rated);
  terms.element.addEventListener("change", keepRatedApart);
  keepRatedApart();
  terms.element.append(
    botsLabel,
    button("Open a seat…", () => propose(link)),
  );
  return [
    h("div", { class: "presets", role: "group", "aria-label": "Quick match" }, ...boards),
    terms.element,
    waiting,
  ];
}
