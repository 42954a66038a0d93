// The form for a new game's settings: the gallery of games, the common settings below it, and the rest folded away. It
// remembers the last choice.

import { gallery } from "../components/gallery.js";
import { rulesButton } from "../dialogs/rules-button.js";
import { RulesetFields } from "../components/ruleset-fields.js";
import { checkbox, field, h, numberOptions, setOptions, setText } from "../lib/dom.js";
import { getStored, setStored } from "../lib/storage.js";
import { gameOf, lackedBy, variantOf } from "../model/ruleset.js";
import {
  CLOCK_OPTIONS,
  FIRST_OPTIONS,
  drawWarning,
  settingsFromQuery,
  settingsOfGame,
  settingsToQuery,
  symbolProblem,
  toRuleset,
  withChanges,
} from "../model/settings.js";
import { GAMES } from "../model/variants.js";

/** @import { First } from "protocol" */
/** @import { PageContext } from "../components/page.js" */
/** @import { Settings } from "../model/settings.js" */

export class GameSetup {
  settings = settingsFromQuery(new URLSearchParams(getStored("settings")));
  #players = h("select", { change: () => this.#change({ players: Number(this.#players.value) }) });
  #clock = h("select", { change: () => this.#change({ clock: this.#clock.value }) });
  #symbol = h("input", {
    placeholder: "X",
    maxlength: 30,
    autocomplete: "off",
    value: this.settings.symbol,
    input: () => this.#change({ symbol: this.#symbol.value }),
  });
  #early = h("input", {
    type: "checkbox",
    change: () => this.#change({ early: this.#early.checked }),
  });
  #first = h("select", { change: () => this.#change({ first: /** @type {First} */ (this.#first.value) }) });
  #hints = checkbox("Allow hints against a friend, shown to both");
  #symbolError = h("p", { class: "error", role: "alert" });
  #warning = h("p", { class: "muted", "aria-live": "polite" });
  #gallery;
  #fields;

  /**
   * @param {PageContext} context
   * @param {(settings: Settings) => void} onChange Called at once, and after every change.
   */
  constructor(context, onChange) {
    const { connection, signal } = context;
    this.onChange = onChange;
    this.#gallery = gallery(context, "Presets", (game) => this.#change(settingsOfGame(game)));
    this.#fields = new RulesetFields(connection, (changes) => this.#change(changes));
    this.element = this.#layOut(rulesButton(context, () => toRuleset(this.settings)));
    // The remembered game may be one that the server can no longer play.
    const fitToServer = () =>
      lackedBy(connection.welcome, toRuleset(this.settings)) ? this.#change(settingsOfGame(GAMES[0])) : this.#render();
    connection.subscribe(({ type }) => type === "connected" && fitToServer(), signal);
    fitToServer();
  }

  /** @param {HTMLElement} rules The button that shows the rules. */
  #layOut(rules) {
    const { size, rows, k, opening, start, exact } = this.#fields;
    // A remembered rule must not be hidden, unless it is part of the game that the gallery shows as chosen.
    const usual = gameOf(this.settings)?.ruleset;
    const isUnusual = (/** @type {"exact" | "opening_rule"} */ name) => Boolean(this.settings[name] && !usual?.[name]);
    const more = h(
      "details",
      { open: this.settings.early || isUnusual("exact") || isUnusual("opening_rule") },
      h("summary", {}, "More rules"),
      h(
        "div",
        { class: "options" },
        rows,
        opening,
        field("Who starts", this.#first),
        start,
        exact,
        h("label", {}, this.#early, "Draw once no line is possible"),
        this.#hints[0],
      ),
    );
    const common = [field("Players", this.#players), field("Symbol", this.#symbol), field("Clock", this.#clock)];
    return h(
      "div",
      { class: "stack" },
      this.#gallery.element,
      h("div", { class: "settings" }, size, k, ...common),
      this.#symbolError,
      h("div", { class: "more-rules" }, rules, more),
      this.#warning,
    );
  }

  /** Whether a game against a friend allows hints. This is not remembered, so that they are never on by accident. */
  get allowsHints() {
    return this.#hints[1].checked;
  }

  /** Returns whether the settings can be played. If not, it moves the focus to the field that is wrong. */
  validate() {
    const isValid = !symbolProblem(this.settings.symbol);
    if (!isValid) this.#symbol.focus();
    return isValid && this.#fields.validate();
  }

  /** @param {Partial<Settings>} changes */
  #change(changes) {
    this.settings = withChanges(this.settings, changes);
    const query = settingsToQuery(this.settings);
    // Who starts, and from which position, is chosen anew for each game.
    query.delete("first");
    query.delete("start");
    if (symbolProblem(this.settings.symbol)) query.delete("symbol");
    setStored("settings", query.toString());
    this.#render();
  }

  #render() {
    const { size, players, clock, first, symbol, early } = this.settings;
    const { shape, isForTwo = false } = variantOf(this.settings);
    this.#gallery.select(gameOf(this.settings));
    this.#fields.render(this.settings);
    this.#players.disabled = isForTwo || (players === 2 && this.settings.opening_rule !== "");
    this.#early.checked = early;
    this.#early.disabled = shape === "fixed";
    setOptions(this.#players, numberOptions(2, size - 1), players);
    setOptions(this.#clock, [["", "None"], ...CLOCK_OPTIONS], clock);
    setOptions(this.#first, FIRST_OPTIONS, first);
    setText(this.#symbolError, symbolProblem(symbol));
    this.#symbol.setAttribute("aria-invalid", String(Boolean(symbolProblem(symbol))));
    setText(this.#warning, drawWarning(this.settings));
    this.onChange(this.settings);
  }
}
