// The layout of the community pages: the row of tabs, titled sections and tables.

import { setTitle } from "../../components/page.js";
import { h } from "../../lib/dom.js";
import { urlOf } from "../../lib/navigation.js";

/** @import { PageContext } from "../../components/page.js" */
/** @import { Child } from "../../lib/dom.js" */

/**
 * Shows a community page below the row of tabs.
 * @param {PageContext} context
 * @param {string} title
 * @param {...Child} content
 */
export function showWithTabs({ connection, signal, show }, title, ...content) {
  if (signal.aborted) return;
  setTitle(title);
  const paths = {
    Lobby: "lobby",
    Tournaments: "tournaments",
    Leaderboard: "leaderboard",
    Profile: `p/${connection.welcome?.player}`,
  };
  const here = location.origin + location.pathname;
  const tabs = Object.entries(paths).map(([label, path]) =>
    h("a", { href: urlOf(path), "aria-current": urlOf(path) === here && "page" }, label),
  );
  show(
    h(
      "div",
      { class: "page community stack" },
      h("nav", { class: "tabs", "aria-label": "Sections" }, ...tabs),
      ...content,
    ),
  );
}

/**
 * @param {string} title
 * @param {...Child} content
 */
export function section(title, ...content) {
  return h("section", { class: "stack" }, h("h2", {}, title), ...content);
}

/**
 * A table in a card. The card can take the focus, so that a wide table can be scrolled by keyboard.
 * @param {string} caption
 * @param {Child[]} headings
 * @param {HTMLTableSectionElement} body
 * @param {string} [className]
 */
export function table(caption, headings, body, className = "") {
  const head = h("thead", {}, h("tr", {}, ...headings.map((it) => h("th", { scope: "col" }, it))));
  return h(
    "div",
    { class: `card table-card ${className}`, role: "group", "aria-label": caption, tabindex: 0 },
    h("table", {}, head, body),
  );
}

/**
 * A row of figures, each in a card with its name.
 * @param {Record<string, string | number>} figures
 */
export function counts(figures) {
  const cards = Object.entries(figures).map(([name, it]) =>
    h("div", { class: "card" }, h("dt", {}, name), h("dd", {}, String(it))),
  );
  return h("dl", { class: "counts" }, ...cards);
}

/** @param {...(string | number)} values */
export function tableCells(...values) {
  return values.map((value) => h("td", {}, String(value)));
}
