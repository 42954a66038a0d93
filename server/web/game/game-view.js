// The screen of a room, for players and spectators, online and at one screen.

import { go } from "../lib/navigation.js";
import { button, fill, h, setText } from "../lib/dom.js";
import { isTaken, predict } from "../model/predict.js";
import { Actions } from "./actions.js";
import { Board } from "../components/board.js";
import { Chat } from "./chat.js";
import { Commentary } from "./announcer.js";
import { restartOnAnything } from "./restart-shortcuts.js";
import { Seats } from "../components/seats.js";
import { invitation } from "../components/share-link.js";
import { isAtOneScreen, isOnlyPerson, isYourTurn } from "../model/state.js";
import { captionOf, detailOf, newsOf, placeOf, prospectsOf, ratingOf, statusOf } from "../model/text.js";

/** @import { Rating, Refusal, State } from "protocol" */
/** @import { Visit } from "../main.js" */
/** @import { Change, Command, Room } from "../net/room-client.js" */
/** @import { Cell } from "../components/board.js" */

/**
 * @typedef {object} Host What differs between the addresses that show a game.
 * @property {(state: State) => void} restart Replaces the room, if no other person is in it.
 * @property {(state: State) => void} entered The room has become known to the server and to this page.
 * @property {(refusal: Refusal) => void} lost
 * @property {HTMLElement} [extras]
 */

const TICK_MS = 100;
const DOUBLE_TAP_MS = 500;
const AGAIN = "Click outside the board, or press any letter key, Enter or Space, to start again.";

export class GamePage {
  /** @type {Room | undefined} */
  #room;
  #roomId = "";
  #seq = 0;
  /** @type {Cell | undefined} */
  #hinted;
  /** @type {(Rating | null)[]} */
  #ratings = [];
  /** The game and the status that they were asked for. */
  #ratingsFor = "";
  #board = new Board({ choose: (cell) => this.#choose(cell), aimed: () => this.#draw() });
  #seats = new Seats();
  #actions = new Actions({
    send: (command) => this.#request(command),
    again: () => this.#again(),
    standUp: () => this.#standUp(),
    hint: () => this.#askForHint(),
  });
  #chat = new Chat((text, isComplaint) => this.#remark(text, isComplaint));
  #commentary = new Commentary();
  #rules = h("h1", { class: "rules" });
  #status = h("p", { class: "status", "data-testid": "status", role: "status", "aria-live": "polite" });
  #detail = h("p", { class: "detail" });
  #remarks = h("p", { class: "remark", role: "alert" });
  #prompt = h("p", { class: "prompt", hidden: true }, AGAIN);
  #confirm = button("", () => this.#playAim(), "primary wide");
  #invitation = h("div", { class: "invitation-slot" });

  /**
   * @param {Visit} visit
   * @param {Host} host
   */
  constructor({ link, signal }, host) {
    this.link = link;
    this.host = host;
    this.element = h(
      "div",
      { class: "game" },
      this.#commentary.element,
      h("div", { class: "headline" }, this.#rules, this.#status, this.#detail),
      this.#seats.element,
      this.#invitation,
      h("div", { class: "table" }, this.#board.element),
      h("div", { class: "below" }, this.#confirm, this.#remarks, this.#prompt, this.#actions.element, host.extras),
      this.#chat.element,
    );
    const isOver = () => this.#room?.state?.status === "finished" && isOnlyPerson(this.#room.state);
    restartOnAnything(this.#board.element, isOver, () => this.#again(), signal);
    link.listen(({ type }) => type === "up" && this.#findNextGame(), signal);
    const timer = setInterval(() => this.#tick(), TICK_MS);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      link.isWatchful = false;
      this.#room?.close();
    });
  }

  /**
   * Shows `room`. The one that was shown is dropped, with its game if that is unfinished.
   * @param {Room} room
   */
  show(room) {
    this.#room?.discard();
    this.#room = room;
    this.#roomId = "";
    this.#board.aim = this.#hinted = undefined;
    room.onChange = (change) => this.#changed(change);
    this.#remark("");
    this.#changed({});
  }

  /** @param {Change} change */
  #changed({ event, refusal, lost }) {
    const state = this.#room?.state;
    if (lost) return this.host.lost(lost);
    // Between a game's last move and its end there is nobody to move, and nothing worth drawing.
    if (!state || (state.status === "playing" && state.turn === null)) return;
    if (state.room !== this.#roomId) this.host.entered(state);
    this.#roomId = state.room;
    if (refusal) this.#remark(refusal.message, true);
    else if (event) this.#remark(newsOf(state, event));
    else if (state.seq !== this.#seq) this.#remark("");
    if (state.seq !== this.#seq) this.#hinted = undefined;
    this.#seq = state.seq;
    this.link.isWatchful = state.status !== "finished" && !isAtOneScreen(state);
    this.#commentary.follow(state, event);
    this.#draw();
    if (state.rated) this.#fetchRatings(state);
  }

  /** @param {State} state */
  async #fetchRatings({ room, game, status }) {
    if (this.#ratingsFor === room + game + status) return;
    this.#ratingsFor = room + game + status;
    const answer = await this.link.ask({ type: "ratings", game: `${room}-${game}` });
    if (answer.type !== "ratings") return;
    this.#ratings = answer.ratings;
    const own = answer.ratings[this.#room?.state?.you[0] ?? -1];
    if (typeof own?.change === "number") this.#remark(`Your rating is ${ratingOf(own)}.`);
    this.#draw();
  }

  /** Word of a tournament's next game may have been lost with the connection. */
  async #findNextGame() {
    const { tournament, you } = this.#room?.state ?? {};
    if (tournament && you?.length)
      (await import("../community/tournaments/tournament-page.js")).goToGame(this.link, tournament, this.#roomId);
  }

  #draw() {
    const [room, state] = [this.#room, this.#room?.state];
    if (!room || !state) return;
    const { pending, turn } = predict(state, room.queue);
    // At one screen the next player need not wait for the server.
    const shown = isAtOneScreen(state) ? { ...state, turn } : state;
    const mover = isYourTurn({ ...state, turn }) && turn !== null ? turn : undefined;
    this.#board.tabsThroughCells = isAtOneScreen(state);
    this.#board.draw({ state, pending, mover, hinted: this.#hinted });
    this.#confirm.hidden = !this.#board.aim;
    if (this.#board.aim) setText(this.#confirm, `Play at ${placeOf(this.#board.aim)}`);

    setText(this.#rules, captionOf(state));
    setText(this.#status, statusOf(shown));
    setText(this.#detail, detailOf(shown));
    this.#prompt.hidden = state.status !== "finished" || !isOnlyPerson(state);
    const invites = state.status === "waiting" && state.you.length > 0 && !state.challenged;
    if (invites !== this.#invitation.hasChildNodes()) fill(this.#invitation, invites && invitation(state));
    this.#seats.draw(shown, room.presence, this.#ratings);
    this.#actions.draw(state, room.queue);
    this.#chat.draw(room, state);
    this.#tick();
  }

  #tick() {
    const [room, state] = [this.#room, this.#room?.state];
    if (!room || !state) return;
    // What is drawn now stands until the next tick, and must not be too much even then.
    this.#seats.tick((seat) => room.timeLeft(seat, TICK_MS));
    this.#actions.tick(state.you.length && !isYourTurn(state) ? room.claimIn() : undefined);
  }

  /** The button goes, and the row below moves up under a finger that may be tapping twice. */
  #playAim() {
    if (this.#board.aim) this.#choose(this.#board.aim);
    this.#actions.element.inert = true;
    setTimeout(() => (this.#actions.element.inert = false), DOUBLE_TAP_MS);
  }

  /** @param {Cell} cell */
  #choose(cell) {
    const [room, state] = [this.#room, this.#room?.state];
    if (!room || !state?.you.length || state.status === "finished") return;
    // Behind a queued undo the cell may be free by the time that this click has its turn.
    if (isTaken(state.moves, cell) && room.queue.every(({ type }) => type === "move")) return;
    if (isYourTurn({ ...state, turn: predict(state, room.queue).turn })) this.#send({ type: "move", ...cell });
    else this.#remark(state.status === "playing" ? "It is not your turn." : `The game is ${state.status}.`);
  }

  /** @param {Command} command */
  #send(command) {
    this.#remark("");
    this.#room?.send(command);
  }

  /**
   * A button that is pressed again before its answer means no more, except where Undo goes back move by move.
   * @param {Command} command
   */
  #request(command) {
    const [room, state] = [this.#room, this.#room?.state];
    if (!room || !state) return;
    const isRepeat = JSON.stringify(room.queue.at(-1)) === JSON.stringify(command);
    const isStep = isOnlyPerson(state) && "what" in command && ["undo", "redo"].includes(command.what);
    if (isStep || !isRepeat) this.#send(command);
  }

  #again() {
    const state = this.#room?.state;
    if (state && isOnlyPerson(state)) this.host.restart(state);
    else this.#request({ type: "offer", what: "rematch" });
  }

  async #askForHint() {
    const { room, seq } = this.#room?.state ?? { room: "", seq: 0 };
    this.#remark("Thinking…");
    const answer = await this.link.ask({ type: "hint", room, seq });
    if (room !== this.#roomId || seq !== this.#seq) return;
    if (answer.type === "error") return this.#remark(answer.message, true);
    if (answer.type !== "hint") return;
    this.#hinted = answer;
    this.#remark(`Try ${placeOf(answer)}${answer.verdict ? `, for ${prospectsOf(answer.verdict)}` : ""}.`);
    this.#draw();
  }

  async #standUp() {
    await this.#room?.standUp();
    if (this.element.isConnected) go("");
  }

  /**
   * @param {string} text
   * @param {boolean} [isComplaint]
   */
  #remark(text, isComplaint = false) {
    this.#remarks.classList.toggle("complaint", isComplaint);
    setText(this.#remarks, text);
  }
}
