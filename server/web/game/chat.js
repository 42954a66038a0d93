// The chat panel of a room, which also shows the number of spectators.

import { button, h, setChildren, setText } from "../lib/dom.js";
import { isCancelled, isSoloGame } from "../model/state.js";
import { formatChatLine } from "../model/text.js";

/** @import { ChatLine, State } from "protocol" */
/** @import { RoomClient } from "../net/room-client.js" */

export class Chat {
  /** @type {RoomClient | undefined} */
  #room;
  /** @type {ChatLine[]} */
  #rendered = [];
  #watchers = h("span", { class: "muted" });
  #mute = button("Mute", () => this.#toggleMute(), "plain");
  #log = h("div", { class: "chat-log", role: "log", "aria-label": "Messages", tabindex: 0 });
  #input = h("input", {
    "aria-label": "Message",
    autocomplete: "off",
    enterkeyhint: "send",
    dir: "auto",
    maxlength: 1000,
  });
  element = h(
    "section",
    { class: "chat", "aria-label": "Chat" },
    h("div", { class: "chat-head" }, h("h2", {}, "Chat"), this.#watchers, this.#mute),
    this.#log,
    h("form", { submit: (event) => this.#submit(event) }, this.#input),
  );

  /** @param {(message: string, isError?: boolean) => void} showMessage Shows a line of text below the board. */
  constructor(showMessage) {
    this.showMessage = showMessage;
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
    this.#input.disabled = this.#log.hidden = room.isMuted;
    if (room.chat === this.#rendered) return;

    // Where possible only the new lines are appended, so that a screen reader does not read the whole log again. After
    // a reconnect the lines are new objects, so they are also compared by content.
    const text = (/** @type {ChatLine | undefined} */ line) => line && line.player + line.text;
    const lastRendered = room.chat.findLastIndex(
      (line, index) =>
        line === this.#rendered.at(-1) ||
        (index === this.#rendered.length - 1 && text(line) === text(this.#rendered.at(-1))),
    );
    if (lastRendered < 0) setChildren(this.#log);
    this.#log.append(...room.chat.slice(lastRendered + 1).map(chatLine));
    while (this.#log.children.length > room.chat.length) this.#log.firstChild?.remove();
    this.#log.scrollTop = this.#log.scrollHeight;
    this.#rendered = room.chat;
    // If the chat is scrolled out of sight, as on a phone, another person's message is repeated below the board.
    const last = room.chat.at(-1);
    const isBelowFold = this.#log.getBoundingClientRect().bottom > innerHeight;
    if (last && isBelowFold && !state.you.includes(last.seat ?? -1)) this.showMessage(formatChatLine(last));
  }

  #toggleMute() {
    this.#room?.mute(!this.#room.isMuted);
    if (this.#room?.state) this.render(this.#room, this.#room.state);
  }

  /** @param {SubmitEvent} event */
  async #submit(event) {
    event.preventDefault();
    const text = this.#input.value.replace(/\s+/g, " ").trim();
    if (!text) return;
    this.#input.value = "";
    const reply = await this.#room?.sendChat(text);
    if (reply?.type !== "error") return;
    this.showMessage(reply.message.replace(/^Field `text`: /, ""), true);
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
