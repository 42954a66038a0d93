// Every screen shows the user as the server knows them now, and never writes an older copy back.

import assert from "node:assert/strict";
import { Client, clientOfPage } from "./support/client.js";
import { clickLink } from "./support/community.js";
import { clickButton, waitForNotice, waitForText } from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

scenario(
  "forms follow a name that is changed on another device, and a replaced token is explained",
  async ({ server, newUser }) => {
    const bo = await Client.connect(server, { name: "Bo" });
    const { tournament } = await bo.request({ type: "create_tournament" });
    const page = await newUser(`/t/${tournament}`);
    const elsewhere = await clientOfPage(server, page);
    const entryName = page.getByRole("main").getByLabel("Your name");
    await entryName.waitFor();
    await elsewhere.request({ type: "claim_name", name: "Ada" });
    await waitForValue(() => entryName.inputValue(), "Ada");
    await clickButton(page, "Enter the tournament");
    await waitForText(page, "You are in");
    const { name, tag } = await elsewhere.request({ type: "profile" });
    assert.deepEqual([name, tag], ["Ada", undefined]);

    await page.getByTitle("Your name").click();
    await waitForText(page, "Others see you as Ada.");
    await elsewhere.request({ type: "erase" });
    const dialogName = page.getByRole("dialog").getByLabel("Your name");
    await waitForValue(() => dialogName.inputValue(), "Anonymous");
    await page.getByLabel("Claim it").check();
    await clickButton(page, "Save");
    await page.getByRole("dialog").getByRole("alert").filter({ hasText: /\w/ }).waitFor();
    await clickButton(page, "Close");
    assert.equal(await page.getByTitle("Your name").textContent(), "Anonymous");

    const { token } = await elsewhere.request({ type: "new_token" });
    await elsewhere.request({ type: "revoke", keep: token });
    await waitForNotice(page, "This browser was signed out");
  },
);

scenario(
  "a profile's totals include the games that the leaderboard leaves out, and equal records share a rank",
  async ({ server, newUser }) => {
    const [ada, bo, cy, di, bot] = await Promise.all(
      ["Ada", "Bo", "Cy", "Di", "Bot"].map((name) => Client.connect(server, { name, bot: name === "Bot" })),
    );
    for (const [winner, loser] of [
      [ada, bo],
      [cy, di],
      [ada, bot],
    ]) {
      const { room } = await winner.request({ type: "create", listed: true });
      await loser.request({ type: "join", room });
      await winner.move(room, "0-0");
      await loser.move(room, "1-1");
      await loser.command(room, "resign");
    }
    const page = await newUser("/leaderboard");
    await waitForValue(() => page.locator("tbody td:first-child").allTextContents(), ["1", "1", "3", "3"]);
    await page.getByRole("link", { name: /^Ada/ }).click();
    await waitForText(page, "The leaderboard counts 1 of these games.");
    assert.deepEqual(await page.locator(".counts dd").allTextContents(), ["2", "2", "0", "0"]);

    await clickLink(page, "Lobby");
    await page.getByLabel("Find a player").fill("..");
    await page.keyboard.press("Enter");
    await waitForText(page, "No such player");
  },
);

scenario("a player outlives wiped storage, even if the cookie cannot be read at first", async ({ server, newUser }) => {
  // This browser has only a token, as the first release left it.
  const ada = await Client.connect(server, { name: "Ada" });
  const origins = [{ origin: server.url, localStorage: [{ name: "oxo:/:token", value: ada.token }] }];
  const page = await newUser("/", { storageState: { origins } });
  await waitForValue(async () => (await page.context().cookies()).map((it) => it.httpOnly), [true]);
  await page.evaluate(() => localStorage.clear());
  await page.route("**/api/session*", (route) => route.fulfill({ status: 503 }), { times: 2 });
  await page.reload();
  await waitForValue(() => page.getByTitle("Your name").textContent(), "Ada");
  assert.equal(await page.evaluate(() => localStorage.getItem("oxo:/:token")), ada.token);
});
