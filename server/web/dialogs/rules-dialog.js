// The dialog with a game's rules: a picture and a few lines for its variant, and the same for its opening rule.

import { drawPicture } from "../components/picture.js";
import { h } from "../lib/dom.js";
import { describeLine, openingRuleOf, startLength, variantOf } from "../model/ruleset.js";
import { formatRules } from "../model/text.js";
import { PLAIN } from "../model/variants.js";
import { openDialog } from "./dialog.js";

/** @import { Ruleset } from "../model/ruleset.js" */
/** @import { Picture } from "../model/variants.js" */

/** @param {Ruleset} ruleset */
export function openRulesDialog(ruleset) {
  const [variant, opening] = [variantOf(ruleset), openingRuleOf(ruleset)];
  const rules = variant.rules.map((text) => text.replace("{line}", describeLine(ruleset)));
  if (ruleset.exact) rules.push("A longer line does not count.");
  if (startLength(ruleset) > 0) rules.push("The game begins from a set position, whose moves cannot be undone.");
  // The plain picture has X and O, which a game with an opening rule does not use.
  const picture = opening && variant === PLAIN ? undefined : variant.picture;
  // The heading takes the focus, so that a long dialog opens at its top.
  const heading = h("h2", { tabindex: -1, autofocus: true }, formatRules(ruleset));
  openDialog(
    "How to play",
    heading,
    ...explanation(rules, picture),
    ...(opening ? [h("h2", {}, `The opening: ${opening.title}`), ...explanation(opening.rules, opening.picture)] : []),
  );
}

/**
 * @param {string[]} rules
 * @param {Picture} [picture]
 */
function explanation(rules, picture) {
  return [
    picture && h("figure", {}, drawPicture(picture), h("figcaption", { class: "muted" }, picture.caption)),
    ...rules.map((text) => h("p", {}, text)),
  ];
}
