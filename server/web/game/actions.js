// What a player can do besides moving, and the offers that wait for them.

import { urlOf } from "../lib/navigation.js";
import { button, fill, h, setText } from "../lib/dom.js";
import { isAtOneScreen, isCancelled, isOnlyPerson, isYourTurn } from "../model/state.js";
import { OWN_WISHES, WISHES, nameOf, timeOf } from "../model/text.js";

/** @import { OfferKind, State } from "protocol" */
/** @import { Command } from "../net/room-client.js" */

/** How long "Resign" waits for its second click. */
const SECOND_THOUGHT_MS = 3000;

export class Actions {
  #offers = h("div", { class: "offers", "aria-live": "polite" });
  #shownOffers = "";
  #hint = button("Hint", () => this.hint());
  #undo = button("Undo", () => this.#offer("undo"));
  #redo = button("Redo", () => this.#offer("redo"));
  #draw = button("Draw", () => this.#offer("draw"));
  #pause = button("Pause", () => this.#offer("pause"));
  #resume = button("Resume", () => this.send({ type: "resume" }), "primary");
  #resign = h("button", { type: "button", class: "button", click: (event) => this.#confirmResign(event) }, "Resign");
  #claim = button("", () => this.send({ type: "claim" }), "primary wide");
  #cancel = button("Cancel the invitation", () => this.send({ type: "discard" }));
  #leave = button("Give up your seat", () => this.standUp());
  #reset = h("button", { type: "button", "data-testid": "reset-button", click: () => this.again() });
  #replay = h("a", { class: "button" }, "Replay");
  #new = h("a");
  #sit = h("a", { class: "button primary" }, "Take a seat");
  #buttons = [
    this.#hint,
    this.#undo,
    this.#redo,
    this.#draw,
    this.#pause,
    this.#resume,
    this.#resign,
    this.#cancel,
    this.#leave,
  ];
  element = h(
    "div",
    { class: "actions" },
    this.#offers,
    this.#claim,
    h("div", { class: "buttons" }, ...this.#buttons, this.#reset, this.#replay, this.#new, this.#sit),
  );

  /**
   * @param {object} listeners
   * @param {(command: Command) => void} listeners.send
   * @param {() => void} listeners.again Starts afresh, or offers a rematch.
   * @param {() => void} listeners.standUp
   * @param {() => void} listeners.hint
   */
  constructor({ send, again, standUp, hint }) {
    this.hint = hint;
    this.standUp = standUp;
    this.send = send;
    this.again = again;
  }

  /**
   * @param {State} state
   * @param {Command[]} queue
   */
  draw(state, queue) {
    const { status, you, moves, offers = [] } = state;
    const [isLocal, isAlone, isOver] = [isAtOneScreen(state), isOnlyPerson(state), status === "finished"];
    const isIn = you.some((seat) => !state.retired?.includes(seat));
    const plays = isIn && status === "playing";
    const isOpen = (/** @type {OfferKind} */ what) => offers.some((offer) => offer.what === what);
    const hasOwnMove = (isAlone ? moves : moves.slice(-1)).some((move) => you.includes(move.seat));
    const hasCompany = state.seats.some((occupant, seat) => occupant && !occupant.level && !you.includes(seat));

    const isContest = Boolean(state.rated || state.tournament);
    offer(this.#hint, plays && !isContest, isYourTurn(state) && state.room !== "");
    offer(this.#undo, plays && !isContest, (hasOwnMove || queue.length > 0) && !isOpen("undo"));
    offer(this.#redo, plays && isLocal, Boolean(state.undone) || queue.some(({ type }) => type === "offer"));
    offer(this.#draw, plays && !isAlone, !isOpen("draw"));
    offer(
      this.#pause,
      plays && !state.tournament && (!isAlone || Boolean(state.clock)),
      isYourTurn(state) && !isOpen("pause"),
    );
    offer(this.#resume, isIn && status === "paused");
    offer(this.#resign, isIn && !isLocal && (plays || status === "paused"));
    offer(this.#cancel, isIn && status === "waiting" && !hasCompany);
    offer(this.#leave, isIn && status === "waiting" && hasCompany);
    const hasStarted = !state.seats.includes(null);
    offer(this.#reset, you.length > 0 && hasStarted && !state.tournament, isAlone || (isOver && !isOpen("rematch")));
    setText(this.#reset, isAlone ? "Reset" : "Rematch");
    this.#reset.className = `button ${isOver ? "primary" : ""}`;
    this.#replay.hidden = moves.length === 0 || (!isOver && you.length > 0);
    setText(this.#replay, isOver ? "Review" : "Replay");
    this.#replay.href = urlOf(`w/${state.room}-${state.game}${isOver ? "?review" : ""}`);
    this.#new.hidden = state.tournament ? plays : !isOver || isAlone;
    this.#new.className = `button ${isCancelled(state) || state.tournament ? "primary" : ""}`;
    this.#new.href = urlOf(state.tournament ? `t/${state.tournament}` : state.listed ? "lobby" : "");
    setText(this.#new, state.tournament ? "Standings" : "New game");
    this.#sit.hidden = status !== "waiting" || you.length > 0 || Boolean(state.challenged);
    this.#sit.href = urlOf(`r/${state.room}`);
    this.#drawOffers(state);
  }

  /** @param {number | undefined} wait Until the user may claim, if the player to move has gone. */
  tick(wait) {
    offer(this.#claim, wait !== undefined, wait === 0);
    setText(this.#claim, wait ? `They have gone. Claim in ${timeOf(wait + 999)}` : "They have gone. Claim the game");
  }

  /** @param {State} state */
  #drawOffers(state) {
    const { offers = [], you } = state;
    // Drawn only when they change, or they would be announced again and lose the keyboard's focus.
    const key = JSON.stringify(offers.map(({ what, awaiting }) => [what, awaiting, state.seats]));
    if (key === this.#shownOffers) return;
    this.#shownOffers = key;
    const rows = offers.map(({ seat, what, awaiting }) => {
      const wish = you.includes(seat) ? OWN_WISHES[what] : `${nameOf(state, seat)} ${WISHES[what]}`;
      const isAsked = awaiting.some((it) => you.includes(it));
      const waitsFor = awaiting.length === 1 ? nameOf(state, awaiting[0]) : `${awaiting.length} players`;
      const text = isAsked ? `${wish}.` : `${wish}. Waiting for ${waitsFor}.`;
      const answers = h(
        "div",
        { class: "buttons" },
        button("Accept", () => this.send({ type: "accept", what }), "primary"),
        button("Decline", () => this.send({ type: "decline", what })),
      );
      return h("div", { class: "offer" }, h("p", {}, text), isAsked && answers);
    });
    fill(this.#offers, ...rows);
  }

  /** @param {OfferKind} what */
  #offer(what) {
    this.send({ type: "offer", what });
  }

  /** @param {MouseEvent} event */
  #confirmResign(event) {
    // The second half of a double click is no second thought.
    if (event.detail === 2) return;
    const ask = (/** @type {boolean} */ isAsking) => {
      this.#resign.classList.toggle("danger", isAsking);
      setText(this.#resign, isAsking ? "Sure?" : "Resign");
    };
    const isSure = this.#resign.classList.contains("danger");
    ask(!isSure);
    if (isSure) this.send({ type: "resign" });
    else setTimeout(() => ask(false), SECOND_THOUGHT_MS);
  }
}

/**
 * @param {HTMLButtonElement} control
 * @param {boolean} isShown
 * @param {boolean} [isEnabled]
 */
function offer(control, isShown, isEnabled = true) {
  control.hidden = !isShown;
  control.disabled = !isEnabled;
}
