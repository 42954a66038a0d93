// Steps and checks for a small phone, where a finger does not wait for a control to be ready.

import { PHONE } from "./scenario.js";
import { waitForValue } from "./wait.js";

/** What Safari leaves to a page on an iPhone SE. */
export const SMALL_PHONE = { ...PHONE, viewport: { width: 375, height: 553 }, deviceScaleFactor: 1 };

export const buttonNamed = (page, name) => page.getByRole("button", { name, exact: true });

export async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/**
 * Runs `steps` as if they took no time: a control that starts to ignore taps meanwhile does so until they are done.
 * Otherwise a busy machine could deliver a hasty tap too late.
 */
export async function inOneMoment(page, steps) {
  await page.evaluate(() => {
    const [original, guardMs] = [window.setTimeout, 500];
    const over = new Promise((resolve) => (window.endMoment = resolve)).then(() => (window.setTimeout = original));
    window.setTimeout = (callback, ms) => original(ms === guardMs ? () => over.then(callback) : callback, ms);
  });
  await steps();
  await page.evaluate(() => window.endMoment());
}

/** Taps a control, and taps the same spot again as soon as `effect()` has seen what the first tap did. */
export async function doubleTap(control, effect) {
  const page = control.page();
  await control.tap({ trial: true });
  const spot = await centreOf(control);
  await inOneMoment(page, async () => {
    await page.touchscreen.tap(...spot);
    await effect();
    await page.touchscreen.tap(...spot);
  });
}

/** Waits until the whole element is within the window, and nothing covers its middle. It does not scroll. */
export function waitUntilInSight(locator) {
  const isInSight = (element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const onTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    // A control that ignores taps lets them through to the element around it.
    const isUncovered = element.contains(onTop) || onTop?.contains(element);
    return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight && bottom > top && isUncovered;
  };
  return waitForValue(() => locator.evaluate(isInSight), true);
}

/** Runs in the page, and returns the texts that are cut off by their box. */
export function findCutTexts() {
  const pen = document.createElement("canvas").getContext("2d");
  const isCut = (element) => {
    const style = getComputedStyle(element);
    if (!element.matches("select"))
      return style.textOverflow === "ellipsis" && element.scrollWidth > element.clientWidth;
    pen.font = style.font;
    const arrowAndPadding = 36;
    return pen.measureText(element.selectedOptions[0]?.text ?? "").width > element.clientWidth - arrowAndPadding;
  };
  return [...document.querySelectorAll("main *, .notices *")]
    .filter((it) => it.clientWidth > 1 && isCut(it))
    .map((it) => it.value ?? it.textContent);
}
