// Tells the user about their games that are not on screen, and opens the ones that they are waiting for.
//
// A game opens by itself only if this tab's search found it, or if it belongs to a tournament. It never replaces a game
// that is being played or watched, or a projector, unless the user was only passing the time of the search. Every other
// game is offered in a notice.

import { navigate } from "../lib/navigation.js";
import { playSound } from "../lib/sound.js";
import { describeOffer, statusDetail } from "../model/game-text.js";
import { hasSlowClock, isSoloGame, isYourTurn, roomIdOf } from "../model/state.js";
import { displayName, opponentNames } from "../model/text.js";

/** @import { GameSummary, State } from "protocol" */
/** @import { Connection } from "../net/connection.js" */
/** @import { Notice, Notices } from "./notices.js" */
/** @import { OwnGames, WaitingOffer } from "./own-games.js" */
/** @import { Screen } from "./screen.js" */
/** @import { Search } from "./search.js" */

/** @typedef {{ games: OwnGames, notices: Notices, screen: Screen, search: Search }} PlayerParts */

export class GameAlerts {
  #connection;
  #player;
  /** @type {Map<string, "begun" | "resumed">} The rooms whose game has got under way since this tab last showed them. */
  #unseen = new Map();
  /** @type {Set<string>} The rooms that this tab has shown. None of them opens by itself again. */
  #visited = new Set();
  /** @type {Map<string, string>} The text that the user has dismissed for each room. A new text is shown again. */
  #dismissed = new Map();
  /** @type {string[]} The rooms of the user's unfinished games when the search began. */
  #roomsBeforeSearch = [];

  /**
   * @param {Connection} connection
   * @param {PlayerParts} player
   */
  constructor(connection, player) {
    this.#connection = connection;
    this.#player = player;
    connection.subscribe((event) => event.type === "matched" && this.#onMatched(event));
    player.search.subscribe(() => (this.#roomsBeforeSearch = player.games.active.map(({ game }) => roomIdOf(game))));
    player.screen.subscribe(() => this.#update());
    player.games.subscribe((ended) => (ended ? this.#reportEnd(ended) : this.#update()));
  }

  /**
   * Tells the user that the game in a room which is not on screen has started or resumed.
   * @param {string} room
   */
  announceStart(room) {
    const wasPaused = this.#player.games.active.some((it) => roomIdOf(it.game) === room && it.status === "paused");
    this.#unseen.set(room, wasPaused ? "resumed" : "begun");
    this.#dismissed.delete(room);
    playSound("start");
    this.#player.games.refresh();
  }

  /** @param {{ room: string, tournament?: string | null }} match */
  #onMatched({ room, tournament }) {
    const { screen, search } = this.#player;
    if (room === screen.content.room) return;
    // The message does not say what caused it. A quick match is in a room that the user had no game in before.
    const isSought =
      search.request !== undefined && !this.#visited.has(room) && !this.#roomsBeforeSearch.includes(room);
    this.announceStart(room);
    const { mustStay, isPastime } = screen.content;
    if (isSought) search.stop();
    if (isSought ? !mustStay || isPastime : tournament && !mustStay) navigate(`r/${room}`);
  }

  #update() {
    const { games, notices, screen } = this.#player;
    const { room: shown, tournament, mustStay } = screen.content;
    if (shown) {
      this.#visited.add(shown);
      this.#unseen.delete(shown);
      this.#dismissed.delete(shown);
    }
    const running = games.active.filter((game) => game.status === "playing" && roomIdOf(game.game) !== shown);
    const offers = games.offers.filter(({ state }) => state.room !== shown);
    notices.set("games", [
      ...offers.map((it) => this.#offerNotice(it)),
      ...running.flatMap((game) => this.#gameNotice(game) ?? []),
    ]);
    // A tournament's game may have started while the connection was down, or before this page was opened.
    const missed = running.find(
      (it) => tournament && it.tournament === tournament && !this.#visited.has(roomIdOf(it.game)),
    );
    if (!missed || mustStay) return;
    playSound("start");
    navigate(`r/${roomIdOf(missed.game)}`);
  }

  /**
   * @param {GameSummary} game
   * @returns {Notice | undefined}
   */
  #gameNotice(game) {
    const room = roomIdOf(game.game);
    const change = this.#unseen.get(room);
    const needsNoReminder = !isYourTurn(game) || this.#player.screen.content.listsTurns;
    if (isSoloGame(game) ? !game.clock && !change : hasSlowClock(game) && needsNoReminder && !change) return undefined;
    const text = change ? `${gameName(game)} has ${change}.` : reminderText(game);
    if (this.#dismissed.get(room) === text) return undefined;
    return {
      id: `game ${room}`,
      kind: change || (isYourTurn(game) && !hasSlowClock(game)) ? "waiting" : "reminder",
      text,
      actions: [{ label: "Go to it", run: () => navigate(`r/${room}`), isPrimary: true }],
      dismiss: () => {
        this.#unseen.delete(room);
        this.#dismissed.set(room, reminderText(game));
        this.#update();
      },
    };
  }

  /**
   * @param {WaitingOffer} waiting
   * @returns {Notice}
   */
  #offerNotice({ state, offer }) {
    const { room, seq } = state;
    const decline = async () => {
      await this.#connection.request({ type: "decline", room, seq, what: offer.what });
      this.#player.games.refresh();
    };
    return {
      id: `waiting offer ${room}`,
      kind: "waiting",
      text: describeOffer(state, offer),
      actions: [
        { label: "Back to the game", path: `r/${room}`, isPrimary: true },
        { label: "Decline", run: decline },
      ],
    };
  }

  /** @param {State} record */
  #reportEnd(record) {
    const { room, game, reason, challenged, tournament, moves } = record;
    // Only the user can discard a game, and a tournament reports its own results.
    if (reason === "discarded" || tournament) return;
    const text =
      reason === "declined" && challenged
        ? `${displayName(challenged)} declined your challenge.`
        : `${gameName(record)} is over. ${statusDetail(record)}`;
    const actions = moves.length > 0 ? [{ label: "See it", path: `w/${room}-${game}` }] : [];
    this.#player.notices.post(`end ${room}`, text, { actions });
  }
}

/** @param {GameSummary | State} game */
function gameName(game) {
  const opponents = opponentNames(game);
  return opponents ? `Your game against ${opponents}` : "Your game";
}

/**
 * Says what may follow if the user does not return to a running game.
 * @param {GameSummary} game
 */
function reminderText(game) {
  const name = gameName(game);
  if (!isYourTurn(game)) {
    return `${name} goes on. ${game.clock ? "Your clock runs" : "It can be claimed"} once you are to play.`;
  }
  return `${name} waits for you, and ${game.clock ? "can be lost on time" : "can be claimed if you do not return"}.`;
}
