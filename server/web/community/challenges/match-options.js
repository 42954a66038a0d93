// TODO

import { field, h, setOptions } from "../../lib/dom.js";
import { getStored, setStored } from "../../lib/storage.js";
import { CLOCKS } from "../../model/settings.js";
import { checkbox } from "../shared/controls.js";

/** @param {boolean} canBeRated */
export function matchOptions(canBeRated) {
  const clock = h("select", { change: () => setStored("clock", clock.value) });
  setOptions(
    clock,
    CLOCKS.map((it) => [it, `${it.replace("+", " min + ")} s`]),
    CLOCKS.find((it) => it === getStored("clock")) ?? "3+2",
  );
  const [label, rated] = checkbox("Rated", canBeRated && getStored("rated") === "true");
  rated.addEventListener("change", () => setStored("rated", String(rated.checked)));
  const read = () => {
    const [minutes, seconds] = clock.value.split("+").map(Number);
    return { clock: { initial_ms: minutes * 60_000, increment_ms: seconds * 1000 }, rated: rated.checked };
  };
  return { element: h("div", { class: "options" }, field("Clock", clock), canBeRated && label), read };
}
