// A link to another page of the app, styled as a button.

import { h } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";

/**
 * @param {string} label
 * @param {string} path Relative to the app's root.
 * @param {string} [className]
 */
export function linkButton(label, path, className = "") {
  return h("a", { class: `button ${className}`, href: urlOf(path) }, label);
}
