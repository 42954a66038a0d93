// The options that challenges and quick matches share: the clock, and whether the game is rated. Both are remembered.

import { checkbox, field, h, setOptions } from "../../lib/dom.js";
import { getStored, setStored } from "../../lib/storage.js";
import { CLOCKS, CLOCK_OPTIONS, parseClock } from "../../model/settings.js";

/** @param {boolean} canBeRated */
export function matchOptions(canBeRated) {
  const clock = h("select", { change: () => setStored("clock", clock.value) });
  setOptions(clock, CLOCK_OPTIONS, CLOCKS.find((it) => it === getStored("clock")) ?? "3+2");
  const wasRated = () => canBeRated && getStored("rated") === "true";
  const [label, rated] = checkbox("Rated", wasRated());
  rated.addEventListener("change", () => setStored("rated", String(rated.checked)));
  const read = () => ({ clock: parseClock(clock.value), rated: rated.checked });
  return {
    element: h("div", { class: "options" }, field("Clock", clock), canBeRated && label),
    read,
    /** @param {boolean} hasRatings Whether the chosen game has ratings. If not, "Rated" is cleared and disabled. */
    allowRated(hasRatings) {
      if (rated.disabled === hasRatings) rated.checked = hasRatings && wasRated();
      rated.disabled = !hasRatings;
    },
  };
}
