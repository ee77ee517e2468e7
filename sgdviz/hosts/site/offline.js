// @ts-check
// The service worker: keeps one whole version of the site, so that it works with no network.
// Every file but the pages lies in a folder named after its version, so versions never mix.

const worker = /** @type {any} */ (self);
/** @type {{ version: string, files: string[] }} */
const { version, files } = JSON.parse("__SITE__");
const prefix = `sgdviz ${worker.registration.scope} `;
const PATIENCE_MS = 3000;

async function keepAll() {
  const cache = await caches.open(prefix + version);
  await cache.addAll(files.map((file) => new Request(file, { cache: file.startsWith(version) ? "default" : "reload" })));
  await worker.skipWaiting();
}

async function dropOthers() {
  const others = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== prefix + version);
  await Promise.all(others.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
  const url = new URL(request.url);
  if (request.mode === "navigate") url.pathname = url.pathname.replace(/\/$/, "/index.html");
  const kept = await caches.match(url.href, { cacheName: prefix + version, ignoreSearch: true });
  if (!kept) return fetch(request);
  if (request.mode !== "navigate") return kept;
  // A page is asked for afresh, as that is how a rebuilt site takes over.
  const fresh = await fetch(request, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  return fresh?.ok ? fresh : kept;
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(keepAll()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(dropOthers()));
worker.addEventListener("fetch", (/** @type {any} */ event) => event.respondWith(respond(event.request)));
