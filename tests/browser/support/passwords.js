// Steps through the dialogs for passwords.

import { clickButton } from "./game.js";

/** Opens the account dialog, and presses one of its buttons. */
export async function openAccount(page, button) {
  await page.getByTitle("Your name").click();
  await clickButton(page, button);
}

/** Claims the name and sets its first password. Returns the recovery code. `visit(name, page)` sees each dialog. */
export async function setPassword(page, name, password, visit = () => {}) {
  await openAccount(page, "Set a password");
  await page.getByRole("dialog").getByLabel("Your name").fill(name);
  await page.getByLabel("Password", { exact: true }).fill(password);
  await visit("password", page);
  await clickButton(page, "Set the password");
  const code = await page.getByLabel("Recovery code", { exact: true }).inputValue();
  await visit("recovery-code", page);
  await clickButton(page, "Close");
  return code;
}
