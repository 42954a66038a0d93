// The form for a quick match: the user picks a game from the gallery. The search itself is part of the model of the
// player, and its progress is shown in the notice area.

import { gallery } from "../../components/gallery.js";
import { button, checkbox } from "../../lib/dom.js";
import { hasRatings, isSameRuleset } from "../../model/ruleset.js";
import { GAMES } from "../../model/variants.js";
import { openChallengeDialog } from "../challenges/challenge-dialog.js";
import { matchOptions } from "../challenges/match-options.js";

/** @import { PageContext } from "../../components/page.js" */
/** @import { Ruleset } from "../../model/ruleset.js" */

/** @param {PageContext} context */
export function quickMatch(context) {
  const { connection, signal } = context;
  const { search } = context.player;
  const options = matchOptions(true);
  const [botsLabel, bots] = checkbox("A bot will do");
  const games = gallery(context, "Quick match", ({ ruleset }) => seek(ruleset));

  /**
   * Starts a search with the form's options. A game that has no ratings is sought unrated, as its button says.
   * @param {Ruleset} ruleset
   */
  function seek(ruleset) {
    const { clock, rated } = options.read();
    search.start({ ...ruleset, clock, rated: rated && hasRatings(ruleset), bots: bots.checked && !rated });
  }

  function render() {
    const { request } = search;
    games.select(request && GAMES.find(({ ruleset }) => isSameRuleset(ruleset, request)));
    games.markUnrated(options.read().rated);
    bots.disabled = options.read().rated;
  }

  search.subscribe(render, signal);
  options.element.addEventListener("change", () => {
    if (search.request) seek(search.request);
    render();
  });
  options.element.append(
    botsLabel,
    button("Open a seat…", () => openChallengeDialog(connection)),
  );
  render();
  return [games.element, options.element];
}
