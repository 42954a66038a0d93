// The button that shows a game's rules. The dialog is fetched when it is first needed.

import { h } from "../lib/dom.js";
import { importOnDemand, reloadIfServerIsUp } from "../net/on-demand.js";

/** @import { Ruleset } from "../model/ruleset.js" */
/** @import { PageContext } from "../components/page.js" */

/**
 * @param {PageContext} context
 * @param {() => Ruleset | undefined} currentRuleset
 */
export function rulesButton({ player, signal }, currentRuleset) {
  async function open() {
    const dialog = await importOnDemand(() => import("./rules-dialog.js"));
    const ruleset = currentRuleset();
    if (signal.aborted || !ruleset) return;
    if (dialog) return dialog.openRulesDialog(ruleset);
    const actions = [{ label: "Reload", run: reloadIfServerIsUp }];
    player.notices.post("load failure", "The rules could not be loaded, because the connection broke.", { actions });
  }
  const label = "How to play";
  return h("button", { type: "button", class: "button plain rules-button", "aria-label": label, click: open }, label);
}
