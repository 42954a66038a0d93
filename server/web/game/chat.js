// The chat panel of a room, which also shows the number of spectators. A message that arrives while the end of the log
// is out of sight is repeated in the notice area, and counted on a button until the user has scrolled to it.

import { countCharacters } from "../lib/characters.js";
import { button, h, setChildren, setText } from "../lib/dom.js";
import { isCancelled, isSoloGame } from "../model/state.js";
import { formatChatLine } from "../model/text.js";

/** @import { ChatLine, State } from "protocol" */
/** @import { PageContext } from "../components/page.js" */
/** @import { RoomClient } from "../net/room-client.js" */

/** The server's limit on the characters in a message. */
const MAX_LENGTH = 300;
/** A log that is scrolled to within this distance of its end counts as being at the end. */
const SCROLL_TOLERANCE_PX = 8;

export class Chat {
  /** @type {RoomClient | undefined} */
  #room;
  /** @type {ChatLine[]} */
  #rendered = [];
  #unread = 0;
  #context;
  #watchers = h("span", { class: "muted" });
  #mute = button("Mute", () => this.#toggleMute(), "plain");
  #log = h("div", { class: "chat-log", role: "log", "aria-label": "Messages", tabindex: 0 });
  #problem = h("p", { class: "error", role: "alert" });
  #input = h("input", {
    "aria-label": "Message",
    autocomplete: "off",
    enterkeyhint: "send",
    dir: "auto",
    maxlength: MAX_LENGTH,
    input: () => this.#showLimit(),
  });
  element = h(
    "section",
    { class: "chat", "aria-label": "Chat" },
    h("div", { class: "chat-head" }, h("h2", {}, "Chat"), this.#watchers, this.#mute),
    this.#log,
    this.#problem,
    h("form", { submit: (event) => this.#submit(event) }, this.#input),
  );
  /** Shown near the board while there are unread messages. It scrolls to them. */
  unreadButton = button("", () => this.#scrollToEnd(), "unread");

  /** @param {PageContext} context */
  constructor(context) {
    const { signal } = context;
    this.#context = context;
    this.#setUnread(0);
    const markRead = () => this.#unread > 0 && this.#isEndInSight() && this.#setUnread(0);
    for (const type of ["scroll", "resize"]) addEventListener(type, markRead, { signal, capture: true });
    signal.addEventListener("abort", () => this.#setUnread(0));
  }

  /**
   * @param {RoomClient} room
   * @param {State} state
   */
  render(room, state) {
    this.#room = room;
    const watchers = room.presence?.watchers ?? 0;
    const hasAudience = watchers > 0 || (state.seats.filter(Boolean).length > 1 && !isSoloGame(state));
    this.element.hidden = room.chat.length === 0 && (!hasAudience || isCancelled(state));
    setText(this.#watchers, watchers ? `${watchers} watching` : "");
    setText(this.#mute, room.isMuted ? "Unmute" : "Mute");
    this.#input.placeholder = room.isMuted ? "Chat is muted" : placeholderFor(state);
    this.#input.disabled = room.isMuted || Boolean(state.closed);
    this.#log.hidden = room.isMuted;
    if (room.chat !== this.#rendered) this.#renderLines(room.chat);
  }

  /** @param {ChatLine[]} lines */
  #renderLines(lines) {
    const wasAtEnd = this.#isScrolledToEnd();
    const kept = lines.filter((line) => this.#rendered.includes(line)).length;
    // Where possible only the new lines are appended, so that a screen reader does not read the whole log again.
    const isAppended = kept === 0 ? this.#rendered.length === 0 : lines[kept - 1] === this.#rendered.at(-1);
    const added = isAppended ? lines.slice(kept) : lines.slice(this.#rendered.length);
    if (isAppended) this.#log.append(...added.map(chatLine));
    else setChildren(this.#log, ...lines.map(chatLine));
    while (this.#log.children.length > lines.length) this.#log.firstChild?.remove();
    this.#rendered = lines;

    const { player } = this.#context;
    const fromOthers = added.filter((line) => line.player !== player.handle?.player);
    if (wasAtEnd || fromOthers.length < added.length) this.#log.scrollTop = this.#log.scrollHeight;
    const last = fromOthers.at(-1);
    if (!last || this.#isEndInSight()) return;
    this.#setUnread(this.#unread + fromOthers.length);
    player.notices.post("chat", formatChatLine(last), { kind: "chat", isBrief: true });
  }

  #isScrolledToEnd() {
    return this.#log.scrollHeight - this.#log.scrollTop - this.#log.clientHeight <= SCROLL_TOLERANCE_PX;
  }

  #isEndInSight() {
    return this.#isScrolledToEnd() && this.#log.getBoundingClientRect().bottom <= innerHeight;
  }

  #scrollToEnd() {
    this.#log.scrollTop = this.#log.scrollHeight;
    this.element.scrollIntoView({ block: "nearest" });
    this.#log.focus({ preventScroll: true });
    this.#setUnread(0);
  }

  /** @param {number} count */
  #setUnread(count) {
    this.#unread = count;
    this.unreadButton.hidden = count === 0;
    setText(this.unreadButton, `${count} unread`);
    if (count === 0) this.#context.player.notices.clear("chat");
  }

  #toggleMute() {
    this.#room?.mute(!this.#room.isMuted);
    this.#setUnread(0);
    if (this.#room?.state) this.render(this.#room, this.#room.state);
  }

  /** The field takes no more text at the limit, and cuts what is pasted, so it says that it has. */
  #showLimit() {
    const { value } = this.#input;
    setText(
      this.#problem,
      value.length < MAX_LENGTH ? "" : `The message is full, at ${countCharacters(value)} characters.`,
    );
  }

  /** @param {SubmitEvent} event */
  async #submit(event) {
    event.preventDefault();
    const text = this.#input.value.replace(/\s+/g, " ").trim();
    if (!text) return;
    this.#input.value = "";
    this.#showLimit();
    const reply = await this.#room?.sendChat(text);
    if (reply?.type !== "error") return;
    setText(this.#problem, reply.message.replace(/^Field `text`: /, ""));
    this.#input.value ||= text;
  }
}

/** @param {State} state */
function placeholderFor({ you, turn }) {
  return you.length === 0 && turn !== null ? "Only spectators will see this" : "Say something";
}

/** @param {ChatLine} line */
function chatLine({ name, tag, bot, seat, text }) {
  const speaker = h("bdi", { class: seat === null ? "speaker muted" : `speaker seat-${seat % 6}` }, name);
  return h(
    "p",
    {},
    speaker,
    h("small", {}, tag && `#${tag}`, bot && " bot", seat === null && " watching"),
    " ",
    h("bdi", {}, text),
  );
}
