// What the hall's screens are made of.

import { navigate, urlOf } from "../../lib/navigation.js";
import { button, field, h } from "../../lib/dom.js";

/** @import { Handle } from "protocol" */
/** @import { Child } from "../../lib/dom.js" */
/** @import { PageContext } from "../../main.js" */

export const stylesLoaded = Promise.all(
  ["../../styles/community.css", "../../styles/tournament.css"].map(
    (name) =>
      new Promise((done) => {
        document.head.append(
          h("link", { rel: "stylesheet", href: new URL(name, import.meta.url).href, load: done, error: done }),
        );
      }),
  ),
);

export const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/**
 * A long name is cut short, but never its tag or its label.
 * @param {Handle} player
 */
export function playerName({ name, tag, bot }) {
  return h(
    "span",
    { class: "player-name" },
    h("bdi", {}, name),
    tag && h("small", {}, `#${tag}`),
    bot && h("small", { class: "label" }, "bot"),
  );
}

/** @param {Handle} player */
export function profileLink(player) {
  return h("a", { class: "profile-link", href: urlOf(`p/${player.player}`) }, playerName(player));
}

/**
 * One of the hall's screens, under its tabs.
 * @param {PageContext} context
 * @param {string} title
 * @param {...Child} content
 */
export function showWithTabs({ connection, show }, title, ...content) {
  document.title = `${title} · oxo`;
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

/** @param {...(string | number)} values */
export function tableCells(...values) {
  return values.map((value) => h("td", {}, String(value)));
}

/**
 * A button that adds the next page to `list`, and goes when there is none.
 * @param {string} label
 * @param {Element} list
 * @param {string | null} next
 * @param {(cursor: string) => Promise<[Node[], string | null]>} fetchPage
 */
export function loadMoreButton(label, list, next, fetchPage) {
  const more = button(label, async () => {
    more.disabled = true;
    const [rows, cursor] = await fetchPage(next ?? "");
    list.append(...rows);
    [next, more.disabled, more.hidden] = [cursor, false, cursor === null];
  });
  more.hidden = next === null;
  return more;
}

/**
 * As `fill`, but it keeps what has not changed, so that a live screen loses neither a click nor the keyboard's focus.
 * A button is kept whole or not at all, so two that do different things must differ in an attribute.
 * @param {Node} parent
 * @param {...Child} children
 */
export function patch(parent, ...children) {
  const wanted = children.flatMap((child) => (!child ? [] : typeof child === "string" ? new Text(child) : child));
  for (const [index, node] of wanted.entries()) {
    const old = parent.childNodes[index];
    if (!old) parent.appendChild(node);
    else if (old.isEqualNode(node)) continue;
    else if (node.nodeName !== "BUTTON" && old.cloneNode().isEqualNode(node.cloneNode()))
      patch(old, ...node.childNodes);
    else old.replaceWith(node);
  }
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * @param {string} label
 * @param {...Child} content
 */
export function openDialog(label, ...content) {
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { class: "card stack", "aria-label": label, close: () => dialog.remove() }, ...content);
  dialog.append(button("Close", () => dialog.close(), "plain"));
  document.body.append(dialog);
  dialog.showModal();
  addEventListener("popstate", () => dialog.close(), { once: true });
  return dialog;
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

export function playerSearchForm() {
  const name = h("input", { placeholder: "Ada, or Ada#k7m2", autocomplete: "off", dir: "auto", required: true });
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    if (name.value.trim()) navigate(`p/${encodeURIComponent(name.value.trim())}`);
  };
  return h(
    "form",
    { class: "input-row", submit },
    field("Find a player to challenge", name),
    h("button", { class: "button" }, "Find"),
  );
}
