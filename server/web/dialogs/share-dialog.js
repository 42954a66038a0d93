// The dialog for sharing a game or a puzzle: the picture that a chat app will show, and the link.

import { shareLink } from "../components/share-link.js";
import { h } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { openDialog } from "./dialog.js";

/**
 * @param {string} title
 * @param {string} path Of a game or a puzzle.
 */
export function openShareDialog(title, path) {
  const picture = h("img", { class: "link-picture", src: urlOf(`${path}/board.png`), alt: "The board" });
  const link = shareLink("Link", urlOf(path));
  openDialog(title, h("h2", {}, title), picture, link);
  link.querySelector("button")?.focus();
}
