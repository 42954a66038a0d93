// The form for a quick match: the user picks a preset board. The search itself is part of the model of the player, and
// its progress is shown in the notice area.

import { presetButton } from "../../components/preset-button.js";
import { button, checkbox, h } from "../../lib/dom.js";
import { PRESETS } from "../../model/settings.js";
import { openChallengeDialog } from "../challenges/challenge-dialog.js";
import { matchOptions } from "../challenges/match-options.js";

/** @import { PageContext } from "../../components/page.js" */

/** @param {PageContext} context */
export function quickMatch({ connection, player: { search }, signal }) {
  const options = matchOptions(true);
  const [botsLabel, bots] = checkbox("A bot will do");
  const choices = () => ({ ...options.read(), bots: bots.checked && !options.read().rated });
  const presetButtons = PRESETS.map((preset) => {
    const { size, k, players } = preset;
    return presetButton(preset, () => search.start({ size, k, players, ...choices() }));
  });

  function render() {
    const { request } = search;
    for (const [index, { size, k, players }] of PRESETS.entries()) {
      const isSought = size === request?.size && k === request.k && players === request.players;
      presetButtons[index].setAttribute("aria-pressed", String(isSought));
    }
    bots.disabled = options.read().rated;
  }

  search.subscribe(render, signal);
  signal.addEventListener("abort", () => search.stop());
  options.element.addEventListener("change", () => {
    if (search.request) search.start({ ...search.request, ...choices() });
    render();
  });
  options.element.append(
    botsLabel,
    button("Open a seat…", () => openChallengeDialog(connection)),
  );
  render();
  return [
    h("div", { class: "presets", role: "group", "aria-label": "Quick match" }, ...presetButtons),
    options.element,
  ];
}
