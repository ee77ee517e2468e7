// @ts-check
// Runs Python off the page's own thread. It answers requests as the app's server does.
import { bytesOf, download, scriptUrl } from "./download.js";

const here = (/** @type {string} */ name) => new URL(name, import.meta.url);
/** Python works for this long before the worker looks for a word from the page. */
const TURN_MS = 15;
/** @type {Set<number>} The requests that the page still waits for. */
const wanted = new Set();

/**
 * @param {any} files Pyodide's file system.
 * @param {Uint8Array} archive As packing.py writes it.
 */
function unpackFiles(files, archive) {
  let at = 4 + new DataView(archive.buffer).getUint32(0, true);
  for (const [name, size] of JSON.parse(new TextDecoder().decode(archive.subarray(4, at)))) {
    files.mkdirTree(`/packages/${name}`.replace(/\/[^/]*$/, ""));
    files.writeFile(`/packages/${name}`, archive.subarray(at, at += size), { canOwn: true });
  }
}

async function start() {
  const fetched = (/** @type {string} */ name) => download(here(name), (bytes) => postMessage({ bytes }));
  const packages = fetched("python.pack").then(bytesOf);
  const runtime = fetched("runtime.pack");
  const [wasm, stdlib] = await Promise.all([fetched("wasm.pack"), fetched("stdlib.pack")]);
  // Pyodide asks for these two by name, and gets our compressed copies.
  const fetchPlainly = fetch;
  globalThis.fetch = async (url, options) => {
    if (String(url).endsWith(".wasm")) return new Response(wasm, { headers: { "Content-Type": "application/wasm" } });
    return String(url).endsWith("python_stdlib.zip") ? new Response(stdlib) : fetchPlainly(url, options);
  };
  const { loadPyodide } = await import(here("pyodide.js").href);
  const { default: createPyodideModule } = await import(await scriptUrl(await runtime));
  const lockFileContents = await (await fetch(here("pyodide-lock.json"))).json();
  const pyodide = await loadPyodide({ indexURL: here(".").href, createPyodideModule, lockFileContents });
  unpackFiles(pyodide.FS, await packages);
  const answers = pyodide.runPython(`
import sys
sys.path.insert(0, "/packages")
from sgdviz.hosts.site.visitor import answers
lambda body: answers(body.to_bytes())`);
  postMessage({ live: true });
  return { pyodide, answers };
}

const python = start();
python.catch((error) => postMessage({ failure: String(error) }));

/** @type {Promise<void> | undefined} */
let fetchingRest;

/** The packages that few requests need, and plotly.js for the offline player to hold. */
async function fetchRest() {
  const { pyodide } = await python, folder = "/packages/plotly/package_data";
  const [packages, plotly] = await Promise.all(["later.pack", "plotly.pack"].map((name) => download(here(name)).then(bytesOf)));
  unpackFiles(pyodide.FS, packages);
  pyodide.FS.mkdirTree(folder);
  pyodide.FS.writeFile(`${folder}/plotly.min.js`, plotly);
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
}

/** Lets messages in. A timer would do so too, but only after 4 ms. */
const breathe = () => new Promise((resume) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => { port1.close(); resume(null); };
  port2.postMessage(null);
});

/**
 * @param {number} id
 * @param {Blob | string} body
 * @returns {Promise<number>} The bytes that Python's memory has grown to.
 */
async function answer(id, body) {
  const { answers, pyodide } = await python;
  const chunks = answers(typeof body === "string" ? new TextEncoder().encode(body) : new Uint8Array(await body.arrayBuffer()));
  try {
    for (let until = performance.now() + TURN_MS; wanted.has(id);) {
      const { done, value } = chunks.next();
      if (done) break;
      const chunk = value.toJs();
      value.destroy();
      if (chunk.length) postMessage({ id, chunk }, { transfer: [chunk.buffer] });
      if (performance.now() < until) continue;
      await breathe();
      until = performance.now() + TURN_MS;
    }
  } catch (error) {
    if (/** @type {any} */ (error).type !== "NotYetFetched") throw error;
    await (fetchingRest ??= fetchRest()).catch((failure) => { fetchingRest = undefined; throw failure; });
    return answer(id, body);
  } finally {
    chunks.destroy();
  }
  return pyodide._module.HEAP8.length;
}

onmessage = async ({ data: { id, body } }) => {
  if (!body) return void wanted.delete(id);
  wanted.add(id);
  const memory = await answer(id, body).catch(console.error);
  wanted.delete(id);
  postMessage({ id, memory });
};
