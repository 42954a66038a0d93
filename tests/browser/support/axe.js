// The check of a page with axe-core.

import assert from "node:assert/strict";
import axe from "axe-core";

/** Fails if axe finds a violation on the page. `screen` names it in the failure. */
export async function assertAccessible(page, screen) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${screen}: ${id} at ${nodes[0].target}`),
    [],
  );
}
