// The row of buttons below the board. While a game lasts, each button keeps its place and is disabled when it does not
// apply. Anything that comes and goes, such as an offer, is shown in the notice area instead.

import { button, h, setText } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { actionsOfGame, possibleActions } from "../model/available-actions.js";
import { isCancelled, isSoloGame } from "../model/state.js";

/** @import { OfferKind, State } from "protocol" */
/** @import { Command } from "../model/predict.js" */

/** How long the Resign button waits for the second click that confirms it. */
const CONFIRM_RESIGN_MS = 4000;

export class Actions {
  #isPaused = false;
  /** While this timer is set, the Resign button is asking for confirmation. */
  #confirmTimer = 0;
  #playButtons = {
    hint: button("Hint", () => this.callbacks.onHint()),
    undo: button("Undo", () => this.#offer("undo")),
    redo: button("Redo", () => this.#offer("redo")),
    draw: button("Draw", () => this.#offer("draw")),
    pause: button("Pause", () =>
      this.#isPaused ? this.callbacks.onCommand({ type: "resume" }) : this.#offer("pause"),
    ),
    resign: button("Resign", () => this.#onResignClick()),
  };
  #cancel = button("Cancel the invitation", () => this.callbacks.onCommand({ type: "discard" }));
  #leave = button("Give up your seat", () => this.callbacks.onLeaveSeat());
  #reset = button("", () => this.callbacks.onPlayAgain(), "reset");
  #replay = h("a", { class: "button" }, "Replay");
  #share = button("Share", () => this.callbacks.onShare());
  /** @type {string | undefined} */
  #otherLevel;
  #changeLevel = button("", () => this.callbacks.onPlayAgain(this.#otherLevel));
  /** The link onward: to a new game, or to the tournament's standings. */
  #next = h("a", { class: "button" });
  #takeSeat = h("a", { class: "button primary" }, "Take a seat");
  element = h(
    "div",
    { class: "buttons actions" },
    ...Object.values(this.#playButtons),
    this.#cancel,
    this.#leave,
    this.#reset,
    this.#replay,
    this.#share,
    this.#changeLevel,
    this.#next,
    this.#takeSeat,
  );

  /**
   * @param {object} callbacks
   * @param {(command: Command) => void} callbacks.onCommand
   * @param {(level?: string) => void} callbacks.onPlayAgain Restarts a solo game, or offers a rematch.
   * @param {() => void} callbacks.onShare
   * @param {() => void} callbacks.onLeaveSeat
   * @param {() => void} callbacks.onHint
   */
  constructor(callbacks) {
    this.callbacks = callbacks;
    this.#reset.dataset.testid = "reset-button";
  }

  /**
   * @param {State} state
   * @param {Command[]} queue The commands that have no reply yet.
   * @param {boolean} mayHaveHints Whether the user's other games allow them a hint.
   * @param {string} [otherLevel] The computer's level to offer once the game is over: the one below after a loss, and
   *   otherwise the one above.
   */
  render(state, queue, mayHaveHints, otherLevel) {
    const { status, you, seats } = state;
    const isPlayer = you.length > 0 && (status === "playing" || status === "paused");
    const [offered, possible] = [actionsOfGame(state), possibleActions(state, queue)];
    possible.hint &&= mayHaveHints;
    for (const name of /** @type {(keyof typeof offered)[]} */ (Object.keys(offered))) {
      this.#playButtons[name].hidden = !isPlayer || !offered[name];
      this.#playButtons[name].disabled = !possible[name];
    }
    this.#isPaused = status === "paused";
    setText(this.#playButtons.pause, this.#isPaused ? "Resume" : "Pause");
    this.#playButtons.pause.classList.toggle("primary", this.#isPaused);
    if (!possible.resign) this.#setConfirming(false);

    const isWaiting = you.length > 0 && status === "waiting";
    const hasOtherPerson = seats.some((occupant, seat) => occupant && !occupant.level && !you.includes(seat));
    this.#cancel.hidden = !isWaiting || hasOtherPerson;
    this.#leave.hidden = !isWaiting || !hasOtherPerson;

    this.#reset.hidden = you.length === 0 || seats.includes(null) || Boolean(state.tournament);
    this.#reset.disabled = !isSoloGame(state) && !possible.rematch;
    const [isOver, hasWon] = [status === "finished", you.includes(state.winner ?? -1)];
    this.#otherLevel = otherLevel;
    this.#changeLevel.hidden = !isOver || !otherLevel || !isSoloGame(state);
    this.#changeLevel.classList.toggle("primary", hasWon);
    setText(this.#changeLevel, hasWon || state.winner === null ? "Next level" : "Easier level");
    this.#reset.classList.toggle("primary", isOver && (this.#changeLevel.hidden || !hasWon));
    setText(this.#reset, !isSoloGame(state) ? "Rematch" : isOver ? "Play again" : "Reset");
    this.#renderLinks(state, isPlayer);
    // A game whose end is only predicted has nothing to review yet.
    this.#replay.hidden ||= queue.some(({ type }) => type === "move");
    this.#share.hidden = this.#replay.hidden || !isOver;
  }

  /**
   * @param {State} state
   * @param {boolean} isPlayer Whether the user has a seat in a game that is under way.
   */
  #renderLinks(state, isPlayer) {
    const { status, you, moves } = state;
    const isOver = status === "finished";
    this.#replay.hidden = moves.length === 0 || isPlayer;
    setText(this.#replay, isOver ? "Review" : "Replay");
    this.#replay.href = urlOf(`w/${state.room}-${state.game}${isOver ? "?review" : ""}`);

    this.#next.hidden = state.tournament ? isPlayer : !isOver || isSoloGame(state);
    this.#next.classList.toggle("primary", isCancelled(state) || Boolean(state.tournament));
    this.#next.href = urlOf(state.tournament ? `t/${state.tournament}` : state.listed ? "lobby" : "");
    setText(this.#next, state.tournament ? "Standings" : "New game");

    this.#takeSeat.hidden = status !== "waiting" || you.length > 0 || Boolean(state.challenged);
    this.#takeSeat.href = urlOf(`r/${state.room}`);
  }

  /** @param {OfferKind} what */
  #offer(what) {
    this.callbacks.onCommand({ type: "offer", what });
  }

  #onResignClick() {
    const isConfirmed = this.#confirmTimer !== 0;
    this.#setConfirming(!isConfirmed);
    if (isConfirmed) this.callbacks.onCommand({ type: "resign" });
  }

  /** @param {boolean} isConfirming */
  #setConfirming(isConfirming) {
    clearTimeout(this.#confirmTimer);
    this.#confirmTimer = isConfirming ? setTimeout(() => this.#setConfirming(false), CONFIRM_RESIGN_MS) : 0;
    this.#playButtons.resign.classList.toggle("danger", isConfirming);
    setText(this.#playButtons.resign, isConfirming ? "Sure?" : "Resign");
  }
}
