// The page's application of the JSON Patches that keep a lobby or a tournament up to date.

import assert from "node:assert/strict";
import { test } from "node:test";
import { patched } from "../../server/web/community/shared/follow.js";

test("each operation changes a list or an object, and leaves the earlier view as it was", () => {
  const view = { rows: ["a", "b", "c", "d"], page: { next: "x", size: 3 } };
  const before = structuredClone(view);
  const after = patched(view, [
    { op: "remove", path: "/rows/1" },
    { op: "move", from: "/rows/2", path: "/rows/0" },
    { op: "add", path: "/rows/1", value: "e" },
    { op: "replace", path: "/rows/3", value: "f" },
    { op: "remove", path: "/page/next" },
    { op: "add", path: "/page/k", value: 3 },
  ]);
  assert.deepEqual([after, view], [{ rows: ["d", "e", "a", "f"], page: { size: 3, k: 3 } }, before]);
});
