// The service worker, which opens the app when the network is slow or gone. It is a script of its own, and imports nothing.
//
// It keeps one release: the document and its assets. A page comes from the server whenever that answers promptly. A page
// that came from here checks the release as soon as it connects (`net/release.js`), so neither keeps an old one.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** The server fills this in. A browser installs the worker again whenever its text has changed. */
const VERSION = "{assets version}";
const ROOT = worker.registration.scope;
const ASSETS = `${ROOT}assets/${VERSION}/`;
/** Servers under different sub-paths of one host share their caches, so each has a prefix. */
const CACHE = `${ROOT} ${VERSION}`;
/** The paths of the app's pages. Anything else below the root may be a download or another site. */
const PAGES = /^(|analysis|import|leaderboard|lobby|local|my|puzzles|tournaments|(p|puzzles|r|t|w)\/[^/]+)$/;
/** How long a page waits for the server before it is opened from the cache. */
const PATIENCE_MS = 400;

worker.addEventListener("install", (event) => event.waitUntil(fillCache().then(() => worker.skipWaiting())));
worker.addEventListener("activate", (event) => event.waitUntil(deleteOtherReleases()));
worker.addEventListener("notificationclick", (event) => event.waitUntil(openFrom(event.notification)));
worker.addEventListener("fetch", (event) => {
  const { url, mode, method } = event.request;
  if (method !== "GET") return;
  if (url.startsWith(ASSETS)) event.respondWith(asset(event));
  else if (mode === "navigate" && PAGES.test(url.slice(ROOT.length).split(/[?#]/)[0])) event.respondWith(page(event));
});

/** Stores the document and what it preloads. Most of that is in the browser's HTTP cache already. */
async function fillCache() {
  const response = await fetch(ROOT);
  // The copy is to serve at any depth, so its URLs are made absolute.
  const html = (await response.text()).replaceAll('="./', `="${ROOT}`).replace("<html", "<html data-cached");
  const assets = [...html.matchAll(/(?:href|src)="([^"]+)"/g)].map((it) => it[1]).filter((it) => it.startsWith(ASSETS));
  if (assets.length === 0) throw new Error("The server has another release, or is down.");
  const headers = [...response.headers].filter(([name]) => !/^(content-(encoding|length)|vary)$/.test(name));
  const cache = await caches.open(CACHE);
  await cache.addAll([...new Set(assets)]);
  await cache.put(ROOT, new Response(html, { headers }));
}

async function deleteOtherReleases() {
  for (const name of await caches.keys()) if (name.startsWith(`${ROOT} `) && name !== CACHE) await caches.delete(name);
}

/** @param {FetchEvent} event */
async function page(event) {
  const fresh = fetch(event.request);
  const cached = await caches.match(ROOT, { cacheName: CACHE });
  if (!cached) {
    // It fails if this worker is of an old release, and is about to be replaced.
    event.waitUntil(fillCache().catch(() => {}));
    return fresh;
  }
  const answered = fresh.then((response) => (response.status >= 500 ? cached : response)).catch(() => cached);
  return Promise.race([answered, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, cached))]);
}

/**
 * An asset's URL names its release, so a stored copy is never out of date.
 * @param {FetchEvent} event
 */
async function asset(event) {
  const cached = await caches.match(event.request, { cacheName: CACHE, ignoreVary: true });
  if (cached) return cached;
  const response = await fetch(event.request);
  const copy = response.clone();
  if (response.ok) event.waitUntil(caches.open(CACHE).then((cache) => cache.put(event.request, copy)));
  return response;
}

/**
 * Shows the game that a notification is about, in the tab that has it if there is one.
 * @param {Notification} notification
 */
async function openFrom(notification) {
  notification.close();
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = tabs.find(({ url }) => url === notification.data);
  await (tab ? tab.focus() : worker.clients.openWindow(notification.data));
}
