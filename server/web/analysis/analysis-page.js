// The page at `/analysis`: a board on which the user plays both sides, with variations, comments and the engine's lines.
//
// The address names the position that is shown. The whole tree is kept in `history.state`, and so survives a reload.

import { Board } from "../components/board.js";
import { MoveList } from "../components/move-list.js";
import { setTitle } from "../components/page.js";
import { rulesButton } from "../dialogs/rules-button.js";
import { button, field, h, handlesOwnKeys, setChildren, setText } from "../lib/dom.js";
import { navigate, replaceUrl } from "../lib/navigation.js";
import { isPlayable, isTaken, targetOf } from "../model/predict.js";
import { rulesetOf } from "../model/ruleset.js";
import { formatCell, formatRules } from "../model/text.js";
import { downloads } from "../study/downloads.js";
import { describeRefusal } from "../study/engine-request.js";
import { MoveTree, branchOf, endOfLine, pathTo, promote, remove } from "../study/move-tree.js";
import { addressOf, recordAt } from "../study/position-address.js";
import { positionLink } from "../study/position-link.js";
import { saveRecords } from "../study/record-api.js";
import { stepButtons } from "../study/step-buttons.js";
import { EnginePanel } from "./engine-panel.js";
import { playFromHere } from "./play-from-here.js";
import { Referee } from "./referee.js";
import { SetupPanel } from "./setup-panel.js";
import { sideName } from "./side-name.js";
import { treeEntries } from "./tree-entries.js";

export { loadStyles } from "../study/styles.js";

/** @import { State } from "protocol" */
/** @import { Cell } from "../components/cell-appearance.js" */
/** @import { PageContext } from "../components/page.js" */
/** @import { TreeNode } from "../study/move-tree.js" */

/** @param {PageContext} context */
export function analysisPage(context) {
  setTitle("Analysis");
  const { record, problem } = history.state?.study ?? recordAt(new URLSearchParams(location.search));
  const { at, saved } = history.state?.study ?? {};
  new AnalysisBoard(context, record, { at, saved, message: problem });
}

/**
 * Opens another analysis as a page of its own, so that Back returns to the present one.
 * @param {State} record
 * @param {string} problem What to tell the user about it.
 */
function openInstead(record, problem) {
  const { tree, node } = MoveTree.at(record, record.moves.length);
  navigate(addressOf(tree.stateAt(node)), { study: { record, problem } });
}

class AnalysisBoard {
  /** @type {string | undefined} The id in the library of the analysis as it was last saved. */
  #saved;
  /** The id of the saved game that the page was opened with. */
  #original;
  /** @type {TreeNode[]} The position of each button in the list. */
  #listed = [];
  #board = new Board({ onPlay: (cell) => this.#onCell(cell) });
  #moves = new MoveList(() => this.#goTo(this.#node));
  #caption = h("h1", { class: "caption" });
  #status = h("p", { class: "status", "data-testid": "status", role: "status", "aria-live": "polite" });
  #detail = h("p", { class: "detail", role: "alert" });
  #comment = h("textarea", {
    rows: 2,
    maxlength: 5000,
    input: () => this.#write(() => (this.#node.comment = this.#comment.value)),
    change: () => this.#render(""),
  });
  #title = h("input", {
    maxlength: 80,
    input: () => this.#write(() => (this.#tree.start.notes = { ...this.#tree.start.notes, title: this.#title.value })),
  });
  #promote = button("Promote", () => this.#promoteNode());
  #delete = button("Delete from here", () => this.#deleteNode());
  /** @type {(() => void) | undefined} Puts back what was last deleted. */
  #restore;
  #undo = button("Undo", () => this.#restore?.());
  #play = button("Play from here", () => this.#playFromHere());
  #saveStatus = h("p", { class: "muted", role: "status" });
  #tools = h("div", { class: "controls" });
  #context;
  #tree;
  #node;
  #referee;
  #engine;
  #setup;
  #link;

  /**
   * @param {PageContext} context
   * @param {State} record
   * @param {{ at?: number, saved?: string, message?: string }} options `at` is the number of the position to show.
   */
  constructor(context, record, { at = record.moves.length, saved, message }) {
    const { connection, signal } = context;
    this.#context = context;
    this.#link = positionLink(context);
    this.#tree = new MoveTree(record);
    this.#node = this.#tree.numbered[at];
    this.#original = saved;
    this.#referee = new Referee(connection);
    this.#engine = new EnginePanel(context, {
      onChange: () => this.#drawBoard(),
      onPlay: (cell) => this.#onCell(cell),
    });
    this.#setup = new SetupPanel(connection, {
      onChange: () => this.#goTo(this.#node),
      onDone: (record, warnings) => openInstead(record, warnings),
    });
    this.#board.confirmsTaps = false;
    // After a click the arrow keys step through the game. They aim only if the board was reached by the keyboard.
    this.#board.element.addEventListener(
      "click",
      ({ detail, target }) => detail > 0 && target instanceof HTMLElement && target.blur(),
    );
    this.#moves.list.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.move) this.#goTo(this.#listed[Number(target.dataset.move)]);
    });
    addEventListener("keydown", (event) => this.#switchVariation(event), { signal });
    const setUp = button("Set up or paste", () => this.#setup.open(this.#tree.stateAt(this.#node)));
    setChildren(
      this.#tools,
      stepButtons(context, (by) => this.#step(by)),
      this.#engine.element,
      this.#moves.element,
      h("div", { class: "buttons" }, this.#promote, this.#delete, this.#undo),
      field("Comment on this position", this.#comment),
      h("div", { class: "buttons" }, setUp, this.#play),
      h(
        "div",
        { class: "input-row" },
        field("Title", this.#title),
        button("Save to My games", () => this.#save()),
      ),
      this.#saveStatus,
      this.#link.element,
      downloads(this.#tree.start, {
        whole: () => this.#tree.toRecord(this.#node).record,
        shown: () => this.#tree.stateAt(this.#node),
      }),
    );
    const rules = rulesButton(context, () => this.#tree.start);
    const headline = h("div", { class: "headline" }, this.#caption, this.#status, this.#detail, rules);
    [this.#saved, this.#title.value] = [saved, this.#tree.start.notes?.title ?? ""];
    this.#setRestore(undefined);
    this.#goTo(this.#node, message);
    context.show(
      h(
        "div",
        { class: "game study analysis" },
        headline,
        this.#board.frame,
        h("div", { class: "controls" }, this.#tools, this.#setup.element),
      ),
    );
    this.#moves.showCurrent();
  }

  /** @param {(() => void) | undefined} restore */
  #setRestore(restore) {
    [this.#restore, this.#undo.disabled] = [restore, !restore];
  }

  /**
   * Shows a position at once, and again when the rules have been asked about it. An illegal one is taken out of the tree.
   * @param {TreeNode} node
   * @param {string} [message]
   */
  async #goTo(node, message = "") {
    const tree = this.#tree;
    [this.#node, this.#comment.value] = [node, node.comment];
    this.#engine.setPosition(undefined);
    this.#render(message);
    const verdict = await this.#referee.judge(tree, node);
    if (this.#node !== node || this.#setup.state || this.#context.signal.aborted) return;
    if (verdict.type === "error") return this.#refuse(node, verdict);
    this.#render(message);
    const state = this.#state();
    if (state.turn !== null) this.#engine.setPosition({ state, mover: sideName(state, state.turn) });
  }

  /**
   * Goes back to the last position before an illegal move, which an address or a hasty click may have.
   * @param {TreeNode} node
   * @param {{ code: string, message: string }} refusal
   */
  #refuse(node, refusal) {
    const [message, { start }] = [describeRefusal(refusal), this.#tree];
    const number = Number(/^Move (\d+)/.exec(message)?.[1]) - start.moves.length;
    const illegal = number > 0 ? pathTo(node)[number] : undefined;
    if (number <= 0) {
      const record = { ...start, moves: [], setup_stones: 0 };
      replaceUrl(addressOf(record), {
        study: { record, problem: message.replace(/^Move \d+ is illegal\./, "The stones cannot be set up.") },
      });
      return void dispatchEvent(new PopStateEvent("popstate"));
    }
    if (!illegal?.parent || !illegal.move) return this.#render(message);
    remove(illegal);
    this.#goTo(illegal.parent, message.replace(/^Move \d+/, formatCell(start, illegal.move)));
  }

  #state() {
    return this.#referee.stateAt(this.#tree, this.#node);
  }

  #drawBoard() {
    const [edited, state] = [this.#setup.state, this.#state()];
    this.#board.render(
      edited ? { state: edited, mover: 0 } : { state, mover: state.turn ?? undefined, notes: this.#engine.notes },
    );
  }

  /** @param {string} message */
  #render(message) {
    const [tree, node, state, edited] = [this.#tree, this.#node, this.#state(), this.#setup.state];
    this.#drawBoard();
    this.#tools.hidden = Boolean(edited);
    const players = tree.start.seats.map((it) => it?.name ?? "").filter((name) => !/^Player \d+$/.test(name));
    setText(
      this.#caption,
      [formatRules(rulesetOf(edited ?? state)), players.join(" – "), "analysis"].filter(Boolean).join(" · "),
    );
    const result = state.winner === null ? "Draw" : `${sideName(state, state.winner)} wins`;
    setText(this.#status, edited ? "Set up" : state.turn === null ? result : `${sideName(state, state.turn)} to move`);
    const last = node.move ? `${node.depth}. ${formatCell(state, node.move)}` : "Play both sides.";
    setText(this.#detail, message || (edited ? "Place a stone, or take it off again." : last));
    this.#detail.classList.toggle("error", Boolean(message));
    const { entries, nodes } = treeEntries(tree, node);
    this.#listed = nodes;
    this.#moves.render(state, entries);
    [this.#promote.disabled, this.#delete.disabled, this.#play.disabled] = [
      !branchOf(node),
      !node.parent,
      state.turn === null,
    ];
    this.#remember();
  }

  #remember() {
    const [tree, node] = [this.#tree, this.#node];
    this.#link.update(addressOf(tree.stateAt(node)), () => ({
      study: { ...tree.toRecord(node), saved: this.#replaced() },
    }));
  }

  /** The saved game whose place this takes. One whose result would be lost stays, and this is saved beside it. */
  #replaced() {
    return this.#tree.losesResult && this.#saved === this.#original ? undefined : this.#saved;
  }

  /**
   * Takes a key that was typed. The list is left as it is, since a large one is slow to draw.
   * @param {() => unknown} change
   */
  #write(change) {
    change();
    setText(this.#saveStatus, "");
    this.#remember();
  }

  #promoteNode() {
    this.#write(() => promote(this.#node));
    this.#render("");
  }

  /** @param {Cell} cell */
  #onCell(cell) {
    if (this.#setup.state) return this.#setup.toggle(cell);
    const state = this.#state();
    const target = targetOf(state, cell);
    if (state.turn === null || isTaken(state.moves, target)) return;
    // The server names the rule that a forbidden move breaks, so only the cells that are plainly closed are ignored.
    if (!isPlayable({ ...state, forbidden: undefined }, target)) return;
    this.#setRestore(undefined);
    setText(this.#saveStatus, "");
    this.#goTo(this.#tree.play(this.#node, target));
  }

  /** @param {number} by One step in either direction, or infinitely many. */
  #step(by) {
    const node = this.#node;
    if (this.#setup.state) return;
    if (by < 0) this.#goTo(by === -1 ? (node.parent ?? node) : this.#tree.root);
    else this.#goTo(by === 1 ? (node.children[0] ?? node) : endOfLine(node));
  }

  /**
   * Up and Down go to the other moves that were tried in place of the last one.
   * @param {KeyboardEvent} event
   */
  #switchVariation(event) {
    const [by, siblings] = [{ ArrowUp: -1, ArrowDown: 1 }[event.key], this.#node.parent?.children ?? []];
    if (!by || siblings.length < 2 || event.defaultPrevented || handlesOwnKeys(event.target) || this.#setup.state)
      return;
    event.preventDefault();
    this.#goTo(siblings[(siblings.indexOf(this.#node) + by + siblings.length) % siblings.length]);
  }

  #deleteNode() {
    const node = this.#node;
    const putBack = remove(node);
    this.#goTo(node.parent ?? node);
    this.#setRestore(() => {
      putBack();
      this.#setRestore(undefined);
      this.#goTo(node);
    });
  }

  #playFromHere() {
    const state = this.#tree.stateAt(this.#node);
    playFromHere(this.#context.connection, state, sideName(state, state.turn ?? 0));
  }

  async #save() {
    const { record } = this.#tree.toRecord(this.#node);
    const reply = await saveRecords(this.#context.connection, JSON.stringify(record), this.#replaced());
    if (reply.type === "saved") this.#write(() => (this.#saved = reply.saved[0]));
    setText(this.#saveStatus, reply.type === "error" ? reply.message : "Saved to My games.");
  }
}
