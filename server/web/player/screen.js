// What this tab is showing. It decides which notices are needed, and whether a game may open by itself.

import { Emitter } from "../lib/emitter.js";

/**
 * @typedef {object} ScreenContent
 * @property {string} [room] The room whose board is shown. It is empty for a game that is not on the server yet.
 * @property {string} [tournament] The tournament whose page, or one of whose games, is shown.
 * @property {boolean} [mustStay] True for a game that is being played or watched, and for a projector.
 * @property {boolean} [isPastime] True for a game that gives way to the match that the user is looking for.
 * @property {boolean} [listsTurns] True for a page that lists the games in which it is the user's turn.
 */

export class Screen extends Emitter {
  /** @type {ScreenContent} */
  content = {};

  /** @param {ScreenContent} content */
  show(content) {
    const hasChanged = JSON.stringify(content) !== JSON.stringify(this.content);
    this.content = content;
    if (hasChanged) this.emit();
  }
}
