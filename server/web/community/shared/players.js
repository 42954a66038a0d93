// Showing a player's name, linking to their profile, and searching for one.

import { field, h } from "../../lib/dom.js";
import { navigate, urlOf } from "../../lib/navigation.js";

/** @import { Handle } from "protocol" */

/**
 * A name with its tag and its bot label. They are separate elements, so that a long name wraps between them.
 * @param {Handle & { title?: string | null }} player A level of the computer has a `title`.
 */
export function playerName({ name, tag, bot, title }) {
  return h(
    "span",
    { class: "player-name" },
    h("bdi", {}, title ?? name),
    tag && h("small", {}, `#${tag}`),
    bot && h("small", { class: "label" }, title ? "computer" : "bot"),
  );
}

/** @param {Handle} player */
export function profileLink(player) {
  return h("a", { class: "profile-link", href: urlOf(`p/${player.player}`) }, playerName(player));
}

export function playerSearchForm() {
  const name = h("input", { placeholder: "Ada, or Ada#k7m2", autocomplete: "off", dir: "auto", required: true });
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    // In a URL, "." and ".." name folders. With a space after it, such a name is an ordinary segment.
    const wanted = name.value.trim().replace(/^\.\.?$/, "$& ");
    if (wanted) navigate(`p/${encodeURIComponent(wanted)}`);
  };
  return h(
    "form",
    { class: "input-row", submit },
    field("Find a player to challenge", name),
    h("button", { class: "button" }, "Find"),
  );
}
