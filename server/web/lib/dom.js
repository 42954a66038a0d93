// Building elements. Text always goes in as text nodes, so nothing that a user wrote is ever parsed.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => void)>} [attributes]
 *   A function is a listener, under the event's name. False and undefined leave the attribute out.
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * Leaves unchanged text alone, as a live region would announce it again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {string} [kind]
 */
export function button(label, click, kind) {
  return h("button", { type: "button", class: `button ${kind ?? ""}`, click }, label);
}

let fields = 0;

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.id = `field-${++fields}`;
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control);
}

/**
 * @param {HTMLSelectElement} select
 * @param {[value: string | number, label: string][]} choices
 * @param {string | number} chosen
 */
export function setChoices(select, choices, chosen) {
  const key = JSON.stringify(choices);
  if (select.dataset.choices !== key) fill(select, ...choices.map(([value, label]) => h("option", { value }, label)));
  select.dataset.choices = key;
  select.value = String(chosen);
}

/**
 * @param {number} first
 * @param {number} last
 */
export function range(first, last) {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/**
 * Whether keys pressed at `target` are text or a choice, rather than shortcuts.
 * @param {EventTarget | null} target
 */
export function takesKeys(target) {
  return target instanceof Element && target.closest("input, select, dialog") !== null;
}
