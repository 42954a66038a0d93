// The form for a new game's settings: the presets, and below them each setting on its own. It remembers the last
// choice.

import { presetButton } from "../components/preset-button.js";
import { checkbox, field, h, numberOptions, setOptions, setText } from "../lib/dom.js";
import { getStored, setStored } from "../lib/storage.js";
import {
  CLOCK_OPTIONS,
  FIRST_OPTIONS,
  PRESETS,
  SIZE_OPTIONS,
  drawWarning,
  settingsFromQuery,
  settingsToQuery,
  symbolProblem,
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
  #first = h("select", { change: () => this.#change({ first: /** @type {First} */ (this.#first.value) }) });
  #hints = checkbox("Allow hints against a friend, shown to both");
  #symbolError = h("p", { class: "error", role: "alert" });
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
    this.#symbolError,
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
        this.#hints[0],
      ),
    ),
    this.#warning,
  );

  /** @param {(settings: Settings) => void} onChange Called at once, and after every change. */
  constructor(onChange) {
    this.onChange = onChange;
    this.#render();
  }

  /** Whether a game against a friend allows hints. This is not remembered, so that they are never on by accident. */
  get allowsHints() {
    return this.#hints[1].checked;
  }

  /** Returns whether the settings can be played. If not, it moves the focus to the field that is wrong. */
  validate() {
    const isValid = !symbolProblem(this.settings.symbol);
    if (!isValid) this.#symbol.focus();
    return isValid;
  }

  /** @param {Partial<Settings>} changes */
  #change(changes) {
    const query = settingsToQuery({ ...this.settings, ...changes });
    this.settings = settingsFromQuery(query);
    // Who starts is chosen anew for each game.
    query.delete("first");
    if (symbolProblem(this.settings.symbol)) query.delete("symbol");
    setStored("settings", query.toString());
    this.#render();
  }

  #render() {
    const { size, k, players, clock, first, symbol } = this.settings;
    setOptions(this.#size, SIZE_OPTIONS, size);
    setOptions(this.#k, numberOptions(3, size), k);
    setOptions(this.#players, numberOptions(2, size - 1), players);
    setOptions(this.#clock, [["", "None"], ...CLOCK_OPTIONS], clock);
    setOptions(this.#first, FIRST_OPTIONS, first);
    setText(this.#symbolError, symbolProblem(symbol));
    this.#symbol.setAttribute("aria-invalid", String(Boolean(symbolProblem(symbol))));
    setText(this.#warning, drawWarning(this.settings));
    for (const [index, preset] of PRESETS.entries()) {
      const isChosen = preset.size === size && preset.k === k && preset.players === players;
      this.#presets[index].setAttribute("aria-pressed", String(isChosen));
    }
    this.onChange(this.settings);
  }
}
