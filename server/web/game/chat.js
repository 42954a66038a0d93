// A room's chat, and how many watch.

import { button, fill, h, setText } from "../lib/dom.js";
import { isCancelled, isOnlyPerson } from "../model/state.js";
import { said } from "../model/text.js";

/** @import { ChatLine, State } from "protocol" */
/** @import { Room } from "../net/room-client.js" */

export class Chat {
  /** @type {Room | undefined} */
  #room;
  /** @type {ChatLine[]} */
  #shown = [];
  #watchers = h("span", { class: "quiet" });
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
    h("form", { submit: (event) => this.#say(event) }, this.#input),
  );

  /** @param {(message: string, isComplaint?: boolean) => void} remark Shows a line beside the board. */
  constructor(remark) {
    this.remark = remark;
  }

  /**
   * @param {Room} room
   * @param {State} state
   */
  draw(room, state) {
    this.#room = room;
    const watchers = room.presence?.watchers ?? 0;
    const hasCompany = watchers > 0 || (state.seats.filter(Boolean).length > 1 && !isOnlyPerson(state));
    this.element.hidden = room.chat.length === 0 && (!hasCompany || isCancelled(state));
    setText(this.#watchers, watchers ? `${watchers} watching` : "");
    setText(this.#mute, room.isMuted ? "Unmute" : "Mute");
    this.#input.placeholder = room.isMuted ? "Chat is muted" : promptFor(state);
    this.#input.disabled = this.#log.hidden = room.isMuted;
    if (room.chat === this.#shown) return;

    // Lines are added rather than redrawn where they can be, so that a screen reader hears only the new ones.
    const text = (/** @type {ChatLine | undefined} */ line) => line && line.player + line.text;
    const known = room.chat.findLastIndex(
      (line, index) =>
        line === this.#shown.at(-1) || (index === this.#shown.length - 1 && text(line) === text(this.#shown.at(-1))),
    );
    if (known < 0) fill(this.#log);
    this.#log.append(...room.chat.slice(known + 1).map(lineOf));
    while (this.#log.children.length > room.chat.length) this.#log.firstChild?.remove();
    this.#log.scrollTop = this.#log.scrollHeight;
    this.#shown = room.chat;
    const [last, isBelowFold] = [room.chat.at(-1), this.#log.getBoundingClientRect().bottom > innerHeight];
    if (last && isBelowFold && !state.you.includes(last.seat ?? -1)) this.remark(said(last));
  }

  #toggleMute() {
    this.#room?.mute(!this.#room.isMuted);
    if (this.#room?.state) this.draw(this.#room, this.#room.state);
  }

  /** @param {SubmitEvent} event */
  async #say(event) {
    event.preventDefault();
    const text = this.#input.value.replace(/\s+/g, " ").trim();
    if (!text) return;
    this.#input.value = "";
    const answer = await this.#room?.say(text);
    if (answer?.type !== "error") return;
    this.remark(answer.message.replace(/^Field `text`: /, ""), true);
    this.#input.value ||= text;
  }
}

/** @param {State} state */
function promptFor({ you, turn }) {
  return you.length === 0 && turn !== null ? "Only spectators will see this" : "Say something";
}

/** @param {ChatLine} line */
function lineOf({ name, tag, bot, seat, text }) {
  const speaker = h("bdi", { class: seat === null ? "speaker quiet" : `speaker seat-${seat % 6}` }, name);
  return h(
    "p",
    {},
    speaker,
    h("small", {}, tag && `#${tag}`, bot && " bot", seat === null && " watching"),
    " ",
    h("bdi", {}, text),
  );
}
