// This tab's search for a quick match. The server forgets it with the socket, so it is sent again after a reconnect.
// It goes on while the user is on other pages.

import { Emitter } from "../lib/emitter.js";
import { navigate } from "../lib/navigation.js";
import { findLevel } from "../model/levels.js";
import { rulesetOf } from "../model/ruleset.js";
import { createAndOpenRoom, newIdempotencyKey } from "../net/create-room.js";

/** @import { Seek } from "protocol" */
/** @import { Ruleset } from "../model/ruleset.js" */
/** @import { Connection } from "../net/connection.js" */
/** @import { NoticeAction, Notices } from "./notices.js" */
/** @import { Screen } from "./screen.js" */

export class Search extends Emitter {
  /** @type {(Seek & Ruleset) | undefined} The terms of the search in progress. */
  request;
  /** @type {string | null | undefined} The level of the computer that the server has offered for the wait. */
  #level;
  #connection;
  #notices;
  #screen;

  /**
   * @param {Connection} connection
   * @param {Notices} notices
   * @param {Screen} screen
   */
  constructor(connection, notices, screen) {
    super();
    this.#connection = connection;
    this.#notices = notices;
    this.#screen = screen;
    screen.subscribe(() => this.request && this.#showProgress());
    connection.subscribe((event) => {
      if (!this.request) return;
      if (event.type === "connected") this.#send(this.request);
      if (event.type === "unmatched") {
        this.#level = event.opponent;
        this.#showProgress();
      }
      if (event.type === "seek_ended") this.#end(event.message);
    });
  }

  /**
   * Starts a search, in place of any earlier one.
   * @param {Seek & Ruleset} terms
   */
  start(terms) {
    this.request = { ...terms, key: newIdempotencyKey() };
    this.#level = undefined;
    this.#showProgress();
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

  #showProgress() {
    const level = this.#level;
    const text = level && !this.#isOccupied() ? "Nobody has come yet. Still looking…" : "Looking for an opponent…";
    const title = findLevel(this.#connection.welcome, level)?.title;
    /** @type {NoticeAction[]} */
    const actions = [{ label: "Stop looking", run: () => this.stop() }];
    // The notice is also shown beside a game, where it has no room for what the user is doing already.
    if (level && !this.#isOccupied()) {
      actions.unshift(
        { label: `Play ${title} meanwhile`, run: () => this.#playComputer(level), isPrimary: true },
        { label: "Puzzle", run: () => navigate("puzzles") },
      );
    }
    this.#notices.set("search", [{ id: "searching", kind: "progress", text, actions }]);
  }

  #isOccupied() {
    return this.#screen.content.room !== undefined;
  }

  /** @param {string} level */
  async #playComputer(level) {
    if (!this.request) return;
    // It has no clock, so that it can be left at any moment.
    const { players } = this.request;
    const settings = { ...rulesetOf(this.request), players };
    const opponents = Array((players ?? 2) - 1).fill(level);
    const refusal = await createAndOpenRoom(this.#connection, { ...settings, opponents, first: "random" });
    if (refusal) this.#notices.post("computer", refusal);
  }
}
