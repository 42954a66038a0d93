import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

/** Waits until `read` gives `expected`. */
export async function waitForValue(read, expected) {
  for (const end = Date.now() + 20_000; Date.now() < end; await sleep(20)) {
    if (isDeepStrictEqual(await read(), expected)) return;
  }
  assert.deepEqual(await read(), expected);
}
