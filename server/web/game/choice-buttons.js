// The buttons for a choice that an opening rule asks for. Each says what follows from it.

import { stoneClass } from "../components/mark.js";
import { h } from "../lib/dom.js";
import { CHOICE_TEXTS } from "../model/opening.js";

/** @import { Choice } from "protocol" */

/** @param {(choice: Choice) => void} onChoose */
export function choiceButtons(onChoose) {
  const all = /** @type {Choice[]} */ (Object.keys(CHOICE_TEXTS));
  const buttons = all.map((choice) =>
    h(
      "button",
      { type: "button", class: "button", "data-testid": `choose-${choice}`, click: () => onChoose(choice) },
      h(
        "span",
        { class: "choice-label" },
        choice !== "more" && h("span", { class: `badge ${stoneClass(choice)}` }),
        CHOICE_TEXTS[choice].label,
      ),
      h("small", {}, CHOICE_TEXTS[choice].effect),
    ),
  );
  const element = h("div", { class: "choices", role: "group", "aria-label": "Your choice", hidden: true }, ...buttons);
  return {
    element,
    /**
     * @param {Choice[]} choices Those that the user can make now.
     * @param {Choice | null} [hinted]
     */
    render(choices, hinted) {
      element.hidden = choices.length === 0;
      for (const [index, choice] of all.entries()) {
        buttons[index].hidden = !choices.includes(choice);
        buttons[index].classList.toggle("is-hinted", choice === hinted);
      }
    },
  };
}
