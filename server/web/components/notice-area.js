// The notice area at the bottom of every screen, which shows what needs the user. The most urgent notice has the lowest
// place. The game screen keeps that space free, so that a notice covers neither the board nor a button.

import { button, h, setText } from "../lib/dom.js";
import { linkButton } from "./link-button.js";
import { setTitleAlert } from "./page.js";

/** @import { Notice, NoticeAction } from "../player/notices.js" */
/** @import { Player } from "../player/player.js" */

/** How many notices are shown until the user asks for all. `--notice-space` in the CSS matches those for a game. */
const SHOWN = { besideGameOnShortScreen: 1, besideGame: 2, elsewhere: 3 };
const tallScreen = matchMedia("(min-height: 46rem)");

/** @param {Player} player */
export function noticeArea({ notices, screen }) {
  const element = h("aside", { class: "notices", "aria-label": "Notices", "aria-live": "polite" });
  /** @type {Map<string, NoticeCard>} */
  let cards = new Map();
  let showsAll = false;
  const more = button("", toggleAll, "plain");

  function toggleAll() {
    showsAll = !showsAll;
    render();
  }

  function limit() {
    if (screen.content.room === undefined) return SHOWN.elsewhere;
    return tallScreen.matches ? SHOWN.besideGame : SHOWN.besideGameOnShortScreen;
  }

  function render() {
    const { all } = notices;
    const excess = all.length - limit();
    showsAll &&= excess > 0;
    const shown = showsAll ? all : all.slice(0, limit());
    // Cards are kept from one render to the next. Otherwise they would be announced again, and lose the focus.
    for (const [id, card] of cards) if (!shown.some((it) => it.id === id)) card.element.remove();
    cards = new Map(shown.map((notice) => [notice.id, (cards.get(notice.id) ?? new NoticeCard()).render(notice)]));
    for (const [index, card] of [...cards.values()].entries()) {
      if (element.children[index] !== card.element) element.insertBefore(card.element, element.children[index] ?? null);
    }
    if (excess <= 0) more.remove();
    else if (more.parentElement !== element.firstElementChild) element.firstElementChild?.prepend(more);
    setText(more, showsAll ? "−" : `+${excess}`);
    more.setAttribute("aria-label", showsAll ? "Show fewer notices" : `Show more notices: +${excess}`);
    setTitleAlert(all.some(({ kind }) => kind === "question" || kind === "waiting"));
  }

  notices.subscribe(render);
  screen.subscribe(render);
  tallScreen.addEventListener("change", render);
  // Each page leaves this much room at its end, so that everything can be scrolled out from under the notices.
  const publishHeight = () => document.body.style.setProperty("--notices-height", `${element.offsetHeight}px`);
  new ResizeObserver(() => requestAnimationFrame(publishHeight)).observe(element);
  return element;
}

class NoticeCard {
  /** @type {Notice | undefined} */
  #notice;
  #text = h("p", { class: "message" });
  /** A countdown on a button must not be read out every second. */
  #actions = h("div", { class: "notice-actions", "aria-live": "off" });
  #dismiss = h(
    "button",
    { type: "button", class: "button plain", "aria-label": "Dismiss", click: () => this.#notice?.dismiss?.() },
    "×",
  );
  /** The paths of the actions that are drawn, with null for a button. */
  #drawnPaths = "";
  element = h("div", {}, h("div", { class: "notice-body" }, this.#text, this.#actions), this.#dismiss);

  /** @param {Notice} notice */
  render(notice) {
    const { kind, text, actions = [], dismiss } = notice;
    this.#notice = notice;
    this.#dismiss.toggleAttribute("hidden", !dismiss);
    if (!this.element.matches(`.notice-${kind}`)) this.element.className = `notice notice-${kind}`;
    setText(this.#text, text);
    const paths = JSON.stringify(actions.map(({ path }) => path));
    if (paths !== this.#drawnPaths)
      this.#actions.replaceChildren(...actions.map((it, index) => this.#control(it, index)));
    this.#drawnPaths = paths;
    for (const [index, { label, isPrimary = false, isDisabled = false }] of actions.entries()) {
      const control = this.#actions.children[index];
      setText(control, label);
      control.classList.toggle("primary", isPrimary);
      control.toggleAttribute("disabled", isDisabled);
    }
    return this;
  }

  /**
   * @param {NoticeAction} action
   * @param {number} index
   */
  #control({ label, path }, index) {
    if (path === undefined) return button(label, () => this.#notice?.actions?.[index].run?.());
    const link = linkButton(label, path);
    link.addEventListener("click", () => this.#notice?.dismiss?.());
    return link;
  }
}
