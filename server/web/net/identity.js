// Who this browser is: a token once it has one, and until then a made-up name.

import { getStored, setStored } from "../lib/storage.js";

/** @import { ClientMessage, Welcome } from "protocol" */

/** In an address's fragment, which a browser sends to no server. */
export const TRANSFER_CODE_PREFIX = "#me=";

const ADJECTIVES = "Bold Brisk Calm Clever Eager Gentle Jolly Keen Lucky Merry Nimble Quiet Sly Sunny Swift Witty";
const ANIMALS = "Badger Crane Falcon Finch Fox Gecko Hare Heron Ibex Koala Lynx Marten Otter Owl Panda Wren";

/** @param {string} words */
function randomWord(words) {
  const all = words.split(" ");
  return all[Math.floor(Math.random() * all.length)];
}

export class Identity {
  name = getStored("name") ?? `${randomWord(ADJECTIVES)} ${randomWord(ANIMALS)}`;
  /** @type {string | undefined} The server's access code, as the user has typed it. */
  accessCode;
  /** Kept apart from storage, where another tab may put another. */
  #token = getStored("token");
  /** @type {string | undefined} */
  #transferCode;

  get isKnown() {
    return this.#token !== undefined;
  }

  /**
   * Makes the next hello that of the player who made this transfer code.
   * @param {string} code
   */
  useTransferCode(code) {
    this.#transferCode = code;
  }

  /** @returns {ClientMessage} */
  helloMessage() {
    this.#token ??= getStored("token");
    const credentials = this.#transferCode
      ? { code: this.#transferCode }
      : this.#token
        ? { token: this.#token }
        : { name: this.name, access: this.accessCode };
    return { type: "hello", v: 1, ...credentials };
  }

  /** Drops what the last hello tried. Returns whether that was a transfer code. */
  dropCredentials() {
    const wasCode = this.#transferCode !== undefined;
    if (wasCode) this.#transferCode = undefined;
    // Another tab may have replaced it.
    else this.#token = this.#token === getStored("token") ? "" : (getStored("token") ?? "");
    return wasCode;
  }

  /** @param {Welcome} welcome */
  acceptWelcome({ token, name }) {
    this.#transferCode = undefined;
    this.setToken(token);
    this.setName(name);
  }

  /** @param {string} token */
  setToken(token) {
    if (token !== this.#token) setStored("token", token);
    this.#token = token;
  }

  /** @param {string} name */
  setName(name) {
    this.name = name;
    setStored("name", name);
  }
}
