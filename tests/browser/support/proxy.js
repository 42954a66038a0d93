// A reverse proxy that serves the server under /games/, over a network that a test can spoil.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";

export class Proxy {
  /** How late the server's frames arrive. */
  delay = 0;
  /** Of every response body. */
  bytes = 0;
  requests = [];
  #tunnels = new Set();

  async start(port) {
    const inner = (path) => (path.startsWith("/games/") ? path.slice("/games".length) : undefined);
    this.server = createServer((incoming, outgoing) => {
      const path = inner(incoming.url);
      this.requests.push(incoming.url);
      if (!path) return outgoing.writeHead(404).end();
      const forwarded = request({ host: "127.0.0.1", port, path, headers: incoming.headers }, (response) => {
        outgoing.writeHead(response.statusCode, response.headers);
        this.bytes += response.rawHeaders.join(": ").length;
        response.on("data", (chunk) => (this.bytes += chunk.length)).pipe(outgoing);
      });
      forwarded.on("error", () => outgoing.writeHead(502).end()).end();
    });
    this.server.on("upgrade", (incoming, near) => this.#tunnel(incoming, near, port, inner(incoming.url)));
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.server.address().port}/games`;
    return this;
  }

  #tunnel(incoming, near, port, path) {
    const far = connect(port, "127.0.0.1").setNoDelay();
    const tunnel = { near, far, isDead: false };
    const headers = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${path} HTTP/1.1\r\n${headers.join("")}\r\n`);
    let delivered = Promise.resolve();
    far.on("data", (chunk) => {
      const due = new Promise((resolve) => setTimeout(resolve, this.delay));
      delivered = Promise.all([delivered, due, this.gate]).then(() => tunnel.isDead || near.write(chunk));
    });
    near.on("data", (chunk) => tunnel.isDead || far.write(chunk));
    for (const end of [near, far]) {
      end.on("error", () => {}).on("close", () => tunnel.isDead || [near, far].forEach((it) => it.destroy()));
    }
    this.#tunnels.add(tunnel);
  }

  /** Keeps the server's frames back until the function that this returns is called. */
  hold() {
    let release;
    this.gate = new Promise((resolve) => (release = resolve));
    return release;
  }

  /** The open sockets carry nothing more, and neither end is told, as when a phone changes networks. */
  strand() {
    this.#tunnels.forEach((tunnel) => (tunnel.isDead = true));
  }

  close() {
    this.#tunnels.forEach(({ near, far }) => [near, far].forEach((end) => end.destroy()));
    this.server.close();
    this.server.closeAllConnections();
  }
}
