// A name for this browser, such as "Firefox on Android", for the user's list of devices.

/** Each word of a user agent string with what it stands for. The first match wins, as most strings name several. */
const BROWSERS = {
  Edg: "Edge",
  Samsung: "Samsung Internet",
  Firefox: "Firefox",
  FxiOS: "Firefox",
  Chrome: "Chrome",
  CriOS: "Chrome",
  Safari: "Safari",
};
const SYSTEMS = {
  Android: "Android",
  iPhone: "iPhone",
  iPad: "iPad",
  Windows: "Windows",
  CrOS: "ChromeOS",
  Mac: "Mac",
  Linux: "Linux",
};

export function deviceName() {
  const find = (/** @type {Record<string, string>} */ names) =>
    Object.entries(names).find(([word]) => navigator.userAgent.includes(word))?.[1];
  return [find(BROWSERS) ?? "A browser", find(SYSTEMS)].filter(Boolean).join(" on ");
}
