// The form controls for a ruleset, which the home page, the one-screen game and the form for a tournament each lay out
// in their own way. A control that does not apply to the chosen variant keeps its place, and is disabled.

import { checkbox, field, h, numberOptions, setOptions, setText } from "../lib/dom.js";
import { lackedBy, openingRuleOf, parseStart, rowsOf, variantOf } from "../model/ruleset.js";
import { SIZES, withOpeningRule, withSize } from "../model/settings.js";
import { OPENING_RULES } from "../model/variants.js";

/** @import { Settings } from "../model/settings.js" */
/** @import { Connection } from "../net/connection.js" */

export class RulesetFields {
  #connection;
  /** @type {Settings | undefined} */
  #settings;
  #size = h("select", {
    change: () => this.#settings && this.onChange(withSize(this.#settings, Number(this.#size.value))),
  });
  #rows = h("select", { change: () => this.onChange({ rows: Number(this.#rows.value) }) });
  #k = h("select", { change: () => this.onChange({ k: Number(this.#k.value) }) });
  #opening = h("select", {
    change: () => this.#settings && this.onChange(withOpeningRule(this.#settings, this.#opening.value)),
  });
  #start = h("input", {
    placeholder: "b2 c3",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    input: () => this.onChange({ start: this.#start.value }),
  });
  #exact = checkbox("");
  #exactText = h("span");
  #startError = h("p", { class: "error", role: "alert" });
  #startHelp = h(
    "small",
    { id: "start-help" },
    "Moves already made, in turn: a letter for the column, and the row from 1 at the bottom.",
  );

  size = field("Size", this.#size);
  rows = field("Rows", this.#rows);
  k = field("In a row", this.#k);
  opening = field("Opening rule", this.#opening);
  start = field("Starting position", this.#start);
  exact = this.#exact[0];

  /**
   * @param {Connection} connection
   * @param {(changes: Partial<Settings>) => void} onChange
   */
  constructor(connection, onChange) {
    this.#connection = connection;
    this.onChange = onChange;
    this.#exact[1].addEventListener("change", () => onChange({ exact: this.#exact[1].checked }));
    this.exact.append(this.#exactText);
    this.#start.setAttribute("aria-describedby", this.#startHelp.id);
    this.start.classList.add("wide");
    this.start.append(this.#startHelp, this.#startError);
  }

  /** @param {Settings} settings */
  render(settings) {
    this.#settings = settings;
    const { size, rows, k, exact, opening_rule, start } = settings;
    const { shape, lineLoses } = variantOf(settings);
    const shortest = Math.min(k, openingRuleOf(settings)?.minK ?? SIZES[0]);
    const sizes = SIZES.filter((it) => it >= shortest);
    setOptions(
      this.#size,
      sizes.map((it) => [it, `${it}×${rows || it}`]),
      size,
    );
    setOptions(this.#rows, numberOptions(SIZES[0], Math.max(...SIZES)), rowsOf(settings));
    setOptions(this.#k, numberOptions(shortest, size), k);
    const rules = OPENING_RULES.filter(
      ({ name, minK }) =>
        !lackedBy(this.#connection.welcome, { opening_rule: name }) && (shape !== "fixed" || k >= minK),
    );
    setOptions(
      this.#opening,
      [["", "None"], ...rules.map((it) => /** @type {[string, string]} */ ([it.name, it.title]))],
      opening_rule,
    );
    this.#opening.disabled = rules.length === 0;
    this.#exact[1].checked = exact;
    setText(this.#exactText, `A longer line does not ${lineLoses ? "lose" : "win"}`);
    this.#size.disabled = this.#k.disabled = this.#exact[1].disabled = shape === "fixed";
    this.#rows.disabled = shape !== "rectangle";
    if (this.#start.value !== start) this.#start.value = start;
    // A cell that is half typed is no mistake yet, so only `validate` brings up an error. Here one is kept up to date.
    if (this.#startError.textContent) this.#checkStart();
  }

  /** Returns whether the starting position can be read. If not, it unfolds that field and moves the focus to it. */
  validate() {
    if (this.#checkStart()) return true;
    this.#start.closest("details")?.setAttribute("open", "");
    this.#start.focus();
    return false;
  }

  /** Shows what is wrong with the starting position, and returns true if nothing is. */
  #checkStart() {
    const problem = this.#settings ? parseStart(this.#start.value, this.#settings).problem : "";
    setText(this.#startError, problem);
    this.#start.setAttribute("aria-invalid", String(Boolean(problem)));
    return !problem;
  }
}
