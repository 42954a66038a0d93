// One whole game in Firefox and one in WebKit, the engine of Safari. All other tests use Chromium.

import { test } from "node:test";
import { Client } from "./support/client.js";
import { startFirefox, startWebKit } from "./support/other-browsers.js";
import { Server } from "./support/server.js";
import { waitForValue } from "./support/wait.js";

for (const [name, start] of Object.entries({ Firefox: startFirefox, WebKit: startWebKit })) {
  test(`in ${name} a game is found in the lobby and won, and a rematch is accepted`, async (t) => {
    const server = await new Server().start();
    t.after(() => server.remove());
    const browser = await start();
    t.after(() => browser.close());
    const waitForStatus = (text) => waitForValue(() => browser.text("[data-testid=status]"), text);
    const click = async (selector) => {
      await waitForValue(
        async () => (await browser.text(`${selector}:not([aria-disabled], [aria-disabled] *)`)) !== null,
        true,
      );
      await browser.click(selector);
    };

    const bo = await Client.connect(server, { name: "Bo" });
    const { room } = await bo.request({ type: "create", listed: true, clock: { initial_ms: 300_000 } });
    await browser.open(`${server.url}/lobby`);
    await click(`a[href$="/r/${room}"]`);
    for (const [theirs, own] of [
      ["1-0", "0-0"],
      ["1-1", "0-1"],
      ["2-2", "0-2"],
    ]) {
      await bo.move(room, theirs);
      await waitForValue(() => browser.text(`[data-testid=cell-${theirs}]`), "X");
      await click(`[data-testid=cell-${own}]`);
    }
    await waitForStatus("Winner: O");
    await bo.command(room, "offer", { what: "rematch" });
    await click(".notice .primary");
    await waitForStatus("Turn: O");
  });
}
