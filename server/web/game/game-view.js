// The view of one game, for players and spectators, online or local. It renders a `RoomClient` with the board, the
// seats, the actions and the chat, and turns the user's input into commands.

import { Board } from "../components/board.js";
import { Seats } from "../components/seats.js";
import { button, h, setChildren, setText } from "../lib/dom.js";
import { navigate } from "../lib/navigation.js";
import { isTaken, predictMoves } from "../model/predict.js";
import { isLocalGame, isSoloGame, isYourTurn } from "../model/state.js";
import {
  describeEvent,
  describeVerdict,
  formatCell,
  formatRating,
  gameCaption,
  statusDetail,
  statusText,
} from "../model/text.js";
import { Actions } from "./actions.js";
import { Announcer } from "./announcer.js";
import { Chat } from "./chat.js";
import { invitation } from "./invitation.js";
import { installRestartShortcuts } from "./restart-shortcuts.js";

/** @import { Rating, Refusal, State } from "protocol" */
/** @import { Cell } from "../components/board.js" */
/** @import { PageContext } from "../components/page.js" */
/** @import { Command } from "../model/predict.js" */
/** @import { RoomChange, RoomClient } from "../net/room-client.js" */

/**
 * @typedef {object} GameViewOptions What differs between the pages that show a game.
 * @property {(state: State) => void} onRestart Called to replace a solo game with a new one.
 * @property {(state: State) => void} onEnter Called when the view first has the state of a room on the server.
 * @property {(refusal: Refusal) => void} onEnterFailed
 * @property {HTMLElement} [extras] More controls, shown below the actions.
 */

/** How often the clocks and the claim countdown are updated. */
const TICK_MS = 100;
const DOUBLE_TAP_MS = 500;
const RESTART_PROMPT = "Click outside the board, or press any letter key, Enter or Space, to start again.";

export class GameView {
  /** @type {RoomClient | undefined} */
  #room;
  #roomId = "";
  #seq = 0;
  /** @type {Cell | undefined} */
  #hinted;
  /** @type {(Rating | null)[]} */
  #ratings = [];
  /** The room, game and status for which `#ratings` was fetched, so that each is fetched once. */
  #ratingsKey = "";
  #board = new Board({ onPlay: (cell) => this.#playCell(cell), onSelect: () => this.#render() });
  #seats = new Seats();
  #actions = new Actions({
    onCommand: (command) => this.#sendOnce(command),
    onPlayAgain: () => this.#playAgain(),
    onLeaveSeat: () => this.#leaveSeat(),
    onHint: () => this.#requestHint(),
  });
  #chat = new Chat((text, isError) => this.#showMessage(text, isError));
  #announcer = new Announcer();
  #caption = h("h1", { class: "caption" });
  #status = h("p", { class: "status", "data-testid": "status", role: "status", "aria-live": "polite" });
  #detail = h("p", { class: "detail" });
  #message = h("p", { class: "message", role: "alert" });
  #restartPrompt = h("p", { class: "restart-prompt", hidden: true }, RESTART_PROMPT);
  #confirmMove = button("", () => this.#playSelectedCell(), "primary wide");
  #invitation = h("div", { class: "invitation-slot" });

  /**
   * @param {PageContext} context
   * @param {GameViewOptions} options
   */
  constructor({ connection, signal }, options) {
    this.connection = connection;
    this.options = options;
    this.element = h(
      "div",
      { class: "game" },
      this.#announcer.element,
      h("div", { class: "headline" }, this.#caption, this.#status, this.#detail),
      this.#seats.element,
      this.#invitation,
      h("div", { class: "board-frame" }, this.#board.element),
      h(
        "div",
        { class: "controls" },
        this.#confirmMove,
        this.#message,
        this.#restartPrompt,
        this.#actions.element,
        options.extras,
      ),
      this.#chat.element,
    );
    const isOver = () => this.#room?.state?.status === "finished" && isSoloGame(this.#room.state);
    installRestartShortcuts(this.#board.element, isOver, () => this.#playAgain(), signal);
    connection.subscribe(({ type }) => type === "connected" && this.#openNextTournamentGame(), signal);
    const timer = setInterval(() => this.#tick(), TICK_MS);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      connection.fastHeartbeat = false;
      this.#room?.close();
    });
  }

  /**
   * Shows `room`. The room that was shown before is closed, and its game is discarded if it is unfinished.
   * @param {RoomClient} room
   */
  show(room) {
    this.#room?.discard();
    this.#room = room;
    this.#roomId = "";
    this.#board.selected = this.#hinted = undefined;
    room.onChange = (change) => this.#onRoomChange(change);
    this.#showMessage("");
    this.#onRoomChange({});
  }

  /** @param {RoomChange} change */
  #onRoomChange({ event, refusal, enterError }) {
    const state = this.#room?.state;
    if (enterError) return this.options.onEnterFailed(enterError);
    // Between the last `moved` event and `ended` it is nobody's turn. That state is not worth rendering.
    if (!state || (state.status === "playing" && state.turn === null)) return;
    if (state.room !== this.#roomId) this.options.onEnter(state);
    this.#roomId = state.room;
    if (refusal) this.#showMessage(refusal.message, true);
    else if (event) this.#showMessage(describeEvent(state, event));
    else if (state.seq !== this.#seq) this.#showMessage("");
    if (state.seq !== this.#seq) this.#hinted = undefined;
    this.#seq = state.seq;
    this.connection.fastHeartbeat = state.status !== "finished" && !isLocalGame(state);
    this.#announcer.update(state, event);
    this.#render();
    if (state.rated) this.#fetchRatings(state);
  }

  /** @param {State} state */
  async #fetchRatings({ room, game, status }) {
    if (this.#ratingsKey === room + game + status) return;
    this.#ratingsKey = room + game + status;
    const reply = await this.connection.request({ type: "ratings", game: `${room}-${game}` });
    if (reply.type !== "ratings") return;
    this.#ratings = reply.ratings;
    const own = reply.ratings[this.#room?.state?.you[0] ?? -1];
    if (typeof own?.change === "number") this.#showMessage(`Your rating is ${formatRating(own)}.`);
    this.#render();
  }

  /** After a reconnect, looks for the user's next tournament game, since its `matched` message may have been lost. */
  async #openNextTournamentGame() {
    const { tournament, you } = this.#room?.state ?? {};
    if (tournament && you?.length)
      (await import("../community/tournaments/current-game.js")).openCurrentGame(
        this.connection,
        tournament,
        this.#roomId,
      );
  }

  #render() {
    const room = this.#room;
    const state = this.#room?.state;
    if (!room || !state) return;
    const { pending, turn } = predictMoves(state, room.queue);
    // In a local game the status shows the predicted turn, so the next player need not wait for the server.
    const shown = isLocalGame(state) ? { ...state, turn } : state;
    const mover = isYourTurn({ ...state, turn }) && turn !== null ? turn : undefined;
    this.#board.tabsThroughCells = isLocalGame(state);
    this.#board.render({ state, pending, mover, hinted: this.#hinted });
    this.#confirmMove.hidden = !this.#board.selected;
    if (this.#board.selected) setText(this.#confirmMove, `Play at ${formatCell(this.#board.selected)}`);

    setText(this.#caption, gameCaption(state));
    setText(this.#status, statusText(shown));
    setText(this.#detail, statusDetail(shown));
    this.#restartPrompt.hidden = state.status !== "finished" || !isSoloGame(state);
    const showsInvitation = state.status === "waiting" && state.you.length > 0 && !state.challenged;
    if (showsInvitation !== this.#invitation.hasChildNodes())
      setChildren(this.#invitation, showsInvitation && invitation(state));
    this.#seats.render(shown, room.presence, this.#ratings);
    this.#actions.render(state, room.queue);
    this.#chat.render(room, state);
    this.#tick();
  }

  #tick() {
    const room = this.#room;
    const state = this.#room?.state;
    if (!room || !state) return;
    // The clocks are read one tick ahead, so that they never show too much time before the next update.
    this.#seats.tick((seat) => room.timeLeft(seat, TICK_MS));
    this.#actions.tick(state.you.length && !isYourTurn(state) ? room.msUntilClaim() : undefined);
  }

  /**
   * Plays the selected cell from the confirm button. That button then disappears and the actions move up into its
   * place, so they are disabled briefly in case of a double tap.
   */
  #playSelectedCell() {
    if (this.#board.selected) this.#playCell(this.#board.selected);
    this.#actions.element.inert = true;
    setTimeout(() => (this.#actions.element.inert = false), DOUBLE_TAP_MS);
  }

  /** @param {Cell} cell */
  #playCell(cell) {
    const room = this.#room;
    const state = this.#room?.state;
    if (!room || !state?.you.length || state.status === "finished") return;
    // A click on a taken cell is ignored, unless a queued undo may free the cell first.
    if (isTaken(state.moves, cell) && room.queue.every(({ type }) => type === "move")) return;
    if (isYourTurn({ ...state, turn: predictMoves(state, room.queue).turn })) this.#send({ type: "move", ...cell });
    else this.#showMessage(state.status === "playing" ? "It is not your turn." : `The game is ${state.status}.`);
  }

  /** @param {Command} command */
  #send(command) {
    this.#showMessage("");
    this.#room?.send(command);
  }

  /**
   * Sends a button's command, but ignores a second press while the first has no reply. Undo and Redo in a solo game are
   * the exception, since each press is one more step.
   * @param {Command} command
   */
  #sendOnce(command) {
    const room = this.#room;
    const state = this.#room?.state;
    if (!room || !state) return;
    const isRepeat = JSON.stringify(room.queue.at(-1)) === JSON.stringify(command);
    const isStep = isSoloGame(state) && "what" in command && ["undo", "redo"].includes(command.what);
    if (isStep || !isRepeat) this.#send(command);
  }

  #playAgain() {
    const state = this.#room?.state;
    if (state && isSoloGame(state)) this.options.onRestart(state);
    else this.#sendOnce({ type: "offer", what: "rematch" });
  }

  async #requestHint() {
    const { room, seq } = this.#room?.state ?? { room: "", seq: 0 };
    this.#showMessage("Thinking…");
    const reply = await this.connection.request({ type: "hint", room, seq });
    if (room !== this.#roomId || seq !== this.#seq) return;
    if (reply.type === "error") return this.#showMessage(reply.message, true);
    if (reply.type !== "hint") return;
    this.#hinted = reply;
    this.#showMessage(`Try ${formatCell(reply)}${reply.verdict ? `, for ${describeVerdict(reply.verdict)}` : ""}.`);
    this.#render();
  }

  async #leaveSeat() {
    await this.#room?.leaveSeat();
    if (this.element.isConnected) navigate("");
  }

  /**
   * Shows one line of text below the board, in place of the last.
   * @param {string} text
   * @param {boolean} [isError]
   */
  #showMessage(text, isError = false) {
    this.#message.classList.toggle("error", isError);
    setText(this.#message, text);
  }
}
