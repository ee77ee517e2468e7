// @ts-check
// Puts the app into the site's own page, with Python in a worker beside it.
import { App } from "../../web/app/app.js";
import { make } from "../../web/app/controls.js";
import { pageOf } from "../../web/app/history.js";
import { bytesOf, download, scriptUrl } from "./download.js";

const asset = (/** @type {string} */ name) => new URL(name, import.meta.url);
const siteRoot = asset("..");
/** What the build wrote into the page: its opening, and the bytes that Python takes. */
const built = document.body.dataset;

const startingText = make("span"), startingBar = make("progress");
const starting = make("label", { className: "sgdviz-starting", hidden: true }, startingText, startingBar);

/** @type {Map<number, (chunk?: Uint8Array) => void>} By request: what takes its next chunk, or its end. */
const listeners = new Map();
let requestCount = 0;

function startPython() {
  const worker = new Worker(asset("worker.js"), { type: "module" });
  let arrived = 0;
  const fail = (/** @type {string} */ why) => {
    startingText.textContent = `Python could not start; reload the page to try again. (${why})`;
    starting.hidden = false;
    startingBar.hidden = true;
  };
  worker.onerror = (event) => fail(event.message ?? "The script did not load.");
  worker.onmessage = ({ data: { id, chunk, bytes, live, failure, memory } }) => {
    if (failure) fail(failure);
    if (bytes && !startingBar.hidden) {
      const share = (arrived += bytes) / Number(built.bytes);
      starting.hidden = false;
      startingText.textContent = share < 1 ? `Fetching Python… ${Math.floor(100 * share)}%` : "Starting Python…";
      if (share < 1) startingBar.value = share; else startingBar.removeAttribute("value");
    }
    if (live) {
      starting.hidden = true;
      app.root.style.removeProperty("--sgdviz-autoplay");
      document.documentElement.toggleAttribute("data-live", true);
      // Only now, as it fetches the whole site to keep. Plain http allows none.
      navigator.serviceWorker?.register(new URL("offline.js", siteRoot)).catch(console.warn);
    }
    if (memory) document.documentElement.dataset.memory = memory;
    listeners.get(id)?.(chunk);
  };
  return worker;
}

/** @type {Worker | undefined} */
let python;

/** @type {import("../../web/app/connection.js").Sender} */
async function* sendToPython(body, signal) {
  const id = requestCount++, worker = python ??= startPython();
  const reader = new ReadableStream({
    start(stream) {
      listeners.set(id, (chunk) => (chunk ? stream.enqueue(chunk) : stream.close()));
      signal.addEventListener("abort", () => stream.error(signal.reason));
    },
  }).getReader();
  worker.postMessage({ id, body });
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
  } finally {
    listeners.delete(id);
    worker.postMessage({ id }); // Stops the work.
  }
}

/**
 * Runs a script that makes itself known as a global.
 * @param {string} file
 * @param {string} name
 */
async function loadLibrary(file, name) {
  const tag = make("script", { src: await scriptUrl(await download(asset(file))) });
  await new Promise((onload, onerror) => document.head.append(Object.assign(tag, { onload, onerror })));
  URL.revokeObjectURL(tag.src);
  return Reflect.get(window, name);
}

const pageLinks = [...document.querySelectorAll("a")].filter((link) => link.closest("header"));
function markPage() {
  const page = pageOf(app.trail.address);
  for (const link of pageLinks) link.ariaCurrent = link.dataset.page === page && link.closest("nav") ? "page" : null;
}

const app = new App({
  root: siteRoot, send: sendToPython, history, pageEnding: "/", onPageChange: markPage,
  libraries: { plotly: () => loadLibrary("plotly.pack", "Plotly"), katex: () => loadLibrary("katex.pack", "katex") },
});
// An address that is relative would change its meaning with the page.
for (const link of document.querySelectorAll("a, link")) link.setAttribute("href", /** @type {HTMLAnchorElement} */ (link).href);
for (const link of pageLinks) {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    app.edit({ key: "page", text: link.dataset.page ?? "" });
  };
}
addEventListener("popstate", markPage);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => app.redraw());
app.houseControls(document.querySelector("aside"));
document.querySelector("main")?.append(starting, app.root);
// At once, so that a frame shows no navigation while Python starts.
document.documentElement.classList.toggle("sgdviz-embedded", new URLSearchParams(location.search).get("embed") === "1");
markPage();

const plotlyIsIn = new Promise((done) => app.whenLoaded(app.root, "plotly", done));
const isOpening = !location.search || app.trail.address === built.address;
const opening = isOpening ? await download(asset(built.opening ?? "")).then(bytesOf, () => undefined) : undefined;
// The packed picture plays, so that there is something to watch while Python starts.
if (opening && !python) app.root.style.setProperty("--sgdviz-autoplay", "1");
await app.start(opening);
await plotlyIsIn; // The picture goes first on a slow line.
python ??= startPython();
