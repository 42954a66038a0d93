// A password takes a player to a second device, and back after they have lost everything.

import assert from "node:assert/strict";
import { clickButton, waitForNotice, waitForStatus, waitForText } from "./support/game.js";
import { openAccount, setPassword } from "./support/passwords.js";
import { PHONE, scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

const PASSWORD = "three green teapots";

const nameOf = (page) => page.getByTitle("Your name").textContent();
const waitForName = (page, name) => waitForValue(() => nameOf(page).catch(String), name);

async function startSigningIn(page, name, password) {
  await openAccount(page, "Sign in");
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByLabel("Password", { exact: true }).fill(password);
}

async function startComputerGame(page) {
  await clickButton(page, "Play the computer");
  await waitForStatus(page, "Turn: X");
}

scenario("a second device signs in, is listed and signed out, and its guest is kept", async ({ newUser }) => {
  const laptop = await newUser("/");
  await startComputerGame(laptop);
  await setPassword(laptop, "Ada", PASSWORD);

  const phone = await newUser("/", PHONE);
  await startComputerGame(phone);
  const guest = await nameOf(phone);
  await startSigningIn(phone, " ada", "three red teapots");
  await waitForText(phone, /The 1 game .* that you have here as .* stay with that guest/);
  await clickButton(phone, "Sign in");
  await waitForText(phone, "The name or the password is wrong.");
  await phone.getByLabel("Password", { exact: true }).fill(PASSWORD);
  await phone.keyboard.press("Enter");
  await waitForName(phone, "Ada");
  await phone.goto(laptop.url());
  await waitForText(phone, "Your move.");

  await openAccount(phone, "Sign out this browser");
  await waitForName(phone, guest);
  await waitForText(phone, "In progress");

  await startSigningIn(phone, "Ada", PASSWORD);
  await clickButton(phone, "Sign in");
  await waitForName(phone, "Ada");
  await laptop.getByTitle("Your name").click();
  const devices = laptop.locator(".devices li");
  await waitForValue(() => devices.count(), 2);
  await devices.filter({ hasNotText: "This browser" }).getByRole("button").click();
  await waitForNotice(phone, "This browser was signed out");
  await waitForValue(() => devices.count(), 1);
  await waitForName(phone, guest);

  await laptop.getByRole("dialog").getByLabel("Your name").fill("Augusta");
  await clickButton(laptop, "Save");
  await laptop.getByLabel("Password", { exact: true }).fill(PASSWORD);
  await clickButton(laptop, "Change the name");
  await waitForNotice(laptop, "You now sign in as Augusta.");
});

scenario("after storage and cookies are wiped, the recovery code brings a player back once", async ({ newUser }) => {
  const page = await newUser("/");
  const code = await setPassword(page, "Ada", PASSWORD);
  async function wipeAndRecover() {
    // The app is left first, or it could store its token again.
    const home = page.url();
    await page.goto(`${home}healthz`);
    await page.evaluate(() => localStorage.clear());
    await page.context().clearCookies();
    await page.goto(home);
    await openAccount(page, "Sign in");
    assert.notEqual(await nameOf(page), "Ada");
    await clickButton(page, "I forgot my password");
    await page.getByLabel("Name", { exact: true }).fill("Ada");
    await page.getByLabel("Recovery code").fill(code.toLowerCase().replaceAll("-", " "));
    await page.getByLabel("New password", { exact: true }).fill("four blue saucers");
    await clickButton(page, "Set it and sign in");
  }
  await wipeAndRecover();
  await waitForText(page, "Keep this recovery code");
  await clickButton(page, "Close");
  await waitForName(page, "Ada");
  await wipeAndRecover();
  await waitForText(page, "the code is used");
});
