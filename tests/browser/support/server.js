// Runs `oxo serve` as a child process, on a free port and with a temporary database.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const binary = process.env.OXO_BIN ?? fileURLToPath(new URL("../../../target/debug/oxo", import.meta.url));

export class Server {
  folder = mkdtempSync(join(tmpdir(), "oxo-"));
  port = 0;
  /** More command-line flags for the next `start`. */
  flags = [];

  /** Starts the server. After a `kill` it comes back on the same port and with the same database. */
  async start() {
    const flags = ["--listen", `127.0.0.1:${this.port}`, "--db", join(this.folder, "oxo.db"), "--claim-after", "1"];
    this.process = spawn(binary, ["serve", "--log", "warn", ...flags, ...this.flags], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    const [line] = await once(createInterface(this.process.stdout), "line", { signal: AbortSignal.timeout(30_000) });
    this.url = line.replace("listening on ", "");
    this.port = Number(new URL(this.url).port);
    return this;
  }

  async kill() {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }
}
