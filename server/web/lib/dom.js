// Helpers that build and update DOM elements. Text always goes in as text nodes, so user input is never parsed as HTML.

/** @import { Tag } from "protocol" */

/** @typedef {Node | string | false | null | undefined} Child A falsy child is skipped. */
/** @typedef {[value: string | number, label: string]} SelectOption One option of a `<select>`. */

/**
 * Creates an element, in the style of hyperscript: `h("a", { href }, "Label")`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => void)>} [attributes]
 *   A function is added as a listener for the event of that name. False and undefined leave the attribute out.
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  setChildren(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...Child} children
 */
export function setChildren(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * Sets an element's text only if it differs, because a live region would announce the same text again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {string} [className]
 */
export function button(label, click, className) {
  return h("button", { type: "button", class: `button ${className ?? ""}`, click }, label);
}

let lastFieldId = 0;

/**
 * Wraps a form control with its label.
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.id = `field-${++lastFieldId}`;
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control);
}

/**
 * @param {string} label
 * @param {boolean} [checked]
 * @returns {[HTMLLabelElement, HTMLInputElement]}
 */
export function checkbox(label, checked = false) {
  const box = h("input", { type: "checkbox", checked });
  return [h("label", {}, box, label), box];
}

/**
 * Sets the options and the value of a `<select>`. The options are rebuilt only if they have changed.
 * @param {HTMLSelectElement} select
 * @param {SelectOption[]} options
 * @param {string | number} selected
 */
export function setOptions(select, options, selected) {
  const key = JSON.stringify(options);
  if (select.dataset.options !== key)
    setChildren(select, ...options.map(([value, label]) => h("option", { value }, label)));
  select.dataset.options = key;
  select.value = String(selected);
}

/**
 * The whole numbers from `first` to `last`, inclusive.
 * @param {number} first
 * @param {number} last
 */
export function range(first, last) {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/**
 * The options of a `<select>` that offers each whole number from `first` to `last`.
 * @param {number} first
 * @param {number} last
 * @returns {SelectOption[]}
 */
export function numberOptions(first, last) {
  return range(first, last).map((number) => [number, String(number)]);
}

/**
 * Whether `target` is a form control or a dialog. Keys pressed there are its own, and must not act as shortcuts.
 * @param {EventTarget | null} target
 */
export function handlesOwnKeys(target) {
  return target instanceof Element && target.closest("input, select, textarea, dialog") !== null;
}
