// Polling, so that a test waits for a condition rather than for a fixed time.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

/** Polls `read` until it returns `expected`, and fails with the difference after 20 s. */
export async function waitForValue(read, expected) {
  for (const end = Date.now() + 20_000; Date.now() < end; await sleep(20)) {
    if (isDeepStrictEqual(await read(), expected)) return;
  }
  assert.deepEqual(await read(), expected);
}
