// This tab's search for a quick match. The server forgets it with the socket, so it is sent again after a reconnect.

import { Emitter } from "../lib/emitter.js";
import { rulesetOf } from "../model/ruleset.js";
import { createAndOpenRoom, newIdempotencyKey } from "../net/create-room.js";

/** @import { Seek } from "protocol" */
/** @import { Ruleset } from "../model/ruleset.js" */
/** @import { Connection } from "../net/connection.js" */
/** @import { Notices } from "./notices.js" */

export class Search extends Emitter {
  /** @type {(Seek & Ruleset) | undefined} The terms of the search in progress. */
  request;
  #connection;
  #notices;

  /**
   * @param {Connection} connection
   * @param {Notices} notices
   */
  constructor(connection, notices) {
    super();
    this.#connection = connection;
    this.#notices = notices;
    connection.subscribe((event) => {
      if (!this.request) return;
      if (event.type === "connected") this.#send(this.request);
      if (event.type === "unmatched") this.#showProgress("Nobody has come yet. Still looking…", event.opponent);
      if (event.type === "seek_ended") this.#end(event.message);
    });
  }

  /**
   * Starts a search, in place of any earlier one.
   * @param {Seek & Ruleset} terms
   */
  start(terms) {
    this.request = { ...terms, key: newIdempotencyKey() };
    this.#showProgress("Looking for an opponent…");
    this.emit();
    if (this.#connection.isConnected) this.#send(this.request);
  }

  stop() {
    if (!this.request) return;
    this.#end();
    this.#connection.request({ type: "unseek" });
  }

  /** @param {Seek} request */
  async #send(request) {
    const reply = await this.#connection.request({ ...request, type: "seek" });
    if (reply.type !== "error" || request !== this.request) return;
    // A refusal changes nothing, so an earlier search may still be in the server's queue.
    this.stop();
    this.#notices.post("search", reply.message);
  }

  /** @param {string} [reason] Given if the user did not end the search here. */
  #end(reason) {
    this.request = undefined;
    if (reason) this.#notices.post("search", reason);
    else this.#notices.clear("search");
    this.emit();
  }

  /**
   * @param {string} text
   * @param {string | null} [level] The level of the computer that the user may play instead.
   */
  #showProgress(text, level) {
    const stop = { label: "Stop looking", run: () => this.stop() };
    const actions = level
      ? [{ label: `Play the computer (${level})`, run: () => this.#playComputer(level), isPrimary: true }, stop]
      : [stop];
    this.#notices.set("search", [{ id: "searching", kind: "progress", text, actions }]);
  }

  /** @param {string} level */
  async #playComputer(level) {
    if (!this.request) return;
    const { players, clock } = this.request;
    const settings = { ...rulesetOf(this.request), players, clock };
    this.stop();
    const opponents = Array((players ?? 2) - 1).fill(level);
    const refusal = await createAndOpenRoom(this.#connection, { ...settings, opponents, first: "random" });
    if (refusal) this.#notices.post("search", refusal);
  }
}
