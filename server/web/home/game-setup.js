// The choice of a board: presets first, then each setting by itself.

import { thumbnail } from "../components/preset-button.js";
import { field, h, range, setOptions, setText } from "../lib/dom.js";
import { getStored, setStored } from "../lib/storage.js";
import {
  CLOCKS,
  PRESETS,
  SIZES,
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
  #presets = PRESETS.map(({ name, picture, size, k, players }) =>
    h(
      "button",
      { type: "button", class: "preset card", click: () => this.#change({ size, k, players }) },
      thumbnail(picture),
      h("b", {}, name),
      h("small", {}, `${size}×${size}${players > 2 ? ` for ${players}` : ""}`),
    ),
  );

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

  /** @param {(settings: Settings) => void} onChange */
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
    setOptions(
      this.#size,
      SIZES.map((it) => [it, `${it}×${it}`]),
      size,
    );
    setOptions(
      this.#k,
      range(3, size).map((it) => [it, String(it)]),
      k,
    );
    setOptions(
      this.#players,
      range(2, size - 1).map((it) => [it, String(it)]),
      players,
    );
    setOptions(
      this.#clock,
      ["", ...CLOCKS].map((it) => [it, it ? `${it.replace("+", " min + ")} s` : "None"]),
      clock,
    );
    setText(this.#warning, drawWarning(this.settings));
    for (const [index, preset] of PRESETS.entries()) {
      const isChosen = preset.size === size && preset.k === k && preset.players === players;
      this.#presets[index].setAttribute("aria-pressed", String(isChosen));
    }
    this.onChange(this.settings);
  }
}
