// Quick match: the user picks a preset board, and waits in the server's queue for an opponent.

import { presetButton } from "../../components/preset-button.js";
import { button, h, setChildren, setText } from "../../lib/dom.js";
import { navigate } from "../../lib/navigation.js";
import { PRESETS } from "../../model/settings.js";
import { createMessage, newIdempotencyKey } from "../../net/room-client.js";
import { openChallengeDialog } from "../challenges/challenge-dialog.js";
import { matchOptions } from "../challenges/match-options.js";
import { checkbox } from "../shared/controls.js";

/** @import { Seek } from "protocol" */
/** @import { PageContext } from "../../components/page.js" */

/** @param {PageContext} context */
export function quickMatch({ connection, signal }) {
  /** @type {Seek | undefined} The search in progress. It is sent again after a reconnect. */
  let search;
  const options = matchOptions(true);
  const [botsLabel, bots] = checkbox("A bot will do");
  const choices = () => ({ ...options.read(), bots: bots.checked && !options.read().rated, key: newIdempotencyKey() });
  const status = h("p", { role: "status" });
  const buttons = h("div", { class: "buttons" });
  const searchStatus = h("div", { class: "search-status" }, status, buttons);
  const cancel = button("Stop looking", () => setSearch(undefined));
  const presetButtons = PRESETS.map((preset) => {
    const { size, k, players } = preset;
    return presetButton(preset, () => setSearch({ size, k, players, ...choices() }));
  });

  /**
   * Starts or changes the search, or cancels it if `wanted` is undefined.
   * @param {Seek | undefined} wanted
   */
  async function setSearch(wanted) {
    search = wanted;
    presetButtons.forEach((element, index) =>
      element.setAttribute("aria-pressed", String(PRESETS[index].size === search?.size)),
    );
    searchStatus.classList.toggle("card", Boolean(search));
    setText(status, search ? "Looking for an opponent…" : "");
    setChildren(buttons, search && cancel);
    const reply = await connection.request(search ? { ...search, type: "seek" } : { type: "unseek" });
    if (reply.type !== "error" || !wanted) return;
    await setSearch(undefined);
    setText(status, reply.message);
  }

  /** @param {string} level */
  async function playComputer(level) {
    const { size, k, players, clock } = search ?? {};
    setSearch(undefined);
    const opponents = Array((players ?? 2) - 1).fill(level);
    const reply = await connection.request(createMessage({ size, k, players, clock, opponents, first: "random" }));
    if (reply.type === "state" && !signal.aborted) navigate(`r/${reply.room}`);
  }

  connection.subscribe((event) => {
    if (event.type === "connected" && search) setSearch(search);
    if (event.type !== "unmatched" || !search) return;
    const level = event.opponent;
    setText(status, "Nobody has come yet. Still looking…");
    setChildren(buttons, level && button(`Play the computer (${level})`, () => playComputer(level), "primary"), cancel);
  }, signal);
  signal.addEventListener("abort", () => search && connection.request({ type: "unseek" }));
  options.element.addEventListener("change", () => search && setSearch({ ...search, ...choices() }));
  const disableBotsIfRated = () => (bots.disabled = options.read().rated);
  options.element.addEventListener("change", disableBotsIfRated);
  disableBotsIfRated();
  options.element.append(
    botsLabel,
    button("Open a seat…", () => openChallengeDialog(connection)),
  );
  return [
    h("div", { class: "presets", role: "group", "aria-label": "Quick match" }, ...presetButtons),
    options.element,
    searchStatus,
  ];
}
