// Who this browser is: a token once it has one, and until then a made-up name.

import { recall, remember } from "../lib/storage.js";

/** @import { ClientMessage, Welcome } from "protocol" */

/** In an address's fragment, which a browser sends to no server. */
export const CODE_PREFIX = "#me=";

const MOODS = "Bold Brisk Calm Clever Eager Gentle Jolly Keen Lucky Merry Nimble Quiet Sly Sunny Swift Witty";
const ANIMALS = "Badger Crane Falcon Finch Fox Gecko Hare Heron Ibex Koala Lynx Marten Otter Owl Panda Wren";

/** @param {string} words */
function pick(words) {
  const all = words.split(" ");
  return all[Math.floor(Math.random() * all.length)];
}

export class Identity {
  name = recall("name") ?? `${pick(MOODS)} ${pick(ANIMALS)}`;
  /** @type {string | undefined} The server's access code, as the user has typed it. */
  access;
  /** Kept apart from storage, where another tab may put another. */
  #token = recall("token");
  /** @type {string | undefined} */
  #code;

  get isKnown() {
    return this.#token !== undefined;
  }

  /**
   * Makes the next hello that of the player who made this transfer code.
   * @param {string} code
   */
  adopt(code) {
    this.#code = code;
  }

  /** @returns {ClientMessage} */
  hello() {
    this.#token ??= recall("token");
    const proof = this.#code
      ? { code: this.#code }
      : this.#token
        ? { token: this.#token }
        : { name: this.name, access: this.access };
    return { type: "hello", v: 1, ...proof };
  }

  /** Drops what the last hello tried. Returns whether that was a transfer code. */
  refused() {
    const wasCode = this.#code !== undefined;
    if (wasCode) this.#code = undefined;
    // Another tab may have replaced it.
    else this.#token = this.#token === recall("token") ? "" : (recall("token") ?? "");
    return wasCode;
  }

  /** @param {Welcome} welcome */
  welcomed({ token, name }) {
    this.#code = undefined;
    this.keep(token);
    this.renamed(name);
  }

  /** @param {string} token */
  keep(token) {
    if (token !== this.#token) remember("token", token);
    this.#token = token;
  }

  /** @param {string} name */
  renamed(name) {
    this.name = name;
    remember("name", name);
  }
}
