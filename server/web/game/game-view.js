// The view of one game, for players and spectators, online or local. It renders a `RoomClient` with the board, the
// seats, the actions and the chat, and turns the user's input into commands.

import { Board } from "../components/board.js";
import { MoveList } from "../components/move-list.js";
import { rulesButton } from "../dialogs/rules-button.js";
import { Seats } from "../components/seats.js";
import { h, setChildren } from "../lib/dom.js";
import { navigate } from "../lib/navigation.js";
import { possibleActions } from "../model/available-actions.js";
import { describeChange, describeHint, situationNote } from "../model/game-text.js";
import { findLevel } from "../model/levels.js";
import { predictMoves } from "../model/predict.js";
import { rowsOf, startLength } from "../model/ruleset.js";
import { hasSlowClock, isLocalGame, isSoloGame, isYourTurn } from "../model/state.js";
import { describeVerdict, formatCell, formatRating, seatName } from "../model/text.js";
import { importOnDemand } from "../net/on-demand.js";
import { Actions } from "./actions.js";
import { Announcer } from "./announcer.js";
import { Chat } from "./chat.js";
import { choiceButtons } from "./choice-buttons.js";
import { Headline } from "./headline.js";
import { invitation } from "./invitation.js";
import { MessageLine } from "./message-line.js";
import { answerClick } from "./move-input.js";
import { RESTART_PROMPT, installRestartShortcuts } from "./restart-shortcuts.js";
import { roomNotices } from "./room-notices.js";
import { SoloScore } from "./solo-score.js";

/** @import { Choice, Hint, Rating, Refusal, RoomEvent, State } from "protocol" */
/** @import { Cell } from "../components/cell-appearance.js" */
/** @import { PageContext } from "../components/page.js" */
/** @import { Command } from "../model/predict.js" */
/** @import { RoomChange, RoomClient } from "../net/room-client.js" */

/**
 * @typedef {object} GameViewOptions What differs between the pages that show a game.
 * @property {(room: RoomClient, state: State, level?: string) => void} onRestart Called to replace a solo game with a new
 *   one, perhaps against another level.
 * @property {(state: State) => void} onEnter Called when the view first has the state of a room on the server.
 * @property {(state: State, event?: RoomEvent) => void} onChange Called with each state that is shown.
 * @property {(refusal: Refusal) => void} onEnterFailed
 * @property {HTMLElement} [extras] More controls, shown below the actions.
 */

/** How often the clocks and the countdowns are updated. */
const TICK_MS = 100;
/** On a larger board, stopping at every cell would put the buttons too many presses of Tab away. */
const MAX_SIZE_TO_TAB_THROUGH = 5;

export class GameView {
  /** @type {RoomClient | undefined} */
  #room;
  /** @type {State | undefined} The room's state when it was last rendered. */
  #state;
  /** @type {Omit<Hint, "verdict"> | undefined} */
  #hinted;
  /** @type {(Rating | null)[]} */
  #ratings = [];
  /** The room, game and status for which `#ratings` was fetched, so that each is fetched once. */
  #ratingsKey = "";
  #board = new Board({ onPlay: (cell) => this.#playCell(cell), onSelect: () => this.#render() });
  #seats = new Seats();
  #moves = new MoveList(() => this.#render());
  #choices = choiceButtons((choice) => this.#choose(choice));
  #actions = new Actions({
    onCommand: (command) => this.#sendOnce(command),
    onPlayAgain: (level) => this.#playAgain(level),
    onShare: () => this.#share(),
    onLeaveSeat: () => this.#leaveSeat(),
    onHint: () => this.#requestHint(),
  });
  #announcer = new Announcer();
  #invitation = h("div", { class: "invitation-slot" });
  #headline;
  #soloScore;
  #chat;
  #line;
  #context;
  #options;

  /**
   * @param {PageContext} context
   * @param {GameViewOptions} options
   */
  constructor(context, options) {
    const { connection, player, signal } = context;
    this.#context = context;
    this.#options = options;
    this.#chat = new Chat(context);
    this.#line = new MessageLine(
      () => this.#board.selected && this.#playCell(this.#board.selected),
      this.#choices.element,
      this.#chat.unreadButton,
    );
    this.#headline = new Headline(rulesButton(context, () => this.#state));
    this.#soloScore = new SoloScore(connection, () => this.#render());
    const playArea = h(
      "div",
      { class: "play-area" },
      this.#headline.element,
      this.#seats.element,
      this.#invitation,
      this.#board.frame,
      h("div", { class: "controls" }, this.#line.element, this.#actions.element),
    );
    this.element = h(
      "div",
      { class: "game" },
      this.#announcer.element,
      playArea,
      options.extras,
      this.#moves.element,
      this.#chat.element,
    );
    installRestartShortcuts(
      this.#board.element,
      () => this.#isSoloGameOver(),
      () => this.#playAgain(),
      signal,
    );
    player.games.subscribe(() => this.#render(), signal);
    const timer = setInterval(() => this.#tick(), TICK_MS);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      connection.fastHeartbeat = false;
      player.notices.clear("room");
      this.#room?.close();
    });
  }

  /**
   * Shows `room`. The caller must close the room that was shown before.
   * @param {RoomClient} room
   */
  show(room) {
    this.#room = room;
    this.#state = this.#board.selected = this.#hinted = undefined;
    room.onChange = (change) => this.#onRoomChange(change);
    this.#line.setMessage("");
    this.#onRoomChange({});
  }

  /** @param {RoomChange} change */
  #onRoomChange({ event, hint, refusal, enterError }) {
    const [before, state] = [this.#state, this.#room?.state];
    if (enterError) return this.#options.onEnterFailed(enterError);
    // Two states last only until the next event, and are not worth rendering: the one between the last `moved` and
    // `ended`, in which it is nobody's turn, and one in which the starting position is only partly set up.
    if (!state || (state.status === "playing" && (state.turn === null || state.moves.length < startLength(state))))
      return;
    this.#state = state;
    if (state.seq !== before?.seq) {
      this.#hinted = undefined;
      this.#line.setMessage(before ? describeChange(before, state, event) : "");
    }
    if (refusal) this.#line.setMessage(refusal.message, true);
    if (hint && hint.moves === state.moves.length && !state.you.includes(hint.seat)) {
      this.#hinted = hint;
      this.#line.setMessage(`${seatName(state, hint.seat)} was given a hint: ${describeHint(state, hint)}.`);
    }
    this.#context.connection.fastHeartbeat = state.status !== "finished" && !isLocalGame(state);
    this.#announcer.update(state, event);
    this.#soloScore.update(state);
    this.#render();
    if (state.rated) this.#fetchRatings(state);
    if (state.room !== (before?.room ?? "")) this.#options.onEnter(state);
    this.#options.onChange(state, event);
    this.#tellPlayerModel(state);
  }

  /**
   * This comes last in a change, because the model may answer by opening the user's next tournament game.
   * @param {State} state
   */
  #tellPlayerModel(state) {
    const { games, screen, search } = this.#context.player;
    const { room, status, tournament } = state;
    const isPlaying = status === "playing" && state.you.length > 0;
    // These do not need the user's whole attention, so a search goes on beside them.
    const isPastime = isSoloGame(state) || hasSlowClock(state) || !state.you.length;
    if (isPlaying && !isPastime) search.stop();
    if (status === "finished") games.noteEndSeen(state);
    if (this.#context.signal.aborted) return;
    screen.show({ room, tournament: tournament ?? undefined, mustStay: isPlaying || !state.you.length, isPastime });
  }

  /** @param {State} state */
  async #fetchRatings({ room, game, status }) {
    if (this.#ratingsKey === room + game + status) return;
    this.#ratingsKey = room + game + status;
    const reply = await this.#context.connection.request({ type: "ratings", game: `${room}-${game}` });
    if (reply.type !== "ratings") return;
    this.#ratings = reply.ratings;
    const own = reply.ratings[this.#state?.you[0] ?? -1];
    if (typeof own?.change === "number") this.#line.setMessage(`Your rating is ${formatRating(own)}.`);
    this.#render();
  }

  #render() {
    const [room, state] = [this.#room, this.#state];
    if (!room || !state || this.#context.signal.aborted) return;
    const { pending, predicted } = predictMoves(state, room.queue);
    // A local game shows the predicted turn and result, so that its players need not wait for the server.
    const shown = isLocalGame(state) ? predicted : { ...state, legal: predicted.legal, forbidden: predicted.forbidden };
    const choices = isYourTurn(state) ? (state.choices ?? []) : [];
    const mover = isYourTurn(predicted) && choices.length === 0 ? (predicted.turn ?? undefined) : undefined;
    this.#board.tabsThroughCells = isLocalGame(state) && Math.max(state.size, rowsOf(state)) <= MAX_SIZE_TO_TAB_THROUGH;
    this.#board.render({ state: shown, pending, mover, hinted: this.#hinted?.choice ? undefined : this.#hinted });
    this.#choices.render(choices, this.#hinted?.choice);
    this.#line.setSelected(this.#board.selected && formatCell(state, this.#board.selected));
    this.#moves.render(state);

    this.#headline.render(shown, isSoloGame(state) ? this.#soloScore.wins : state.score);
    const showsInvitation = state.status === "waiting" && state.you.length > 0 && !state.challenged;
    if (showsInvitation !== this.#invitation.hasChildNodes())
      setChildren(this.#invitation, showsInvitation && invitation(state));
    this.#seats.render(shown, room.presence, this.#ratings, this.#soloScore.wins);
    const { connection, player } = this.#context;
    const level = state.seats.find((it) => it?.level)?.level;
    const otherLevel = findLevel(connection.welcome, level, state.you.includes(state.winner ?? state.you[0]) ? 1 : -1);
    this.#actions.render(shown, room.queue, !player.games.isCompeting, otherLevel?.level);
    this.#chat.render(room, state);
    this.#tick();
  }

  /** Renders what changes with time alone. */
  #tick() {
    const [room, state] = [this.#room, this.#state];
    if (!room || !state) return;
    const { isUncertain } = room.clock;
    const clockWaitMs = room.clock.waitLeft(state);
    const claimWaitMs = possibleActions(state, room.queue).claim && !isUncertain ? room.msUntilClaim() : undefined;
    const isHeld = state.status === "playing" && (isUncertain || clockWaitMs !== undefined);
    const mark = isUncertain ? "uncertain" : "held";
    // The clocks are read one tick ahead, so that they never show too much time before the next update.
    this.#seats.tick((seat) => room.clock.timeLeft(state, seat, TICK_MS), isHeld ? mark : undefined);
    this.#line.setNote(
      this.#isSoloGameOver() ? RESTART_PROMPT : situationNote(state, { isUncertain, clockWaitMs, claimWaitMs }),
    );
    this.#context.player.notices.set(
      "room",
      roomNotices(state, claimWaitMs, (command) => this.#sendOnce(command)),
    );
  }

  #isSoloGameOver() {
    const [room, state] = [this.#room, this.#state];
    if (!room || !state || !isSoloGame(state)) return false;
    return (isLocalGame(state) ? predictMoves(state, room.queue).predicted : state).status === "finished";
  }

  /** @param {Cell} cell */
  #playCell(cell) {
    const [room, state] = [this.#room, this.#state];
    if (!room || !state) return;
    const { move, message } = answerClick(state, room.queue, cell, this.#context.connection.isConnected);
    if (move) this.#send(move);
    else if (message) this.#line.setMessage(message);
  }

  /** @param {Choice} choice */
  #choose(choice) {
    // The buttons are about to go, and the next thing to do is on the board.
    this.#board.focus();
    if (!this.#room?.queue.some(({ type }) => type === "choose")) this.#send({ type: "choose", choice });
  }

  /** @param {Command} command */
  #send(command) {
    this.#line.setMessage("");
    this.#board.selected = undefined;
    this.#room?.send(command);
  }

  /**
   * Sends a button's command, but ignores a second press while the first has no reply. Undo and Redo in a local game are
   * the exception, since each press is one more step.
   * @param {Command} command
   */
  #sendOnce(command) {
    const [room, state] = [this.#room, this.#state];
    if (!room || !state) return;
    const isRepeat = JSON.stringify(room.queue.at(-1)) === JSON.stringify(command);
    const isStep = isLocalGame(state) && "what" in command && ["undo", "redo"].includes(command.what);
    if (isStep || !isRepeat) this.#send(command);
  }

  /** @param {string} [level] */
  #playAgain(level) {
    const [room, state] = [this.#room, this.#state];
    if (room && state && isSoloGame(state)) this.#options.onRestart(room, state, level);
    else this.#sendOnce({ type: "offer", what: "rematch" });
  }

  async #share() {
    const dialog = await importOnDemand(() => import("../dialogs/share-dialog.js"));
    if (this.#state) dialog?.openShareDialog("Share this game", `w/${this.#state.room}-${this.#state.game}`);
  }

  async #requestHint() {
    if (!this.#state) return;
    const { room, seq } = this.#state;
    this.#board.selected = undefined;
    this.#line.setMessage("Thinking…");
    this.#render();
    const reply = await this.#context.connection.request({ type: "hint", room, seq });
    if (room !== this.#state?.room || seq !== this.#state.seq) return;
    if (reply.type === "error") return this.#line.setMessage(reply.message, true);
    if (reply.type !== "hint") return;
    this.#hinted = reply;
    this.#line.setMessage(
      `Try ${describeHint(this.#state, reply)}${reply.verdict ? `, for ${describeVerdict(reply.verdict)}` : ""}.`,
    );
    this.#render();
  }

  async #leaveSeat() {
    await this.#room?.leaveSeat();
    if (!this.#context.signal.aborted) navigate("");
  }
}
