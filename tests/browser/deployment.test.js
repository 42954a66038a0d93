// The page and the server as an operator runs them: behind nginx, with TLS, with an access code, and with Prometheus.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FIRST_PLAYER_WINS, clickButton, playMoves, startGame, waitForStatus, waitForText } from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { binary } from "./support/server.js";
import { freePort } from "./support/system.js";
import { waitForValue } from "./support/wait.js";

async function restart(server, ...flags) {
  await server.kill();
  server.flags = flags;
  await server.start();
}

/**
 * Starts nginx with `deploy/nginx.conf`, changing only oxo's port. It closes a socket that is idle for `idleSeconds`.
 */
async function nginx(server, idleSeconds) {
  const [port, at] = [await freePort(), (name) => join(server.folder, name)];
  const site = readFileSync(new URL("../../deploy/nginx.conf", import.meta.url), "utf8").replace(
    ":8080/",
    `:${server.port}/`,
  );
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${at(kind)};`);
  writeFileSync(
    at("nginx.conf"),
    `daemon off; master_process off; pid ${at("pid")}; events {}
     http { access_log ${at("access.log")}; ${folders.join(" ")} proxy_read_timeout ${idleSeconds}s;
            server { listen 127.0.0.1:${port}; ${site} } }`,
  );
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn("nginx", ["-e", "stderr", "-c", at("nginx.conf")], { stdio: "inherit", env });
  await once(child, "spawn");
  const url = `http://127.0.0.1:${port}/games`;
  await waitForValue(() => fetch(`${url}/healthz`).then((it) => it.status, String), 200);
  return { url, log: () => readFileSync(at("access.log"), "utf8"), stop: () => child.kill() };
}

scenario(
  "behind nginx under a sub-path, links, assets and the socket work, and an idle socket stays open",
  async ({ server, newUser }) => {
    // All times are divided by 12. Set OXO_REAL_TIME for the real ones: nginx's 60 s timeout, oxo's own ping interval,
    // and 90 s of silence.
    const scale = process.env.OXO_REAL_TIME ? 1 : 12;
    await restart(
      server,
      "--trust-proxy",
      "127.0.0.1",
      "--limit",
      `silence-timeout=${75_000 / scale}ms,api-per-address=9/1h`,
    );
    const proxy = await nginx(server, 60 / scale);
    try {
      const [ada, bo, link] = await startGame(newUser, { home: proxy.url });
      assert(link.startsWith(`${proxy.url}/r/`), link);
      // The app sends pings of its own, so the test opens a raw socket that stays silent.
      const idle = await ada.evaluateHandle((url) => {
        const socket = new WebSocket(`${url.replace("http", "ws")}/ws`);
        socket.onopen = () => socket.send('{"type":"hello","v":1,"name":"Idle"}');
        return socket;
      }, proxy.url);
      await sleep(90_000 / scale);
      assert.equal(await idle.evaluate((socket) => socket.readyState), 1);
      await playMoves([ada, bo], FIRST_PLAYER_WINS);
      await bo.goto(`${proxy.url}/leaderboard`);
      await waitForText(bo, "Drawn");

      assert.equal((await fetch(`${proxy.url}/metrics`)).status, 404);
      const forged = async (number) =>
        (await fetch(`${proxy.url}/api/lobby`, { headers: { "x-forwarded-for": `192.0.2.${number}` } })).status;
      assert((await Promise.all([...Array(12).keys()].map(forged))).includes(429));
      const token = await ada.evaluate(() => localStorage.getItem("oxo:/games/:token"));
      assert(token.length > 20 && !proxy.log().includes(token));
    } finally {
      proxy.stop();
    }
  },
);

scenario("over the server's own TLS the page plays on wss", async ({ server, newUser }) => {
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(server.folder, name));
  execFileSync(
    "openssl",
    ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-out", cert, "-keyout", key],
    { stdio: "ignore" },
  );
  await restart(server, "--tls-cert", cert, "--tls-key", key);
  const [ada, bo, link] = await startGame(newUser, { ignoreHTTPSErrors: true });
  assert.match(link, /^https:/);
  await playMoves([ada, bo], "1-1");
});

scenario("an access code is asked for once, and a banned player is told so", async ({ server, newUser }) => {
  const secret = ["--admin-secret", "a secret of some length"];
  await restart(server, "--access-code", "tulip", ...secret);
  const ada = await newUser("/local");
  for (const [code, answer] of [
    ["rose", "needs its access code"],
    ["Tulip", "That is not the access code"],
  ]) {
    await waitForText(ada, answer);
    await ada.getByLabel("Access code").fill(code);
    await clickButton(ada, "Enter");
  }
  await playMoves([ada], "1-1");
  await ada.reload();
  await waitForStatus(ada, "Turn: O");
  await ada.getByTitle("Your name").click();
  const profile = await ada.getByRole("dialog").getByRole("link").getAttribute("href");
  execFileSync(binary, ["admin", "--server", server.url, ...secret, "ban", profile]);
  await waitForText(ada, "has banned you");
});

scenario("promtool finds no fault with the metrics", async ({ server, newUser }) => {
  await restart(server, "--limit", "api-per-address=1/1h");
  await playMoves([await newUser("/local")], "1-1");
  await waitForText(await newUser("/r/zzzzzzzz"), "No such game");
  await Promise.all([1, 2].map(() => fetch(`${server.url}/api/lobby`)));
  const input = await (await fetch(`${server.url}/metrics`)).text();
  assert.match(input, /oxo_limited_total\{[^]*oxo_refusals_total\{/);
  assert.equal(execFileSync("promtool", ["check", "metrics"], { input, encoding: "utf8" }), "");
});
