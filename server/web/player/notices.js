// The list of everything that the user is being told or asked, from any source. The notice area draws it.

import { Emitter } from "../lib/emitter.js";
import { playSound } from "../lib/sound.js";

/** The kinds of notice, in the order in which they are shown. */
const KINDS = /** @type {const} */ (["connection", "question", "waiting", "progress", "news", "chat", "reminder"]);
/** How long a brief notice stays. */
const BRIEF_MS = 10_000;

/**
 * @typedef {object} NoticeAction A button of a notice, or a link if it has a `path`.
 * @property {string} label
 * @property {() => unknown} [run]
 * @property {string} [path]
 * @property {boolean} [isPrimary]
 * @property {boolean} [isDisabled]
 */

/**
 * @typedef {object} Notice
 * @property {string} id Notices with the same id are versions of one notice.
 * @property {(typeof KINDS)[number]} kind A question is about the game on screen, and `waiting` about anything else
 *   that needs the user. `progress` is about something that the user is waiting for.
 * @property {string} text
 * @property {NoticeAction[]} [actions]
 * @property {() => void} [dismiss] If present, the notice has a button that calls it.
 */

export class Notices extends Emitter {
  /** @type {Map<string, Notice[]>} The notices of each source, with the newest source last. */
  #bySource = new Map();

  /** Every notice, the most urgent first. */
  get all() {
    const newestFirst = [...this.#bySource.values()].reverse().flat();
    return newestFirst.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  }

  /**
   * Replaces the notices of one source. A source derives them from its state, so they go when their cause does.
   * @param {string} source
   * @param {Notice[]} notices
   */
  set(source, notices) {
    if (notices.length > 0) this.#bySource.set(source, notices);
    else if (!this.#bySource.delete(source)) return;
    this.emit();
  }

  /** @param {string} source */
  clear(source) {
    this.set(source, []);
  }

  /**
   * Tells the user of something that has happened, in place of any earlier notice with this id.
   * @param {string} id
   * @param {string} text
   * @param {object} [options]
   * @param {NoticeAction[]} [options.actions]
   * @param {Notice["kind"]} [options.kind]
   * @param {boolean} [options.isBrief] A brief notice is silent and goes by itself. Others stay until dismissed.
   */
  post(id, text, { actions, kind = "news", isBrief = false } = {}) {
    const notices = [{ id, kind, text, actions, dismiss: () => this.clear(id) }];
    this.#bySource.delete(id);
    this.set(id, notices);
    if (isBrief) setTimeout(() => this.#bySource.get(id) === notices && this.clear(id), BRIEF_MS);
    else playSound("notice");
  }
}
