// The form for a new game's settings: the presets, and below them each setting on its own. It remembers the last
// choice.

import { presetButton } from "../components/preset-button.js";
import { field, h, numberOptions, setOptions, setText } from "../lib/dom.js";
import { getStored, setStored } from "../lib/storage.js";
import {
  CLOCK_OPTIONS,
  PRESETS,
  SIZE_OPTIONS,
  drawWarning,
  settingsFromQuery,
  settingsToQuery,
  withSize,
} from "../model/settings.js";

/** @import { First } from "protocol" */
/** @import { Settings } from "../model/settings.js" */

export class GameSetup {
  settings = settingsFromQuery(new URLSearchParams(getStored("settings")));
  #size = h("select", { change: () => this.#change(withSize(this.settings, Number(this.#size.value))) });
  #k = h("select", { change: () => this.#change({ k: Number(this.#k.value) }) });
  #players = h("select", { change: () => this.#change({ players: Number(this.#players.value) }) });
  #clock = h("select", { change: () => this.#change({ clock: this.#clock.value }) });
  #symbol = h("input", {
    placeholder: "X",
    maxlength: 30,
    autocomplete: "off",
    value: this.settings.symbol,
    input: () => this.#change({ symbol: this.#symbol.value }),
  });
  #exact = h("input", {
    type: "checkbox",
    checked: this.settings.exact,
    change: () => this.#change({ exact: this.#exact.checked }),
  });
  #early = h("input", {
    type: "checkbox",
    checked: this.settings.early,
    change: () => this.#change({ early: this.#early.checked }),
  });
  #first = h("select");
  #warning = h("p", { class: "muted", "aria-live": "polite" });
  #presets = PRESETS.map((preset) => {
    const { size, k, players } = preset;
    return presetButton(preset, () => this.#change({ size, k, players }));
  });

  element = h(
    "div",
    { class: "stack" },
    h("div", { class: "presets", role: "group", "aria-label": "Presets" }, ...this.#presets),
    h(
      "div",
      { class: "settings" },
      field("Size", this.#size),
      field("In a row", this.#k),
      field("Players", this.#players),
      field("Symbol", this.#symbol),
      field("Clock", this.#clock),
    ),
    h(
      "details",
      { open: this.settings.exact || this.settings.early },
      h("summary", {}, "More rules"),
      h(
        "div",
        { class: "options" },
        field("Who starts", this.#first),
        h("label", {}, this.#exact, "A longer line does not win"),
        h("label", {}, this.#early, "Draw once no line is possible"),
      ),
    ),
    this.#warning,
  );

  /** @param {(settings: Settings) => void} onChange Called at once, and after every change. */
  constructor(onChange) {
    this.onChange = onChange;
    setOptions(
      this.#first,
      [
        ["creator", "You"],
        ["opponent", "Your opponent"],
        ["random", "Drawn by lot"],
      ],
      "creator",
    );
    this.#render();
  }

  /** Who moves first. Unlike `settings`, this is not remembered. */
  get first() {
    return /** @type {First} */ (this.#first.value);
  }

  /** @param {Partial<Settings>} changes */
  #change(changes) {
    const query = settingsToQuery({ ...this.settings, ...changes });
    this.settings = settingsFromQuery(query);
    setStored("settings", query.toString());
    this.#render();
  }

  #render() {
    const { size, k, players, clock } = this.settings;
    setOptions(this.#size, SIZE_OPTIONS, size);
    setOptions(this.#k, numberOptions(3, size), k);
    setOptions(this.#players, numberOptions(2, size - 1), players);
    setOptions(this.#clock, [["", "None"], ...CLOCK_OPTIONS], clock);
    setText(this.#warning, drawWarning(this.settings));
    for (const [index, preset] of PRESETS.entries()) {
      const isChosen = preset.size === size && preset.k === k && preset.players === players;
      this.#presets[index].setAttribute("aria-pressed", String(isChosen));
    }
    this.onChange(this.settings);
  }
}
