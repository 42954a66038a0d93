// The user's credentials and name. A new visitor gets a random name, and the server's token identifies them from then
// on. The server keeps a copy in a cookie, for when the browser has deleted the page's storage.

import { deviceName } from "../lib/device-name.js";
import { urlOf } from "../lib/navigation.js";
import { getStored, setStored } from "../lib/storage.js";
import { KNOWN_NAMES } from "../model/ruleset.js";

/** @import { ClientMessage, Welcome } from "protocol" */

/** A private link carries its transfer code in the URL's fragment, which a browser never sends to a server. */
export const TRANSFER_CODE_PREFIX = "#me=";

/** The storage key of the token that this browser had before it signed in with a password. */
export const EARLIER_GUEST = "guest token";

const SIGNED_OUT = "This browser was signed out, so you are a guest. A password or a private link signs you back in.";

const ADJECTIVES = "Bold Brisk Calm Clever Eager Gentle Jolly Keen Lucky Merry Nimble Quiet Sly Sunny Swift Witty";
const ANIMALS = "Badger Crane Falcon Finch Fox Gecko Hare Heron Ibex Koala Lynx Marten Otter Owl Panda Wren";

/** @param {string} words Separated by spaces. */
function randomWord(words) {
  const all = words.split(" ");
  return all[Math.floor(Math.random() * all.length)];
}

function randomName() {
  return `${randomWord(ADJECTIVES)} ${randomWord(ANIMALS)}`;
}

/** Stores the earlier guest's token in place of one that is signed out, and returns it. It is "" if there is none. */
export function returnToEarlierGuest() {
  const token = getStored(EARLIER_GUEST) ?? "";
  setStored("token", token);
  for (const key of [EARLIER_GUEST, "name"]) setStored(key, "");
  return token;
}

export class Identity {
  name = getStored("name") || randomName();
  /** @type {string | undefined} The server's access code, if the user has entered one. */
  accessCode;
  /** This tab's copy of the token. Another tab may overwrite the stored one at any time. */
  #token = getStored("token");
  /** @type {string | undefined} A one-time code from a private link, until the server has answered it. */
  #transferCode;

  get isKnown() {
    return Boolean(this.#token);
  }

  /**
   * Makes the next `hello` sign in as the player who made this transfer code.
   * @param {string} code
   */
  useTransferCode(code) {
    this.#transferCode = code;
  }

  /**
   * Resolves with undefined if it cannot be told yet whether this browser has a player, since a new one would replace it.
   * @returns {Promise<ClientMessage | undefined>}
   */
  async helloMessage() {
    this.#token ??= getStored("token") ?? (this.#transferCode ? undefined : await tokenInCookie());
    if (this.#token === undefined && !this.#transferCode) return undefined;
    const credentials = this.#transferCode
      ? { code: this.#transferCode }
      : this.#token
        ? { token: this.#token }
        : { name: this.name, access: this.accessCode };
    return { type: "hello", v: 1, variants: KNOWN_NAMES, device: deviceName(), ...credentials };
  }

  /** Forgets the credentials that the server has just refused. Returns what to tell the user, if anything. */
  dropCredentials() {
    if (this.#transferCode !== undefined) {
      this.#transferCode = undefined;
      return "That private link has been used, or is too old. Make a new one in the other browser.";
    }
    // If another tab has stored a newer token, try that one. An empty token makes the next `hello` a new player's.
    this.#token = this.#token === getStored("token") ? "" : (getStored("token") ?? "");
    if (this.#token) return "";
    this.#token = returnToEarlierGuest();
    // A guest with the old name would look as if they were still signed in.
    this.name = randomName();
    return SIGNED_OUT;
  }

  /** @param {Welcome} welcome */
  acceptWelcome({ token }) {
    this.#transferCode = undefined;
    this.setToken(token);
  }

  /** @param {string} token */
  setToken(token) {
    if (token !== this.#token || !getStored("token")) setStored("token", token);
    this.#token = token;
    // Another tab may have signed in as somebody else, and the cookie follows the storage.
    if (token === getStored("token")) keepInCookie(token);
  }

  /** @param {string} name */
  setName(name) {
    this.name = name;
    setStored("name", name);
  }
}

/** @param {Record<string, string>} headers */
function postToSession(headers) {
  const url = urlOf(`api/session?root=${new URL(urlOf("")).pathname}`);
  // Under the page's own referrer policy, some browsers would hide the origin that the server checks.
  return fetch(url, { method: "POST", headers, referrerPolicy: "same-origin" }).catch(() => undefined);
}

/**
 * Resolves with the cookie's token, with "" if there is none, and with undefined if the server could not say.
 * @returns {Promise<string | undefined>}
 */
async function tokenInCookie() {
  const response = await postToSession({});
  if (!response || response.status === 429 || response.status >= 500) return undefined;
  return (await response.json().catch(() => ({}))).token ?? "";
}

/**
 * Sets the cookie, at most once a day for each token.
 * @param {string} token
 */
async function keepInCookie(token) {
  const stamp = `${new Date().toDateString()} ${token}`;
  if (getStored("cookie") !== stamp && (await postToSession({ authorization: `Bearer ${token}` }))?.ok)
    setStored("cookie", stamp);
}
