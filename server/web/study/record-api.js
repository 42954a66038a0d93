// The HTTP requests about files of games: reading them, saving them to the library, and converting them.

import { urlOf } from "../lib/navigation.js";

/** @import { State } from "protocol" */
/** @import { Connection } from "../net/connection.js" */

/** @typedef {Partial<State> & Pick<State, "moves">} GameRecord What the server needs to read a game as JSON. */
/** @typedef {{ type: "error", message: string }} Failure */
/** @typedef {((State & { type: "record" }) | Failure) & { games?: number, warnings?: string[] }} ReadGame */
/** @typedef {Record<string, string | number | boolean | undefined | null>} Options */

/** @type {Failure} */
const UNREACHABLE = { type: "error", message: "The server could not be reached. Try again." };

/**
 * @param {string} path
 * @param {Options} options Those that are empty are left out.
 * @param {RequestInit} request
 */
function post(path, options, request) {
  const query = new URLSearchParams(Object.entries(options).flatMap(([name, it]) => (it ? [[name, String(it)]] : [])));
  return fetch(urlOf(`${path}?${query}`), { method: "POST", ...request });
}

/**
 * Reads the first game of a text.
 * @param {string} body
 * @param {Options} [options]
 * @returns {Promise<ReadGame>}
 */
export function readRecord(body, options = {}) {
  return post("api/records", options, { body })
    .then((response) => response.json())
    .catch(() => UNREACHABLE);
}

/**
 * Reads every game of a file, and passes each on as it arrives, with its JSON. Resolves with the reason if the file as a
 * whole is refused or the answer breaks off, and otherwise with "".
 * @param {Blob} body
 * @param {Options} options
 * @param {AbortSignal} signal
 * @param {(game: ReadGame, json: string) => void} onGame
 */
export async function readAllRecords(body, options, signal, onGame) {
  try {
    const response = await post("api/records", { ...options, all: true }, { body, signal });
    if (!response.ok || !response.body) return /** @type {Failure} */ (await response.json()).message;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let [unfinished, count, total] = ["", 0, 1];
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) {
        const game = JSON.parse(line);
        [count, total] = [count + 1, game.games];
        onGame(game, line);
      }
    }
    return count < total ? UNREACHABLE.message : "";
  } catch {
    return UNREACHABLE.message;
  }
}

/**
 * Saves games to the user's library: all of them, or none.
 * @param {Connection} connection
 * @param {string} body The games as JSON, one on each line.
 * @param {string} [replace] The id of the saved game whose place they take.
 * @returns {Promise<{ type: "saved", saved: string[] } | Failure>}
 */
export async function saveRecords({ welcome }, body, replace) {
  if (!welcome) return UNREACHABLE;
  return post("api/library", { replace }, { body, headers: { authorization: `Bearer ${welcome.token}` } })
    .then((response) => response.json())
    .catch(() => UNREACHABLE);
}

/**
 * A game as a file.
 * @param {GameRecord} record
 * @param {string} format
 * @returns {Promise<Blob | Failure>}
 */
export function convertRecord(record, format) {
  return post("api/records", { format }, { body: JSON.stringify(record) })
    .then((response) => (response.ok ? response.blob() : response.json()))
    .catch(() => UNREACHABLE);
}
