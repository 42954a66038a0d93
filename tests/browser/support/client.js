// A player on a bare WebSocket. It plays the other side of a test far faster than a second browser could.

import assert from "node:assert/strict";
import { once } from "node:events";
import WebSocket from "ws";
import { waitForStatus } from "./game.js";
import { waitForValue } from "./wait.js";

export class Client {
  /** Every message that has arrived. */
  received = [];
  #socket;
  #replies = new Map();

  /** Connects as a new guest if `hello` has a `name`, or as the player who has its `token`. */
  static async connect(server, hello) {
    const client = new Client();
    client.#socket = new WebSocket(`${server.url.replace("http", "ws")}/ws`);
    client.#socket.on("message", (data) => {
      const message = JSON.parse(data);
      client.received.push(message);
      client.#replies.get(message.id)?.(message);
    });
    await once(client.#socket, "open");
    // Some tests kill the server, which resets the socket.
    client.#socket.on("error", () => {});
    const { player, token } = await client.request({ type: "hello", v: 1, ...hello });
    return Object.assign(client, { player, token });
  }

  /** Resolves with the reply, which may be an error. */
  exchange(message) {
    const id = this.#replies.size + 1;
    return new Promise((resolve) => {
      this.#replies.set(id, resolve);
      this.#socket.send(JSON.stringify({ ...message, id }));
    });
  }

  /** Resolves with the reply, and fails if that is an error. */
  async request(message) {
    const reply = await this.exchange(message);
    assert.notEqual(reply.type, "error", `${message.type}: ${reply.message}`);
    return reply;
  }

  /** Reads a room's state without entering it. */
  read(room) {
    return this.request({ type: "replay", game: room });
  }

  /** Sends a command with the room's present sequence number. */
  async command(room, type, fields) {
    return this.request({ type, room, seq: (await this.read(room)).seq, ...fields });
  }

  /** Waits for this player's turn, and plays the cell "ROW-COL". */
  async move(room, position) {
    await waitForValue(() => this.read(room).then(({ you, turn }) => you.includes(turn)), true);
    const [row, col] = position.split("-").map(Number);
    return this.command(room, "move", { row, col });
  }

  /** Waits for a message of this type, and takes it out of `received`. */
  async take(type) {
    await waitForValue(() => this.received.some((it) => it.type === type), true);
    return this.received.splice(
      this.received.findIndex((it) => it.type === type),
      1,
    )[0];
  }

  close() {
    this.#socket.terminate();
  }
}

/** A client that is the same player as the user of this page, like another tab or device of theirs. */
export async function clientOfPage(server, page) {
  const readToken = () => page.evaluate(() => localStorage.getItem("oxo:/:token"));
  await waitForValue(async () => (await readToken()) !== null, true);
  return Client.connect(server, { token: await readToken() });
}

/** Starts a game between a user in a browser, who is O and moves first, and a client named Bo. */
export async function gameAgainstClient({ server, newUser }, settings = {}, options = {}) {
  const bo = await Client.connect(server, { name: "Bo" });
  const { room } = await bo.request({ type: "create", first: "opponent", ...settings });
  const page = await newUser(`/r/${room}`, options);
  await waitForStatus(page, "Turn: O");
  return { page, bo, room };
}
