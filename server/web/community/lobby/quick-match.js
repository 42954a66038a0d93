// The form for a quick match: the user picks a game from the gallery. The search itself is part of the model of the player, and
// its progress is shown in the notice area.

import { gallery } from "../../components/gallery.js";
import { button, checkbox } from "../../lib/dom.js";
import { isSameRuleset } from "../../model/ruleset.js";
import { GAMES } from "../../model/variants.js";
import { openChallengeDialog } from "../challenges/challenge-dialog.js";
import { matchOptions } from "../challenges/match-options.js";

/** @import { PageContext } from "../../components/page.js" */

/** @param {PageContext} context */
export function quickMatch(context) {
  const { connection, signal } = context;
  const { search } = context.player;
  const options = matchOptions(true);
  const [botsLabel, bots] = checkbox("A bot will do");
  const choices = () => ({ ...options.read(), bots: bots.checked && !options.read().rated });
  const games = gallery(context, "Quick match", ({ ruleset }) => search.start({ ...ruleset, ...choices() }));

  function render() {
    const { request } = search;
    games.select(request && GAMES.find(({ ruleset }) => isSameRuleset(ruleset, request)));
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
  return [games.element, options.element];
}
