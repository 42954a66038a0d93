// The pages of puzzles: `/puzzles` picks one for the user's rating, `/puzzles/daily` is today's, and `/puzzles/ID` is one.

import { Board } from "../components/board.js";
import { linkButton } from "../components/link-button.js";
import { markBadge } from "../components/mark.js";
import { showNotFound } from "../components/not-found.js";
import { setTitle } from "../components/page.js";
import { rulesButton } from "../dialogs/rules-button.js";
import { openShareDialog } from "../dialogs/share-dialog.js";
import { MessageLine } from "../game/message-line.js";
import { formatStreak, gameNameOf } from "../home/daily-puzzle-row.js";
import { button, h, setChildren, setText } from "../lib/dom.js";
import { navigate, replaceUrl, urlOf } from "../lib/navigation.js";
import { playSound } from "../lib/sound.js";
import { today } from "../lib/today.js";
import { turnGuidance } from "../model/game-text.js";
import { isTaken, targetOf } from "../model/predict.js";
import { localGameDraft, settingsFromQuery } from "../model/settings.js";
import { formatCell, refusalText } from "../model/text.js";
import { styleLoader } from "../net/on-demand.js";
import { addressOf } from "../study/position-address.js";
import { chosenGame, progressCard } from "./progress-card.js";
import { PuzzleAttempt } from "./puzzle-attempt.js";

export const loadStyles = styleLoader("puzzles.css");

/** @import { Puzzle, State } from "protocol" */
/** @import { Cell } from "../components/cell-appearance.js" */
/** @import { PageContext } from "../components/page.js" */

/** The seats that a puzzle's position is drawn with, as it has none of its own. */
const { seats: SEATS } = localGameDraft(settingsFromQuery(new URLSearchParams()))[1];

/**
 * @param {PageContext} context
 * @param {string} [id]
 */
export async function puzzlePage(context, id) {
  const { connection, player, signal } = context;
  if (!connection.isConnected)
    context.show(h("p", { class: "page muted" }, "The puzzle opens once you are connected."));
  const reply = await connection.request({ type: "puzzle", puzzle: id, preset: chosenGame(), date: today() });
  if (signal.aborted) return;
  if (reply.type !== "puzzle") {
    const reason = refusalText(reply);
    return showNotFound(context, reason, "Cannot open the puzzle", linkButton("Try another", "puzzles", "primary"));
  }
  // A reload must not swap a puzzle for another.
  if (id === undefined) replaceUrl(`puzzles/${reply.puzzle}`);
  setTitle(reply.daily ? "Daily puzzle" : `Win in ${reply.win_in}`);
  player.screen.show({ room: "" });
  context.show(new PuzzleView(context, new PuzzleAttempt(connection, reply)).element);
}

class PuzzleView {
  #board = new Board({ onPlay: (cell) => this.#play(cell), onSelect: () => this.#render() });
  #line = new MessageLine(() => this.#board.selected && this.#play(this.#board.selected));
  #status = h("p", { class: "status", "data-testid": "status", role: "status" });
  #hint = button("Hint", () => this.#attempt.hint());
  #solution = button("Solution", () => this.#attempt.showSolution());
  #retry = button("Try again", () => this.#attempt.restart());
  #analysis = h("a", { class: "button", "aria-label": "Open in analysis" }, "Analysis");
  #next = button("Next", () => navigate("puzzles"), "reset");
  #progress = progressCard(() => navigate("puzzles"));
  #attempt;

  /**
   * @param {PageContext} context
   * @param {PuzzleAttempt} attempt
   */
  constructor(context, attempt) {
    this.#attempt = attempt;
    const { start } = attempt;
    const state = stateOf(start);
    const caption = h("h1", { class: "caption" }, `${start.daily ? "Daily puzzle · " : ""}${gameNameOf(start)}`);
    const detail = h("p", { class: "detail task" });
    setChildren(
      detail,
      "You play",
      markBadge(state, state.you[0]),
      start.win_in === 1 ? "and can win at once." : `and can force a win in ${start.win_in} moves.`,
    );
    const share = button("Share", () => openShareDialog("Share this puzzle", `puzzles/${start.puzzle}`));
    this.#analysis.href = urlOf(addressOf(state));
    const actions = h(
      "div",
      { class: "buttons actions" },
      this.#hint,
      this.#solution,
      this.#retry,
      this.#analysis,
      share,
      this.#next,
    );
    const playArea = h(
      "div",
      { class: "play-area" },
      h(
        "div",
        { class: "headline" },
        caption,
        this.#status,
        detail,
        rulesButton(context, () => state),
      ),
      this.#board.frame,
      h("div", { class: "controls" }, this.#line.element, actions),
    );
    this.element = h("div", { class: "game puzzle" }, playArea, this.#progress.element);
    attempt.subscribe(() => this.#render(), context.signal);
    this.#render();
  }

  /** @param {Cell} cell */
  async #play(cell) {
    const { position, solved } = this.#attempt.puzzle;
    const target = targetOf(position, cell);
    if (solved || this.#attempt.isBusy || isTaken(position.moves, target)) return;
    this.#board.selected = undefined;
    playSound("move");
    await this.#attempt.play(target);
    if (this.#attempt.puzzle.solved) playSound("win");
  }

  #render() {
    const { puzzle, start, pending, isBusy, step, wasShown, refusal } = this.#attempt;
    const [state, { solved, shown }] = [stateOf(puzzle), puzzle];
    const [seat] = state.you;
    const hinted = step === "hint" && shown && !pending ? { row: shown[0][0], col: shown[0][1] } : undefined;
    this.#board.render({
      state,
      pending: pending && [{ seat, ...pending }],
      mover: solved || isBusy ? undefined : seat,
      hinted,
    });
    setText(this.#status, !solved ? `Win in ${puzzle.win_in}` : wasShown ? "The solution" : "Solved!");
    this.#status.classList.toggle("is-solved", solved && !wasShown);
    this.#line.setSelected(this.#board.selected && formatCell(state, this.#board.selected));
    this.#line.setMessage(refusal || (pending ? "" : feedback(this.#attempt)), Boolean(refusal) || step === "wrong");
    this.#line.setNote(turnGuidance(state));
    for (const help of [this.#hint, this.#solution]) help.hidden = solved;
    // The engine would give the answer away.
    this.#retry.hidden = this.#analysis.hidden = !solved;
    this.#next.classList.toggle("primary", solved);
    setText(this.#next, solved ? "Next" : "Skip");
    this.#progress.render(puzzle, typeof start.progress.rating.change !== "number");
  }
}

/**
 * @param {Puzzle} puzzle
 * @returns {State}
 */
function stateOf({ position }) {
  return { ...position, seats: SEATS };
}

/**
 * What to tell the user about their last move or request.
 * @param {PuzzleAttempt} attempt
 */
function feedback({ puzzle, step, movesLeft }) {
  const { position, progress, daily, shown } = puzzle;
  const left = movesLeft === 1 ? "at once" : `in ${movesLeft}`;
  if (step === "wrong") return `That does not win ${left}. Try another move.`;
  if (step === "right")
    return `Right! The defence is ${formatCell(position, position.moves[position.moves.length - 1])}. Now win ${left}.`;
  if (step === "hint" && shown) return `Try ${formatCell(position, { row: shown[0][0], col: shown[0][1] })}.`;
  if (step === "solution")
    return daily && !progress.daily_solved ? "Play it through yourself to keep your streak." : "";
  if (step !== "solved") return "";
  return daily
    ? `Your streak is ${formatStreak(progress.streak)}. A new puzzle comes at midnight.`
    : `Well done. That puzzle is rated ${puzzle.rating}.`;
}
