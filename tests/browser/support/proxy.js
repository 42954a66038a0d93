// A reverse proxy that serves the server under /games/. A test can make it delay, hold or drop WebSocket traffic, and
// pretend that the server is of another release.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export class Proxy {
  /** How many milliseconds the server's frames are delayed. */
  delay = 0;
  /** How many milliseconds a request for the app's document is delayed. */
  documentDelay = 0;
  /** If set to `{from, to}`, the server's version of the assets is replaced in all that is asked for and sent. */
  rename;
  /** The total size of the HTTP responses so far, with their headers. */
  bytes = 0;
  /** The path of each HTTP request so far. */
  requests = [];
  #tunnels = new Set();

  async start(port) {
    const stripPrefix = (path) => (path.startsWith("/games/") ? path.slice("/games".length) : undefined);
    this.server = createServer(async (incoming, outgoing) => {
      const path = stripPrefix(incoming.url);
      this.requests.push(incoming.url);
      if (!path) return outgoing.writeHead(404).end();
      const { method, headers } = incoming;
      if (this.documentDelay && headers.accept?.startsWith("text/html")) await sleep(this.documentDelay);
      if (this.rename && method === "GET") return this.#serveRenamed(port, path, outgoing);
      const forwarded = request({ host: "127.0.0.1", port, path, method, headers }, (response) => {
        outgoing.writeHead(response.statusCode, response.headers);
        this.bytes += response.rawHeaders.join(": ").length;
        response.on("data", (chunk) => (this.bytes += chunk.length)).pipe(outgoing);
      });
      incoming.pipe(forwarded.on("error", () => outgoing.writeHead(502).end()));
    });
    this.server.on("upgrade", (incoming, client) => this.#tunnel(incoming, client, port, stripPrefix(incoming.url)));
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.server.address().port}/games`;
    return this;
  }

  async #serveRenamed(port, path, outgoing) {
    const { from, to } = this.rename;
    if (/^\/assets\/\w{12}\//.test(path) && !path.includes(to)) return outgoing.writeHead(404).end();
    const [response] = await once(request({ host: "127.0.0.1", port, path: path.replace(to, from) }).end(), "response");
    const body = (await buffer(response)).toString("latin1").replaceAll(from, to);
    outgoing.writeHead(response.statusCode, response.headers).end(body, "latin1");
  }

  #tunnel(incoming, client, port, path) {
    const upstream = connect(port, "127.0.0.1").setNoDelay();
    const tunnel = { client, upstream, isDead: false };
    const headers = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET ${path} HTTP/1.1\r\n${headers.join("")}\r\n`);
    let delivered = Promise.resolve();
    upstream.on("data", (chunk) => {
      const due = new Promise((resolve) => setTimeout(resolve, this.delay));
      delivered = Promise.all([delivered, due, this.gate]).then(() => tunnel.isDead || client.write(chunk));
    });
    client.on("data", (chunk) => tunnel.isDead || upstream.write(chunk));
    for (const end of [client, upstream]) {
      end.on("error", () => {}).on("close", () => tunnel.isDead || [client, upstream].forEach((it) => it.destroy()));
    }
    this.#tunnels.add(tunnel);
  }

  /** Holds back the server's frames, and returns the function that releases them. */
  holdFrames() {
    let release;
    this.gate = new Promise((resolve) => (release = resolve));
    return release;
  }

  /** Silently drops all further traffic on the open sockets, as happens when a phone changes networks. */
  blackhole() {
    this.#tunnels.forEach((tunnel) => (tunnel.isDead = true));
  }

  close() {
    this.#tunnels.forEach(({ client, upstream }) => [client, upstream].forEach((end) => end.destroy()));
    this.server.close();
    this.server.closeAllConnections();
  }
}
