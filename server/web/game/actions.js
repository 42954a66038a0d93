// The buttons for everything that a player can do besides moving, and the open offers with their Accept and Decline.

import { button, h, setChildren, setText } from "../lib/dom.js";
import { urlOf } from "../lib/navigation.js";
import { isCancelled, isLocalGame, isSoloGame, isYourTurn } from "../model/state.js";
import { OFFER_TEXTS, OWN_OFFER_TEXTS, formatTime, seatName } from "../model/text.js";

/** @import { OfferKind, State } from "protocol" */
/** @import { Command } from "../model/predict.js" */

/** How long the Resign button waits for the second click that confirms it. */
const CONFIRM_RESIGN_MS = 3000;

export class Actions {
  #offers = h("div", { class: "offers", "aria-live": "polite" });
  #renderedOffers = "";
  #hint = button("Hint", () => this.onHint());
  #undo = button("Undo", () => this.#sendOffer("undo"));
  #redo = button("Redo", () => this.#sendOffer("redo"));
  #draw = button("Draw", () => this.#sendOffer("draw"));
  #pause = button("Pause", () => this.#sendOffer("pause"));
  #resume = button("Resume", () => this.onCommand({ type: "resume" }), "primary");
  #resign = h("button", { type: "button", class: "button", click: (event) => this.#confirmResign(event) }, "Resign");
  #claim = button("", () => this.onCommand({ type: "claim" }), "primary wide");
  #cancel = button("Cancel the invitation", () => this.onCommand({ type: "discard" }));
  #leave = button("Give up your seat", () => this.onLeaveSeat());
  #reset = h("button", { type: "button", "data-testid": "reset-button", click: () => this.onPlayAgain() });
  #replay = h("a", { class: "button" }, "Replay");
  /** The link onward: to a new game, or to the tournament's standings. */
  #next = h("a");
  #takeSeat = h("a", { class: "button primary" }, "Take a seat");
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
    h("div", { class: "buttons" }, ...this.#buttons, this.#reset, this.#replay, this.#next, this.#takeSeat),
  );

  /**
   * @param {object} callbacks
   * @param {(command: Command) => void} callbacks.onCommand
   * @param {() => void} callbacks.onPlayAgain Restarts a solo game, or offers a rematch.
   * @param {() => void} callbacks.onLeaveSeat
   * @param {() => void} callbacks.onHint
   */
  constructor({ onCommand, onPlayAgain, onLeaveSeat, onHint }) {
    this.onHint = onHint;
    this.onLeaveSeat = onLeaveSeat;
    this.onCommand = onCommand;
    this.onPlayAgain = onPlayAgain;
  }

  /**
   * Shows and enables the buttons that apply. The server still decides whether a command is allowed.
   * @param {State} state
   * @param {Command[]} queue The commands that have no reply yet.
   */
  render(state, queue) {
    const { status, you, moves, offers = [] } = state;
    const isLocal = isLocalGame(state);
    const isSolo = isSoloGame(state);
    const isOver = status === "finished";
    const isSeated = you.some((seat) => !state.retired?.includes(seat));
    const isPlaying = isSeated && status === "playing";
    const isOpen = (/** @type {OfferKind} */ what) => offers.some((offer) => offer.what === what);
    const hasOwnMove = (isSolo ? moves : moves.slice(-1)).some((move) => you.includes(move.seat));
    const hasOtherHuman = state.seats.some((occupant, seat) => occupant && !occupant.level && !you.includes(seat));

    const isCompetitive = Boolean(state.rated || state.tournament);
    showButton(this.#hint, isPlaying && !isCompetitive, isYourTurn(state) && state.room !== "");
    showButton(this.#undo, isPlaying && !isCompetitive, (hasOwnMove || queue.length > 0) && !isOpen("undo"));
    showButton(this.#redo, isPlaying && isLocal, Boolean(state.undone) || queue.some(({ type }) => type === "offer"));
    showButton(this.#draw, isPlaying && !isSolo, !isOpen("draw"));
    showButton(
      this.#pause,
      isPlaying && !state.tournament && (!isSolo || Boolean(state.clock)),
      isYourTurn(state) && !isOpen("pause"),
    );
    showButton(this.#resume, isSeated && status === "paused");
    showButton(this.#resign, isSeated && !isLocal && (isPlaying || status === "paused"));
    showButton(this.#cancel, isSeated && status === "waiting" && !hasOtherHuman);
    showButton(this.#leave, isSeated && status === "waiting" && hasOtherHuman);
    const hasStarted = !state.seats.includes(null);
    showButton(
      this.#reset,
      you.length > 0 && hasStarted && !state.tournament,
      isSolo || (isOver && !isOpen("rematch")),
    );
    setText(this.#reset, isSolo ? "Reset" : "Rematch");
    this.#reset.className = `button ${isOver ? "primary" : ""}`;
    this.#renderLinks(state, isPlaying);
    this.#renderOffers(state);
  }

  /**
   * Updates the button that claims the game from a player who has disconnected.
   * @param {number | undefined} msUntilClaim Undefined if there is nothing to claim.
   */
  tick(msUntilClaim) {
    showButton(this.#claim, msUntilClaim !== undefined, msUntilClaim === 0);
    setText(
      this.#claim,
      msUntilClaim ? `They have gone. Claim in ${formatTime(msUntilClaim + 999)}` : "They have gone. Claim the game",
    );
  }

  /**
   * @param {State} state
   * @param {boolean} isPlaying Whether the user is still in a running game.
   */
  #renderLinks(state, isPlaying) {
    const { status, you, moves } = state;
    const isOver = status === "finished";
    this.#replay.hidden = moves.length === 0 || (!isOver && you.length > 0);
    setText(this.#replay, isOver ? "Review" : "Replay");
    this.#replay.href = urlOf(`w/${state.room}-${state.game}${isOver ? "?review" : ""}`);

    this.#next.hidden = state.tournament ? isPlaying : !isOver || isSoloGame(state);
    this.#next.className = `button ${isCancelled(state) || state.tournament ? "primary" : ""}`;
    this.#next.href = urlOf(state.tournament ? `t/${state.tournament}` : state.listed ? "lobby" : "");
    setText(this.#next, state.tournament ? "Standings" : "New game");

    this.#takeSeat.hidden = status !== "waiting" || you.length > 0 || Boolean(state.challenged);
    this.#takeSeat.href = urlOf(`r/${state.room}`);
  }

  /** @param {State} state */
  #renderOffers(state) {
    const { offers = [], you } = state;
    // Offers are rendered only when they change. Otherwise they would be announced again, and lose the focus.
    const key = JSON.stringify(offers.map(({ what, awaiting }) => [what, awaiting, state.seats]));
    if (key === this.#renderedOffers) return;
    this.#renderedOffers = key;
    const rows = offers.map(({ seat, what, awaiting }) => {
      const offerText = you.includes(seat) ? OWN_OFFER_TEXTS[what] : `${seatName(state, seat)} ${OFFER_TEXTS[what]}`;
      const awaitsUser = awaiting.some((it) => you.includes(it));
      const waitsFor = awaiting.length === 1 ? seatName(state, awaiting[0]) : `${awaiting.length} players`;
      const text = awaitsUser ? `${offerText}.` : `${offerText}. Waiting for ${waitsFor}.`;
      const answers = h(
        "div",
        { class: "buttons" },
        button("Accept", () => this.onCommand({ type: "accept", what }), "primary"),
        button("Decline", () => this.onCommand({ type: "decline", what })),
      );
      return h("div", { class: "offer" }, h("p", {}, text), awaitsUser && answers);
    });
    setChildren(this.#offers, ...rows);
  }

  /** @param {OfferKind} what */
  #sendOffer(what) {
    this.onCommand({ type: "offer", what });
  }

  /** @param {MouseEvent} event */
  #confirmResign(event) {
    // A double click must not count as the confirmation.
    if (event.detail === 2) return;
    const setConfirming = (/** @type {boolean} */ isConfirming) => {
      this.#resign.classList.toggle("danger", isConfirming);
      setText(this.#resign, isConfirming ? "Sure?" : "Resign");
    };
    const isConfirmed = this.#resign.classList.contains("danger");
    setConfirming(!isConfirmed);
    if (isConfirmed) this.onCommand({ type: "resign" });
    else setTimeout(() => setConfirming(false), CONFIRM_RESIGN_MS);
  }
}

/**
 * @param {HTMLButtonElement} control
 * @param {boolean} isShown
 * @param {boolean} [isEnabled]
 */
function showButton(control, isShown, isEnabled = true) {
  control.hidden = !isShown;
  control.disabled = !isEnabled;
}
