// @ts-check
// Puts the app into Streamlit's sidebar and main area. Edits go straight to this server's own route,
// so they wait for no rerun and need no session.

/** @typedef {import("../../web/app/app.js").App} App */
const shared = /** @type {{ sgdvizApp?: Promise<App>, sgdvizStarted?: boolean, Plotly?: unknown }} */ (window);

/** In the top bar, in its "more" menu, in a phone's sidebar, and the logo. */
const PAGE_LINKS = "a[data-testid$=NavLink], [data-testid=stTopNavDropdownLink], [data-testid=stLogoLink]";
const root = new URL(".", location.href);
let attempt = 0;
/** A browser never asks twice for a module that failed, so each attempt has an address of its own. */
const asset = (/** @type {string} */ name) => `${root}sgdviz-assets/__VERSION__/${name}${attempt ? `?${attempt}` : ""}`;
const failed = (/** @type {unknown} */ error) => { attempt++; throw error; };

/** @returns {Promise<unknown>} */
function loadPlotly() {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: asset("plotly.js") });
    document.head.append(Object.assign(script, { onload: () => resolve(shared.Plotly), onerror: reject }));
  }).catch(failed);
}

/** Streamlit's styles for KaTeX are older than its script, and know the classes without "katex-". */
async function loadKatex() {
  const { default: katex } = await import(asset("katex.js")).catch(failed);
  /** @type {(latex: string, place: HTMLElement, options: object) => void} */
  const render = (latex, place, options) => {
    katex.render(latex, place, options);
    for (const part of place.querySelectorAll(".katex-html [class*=katex-]")) {
      part.classList.add(...[...part.classList].map((name) => name.replace("katex-", "")));
    }
  };
  return { render };
}

/** @type {import("../../web/app/connection.js").Sender} */
async function* send(body, signal) {
  const headers = { "Content-Type": "application/x-sgdviz" };
  const response = await fetch(`${root}sgdviz-page`, { method: "POST", headers, body, signal });
  if (!response.ok || !response.body) throw new TypeError(response.statusText);
  const reader = response.body.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
}

/** @returns {Promise<typeof import("../../web/app/app.js")>} */
function loadApp() {
  const later = () => new Promise((resume) => setTimeout(resume, 1000));
  return import(asset("app.js")).catch(failed).catch(() => later().then(loadApp));
}

/** Streamlit blocks the page with a dialog when its own line drops. The app copes, and says so itself. */
function dismissConnectionErrors() {
  new MutationObserver(() => {
    const dialog = document.querySelector("[role=dialog]");
    if (dialog?.textContent?.includes("Connection error")) dialog.querySelector("button")?.click();
  }).observe(document.body, { childList: true });
}

async function createApp() {
  dismissConnectionErrors();
  // Streamlit would add entries of its own, some with one page's path and another's query.
  const writer = { pushState: history.pushState.bind(history), replaceState: history.replaceState.bind(history) };
  history.pushState = history.replaceState = () => {};
  const { App } = await loadApp();
  const app = new App({
    root, send, history: writer,
    libraries: { plotly: loadPlotly, katex: loadKatex },
    // Streamlit reads the address on this event, and marks the page in its top bar.
    onPageChange: () => dispatchEvent(new PopStateEvent("popstate")),
  });
  for (const name of /** @type {const} */ (["plotly", "katex"])) app.whenLoaded(app.root, name, () => {});
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest(PAGE_LINKS);
    if (!link) return;
    const isAnchor = link instanceof HTMLAnchorElement; // The logo is a button, for the first page.
    // The browser opens a new tab, and Streamlit must not move this one.
    if (isAnchor && (event.ctrlKey || event.metaKey || event.shiftKey)) return event.stopPropagation();
    app.edit({ key: "page", text: isAnchor ? link.pathname.slice(root.pathname.length) : "" });
  }, { capture: true });
  return app;
}

/**
 * Streamlit calls this again when the theme changes, or when it has lost its connection.
 * @param {{ parentElement: HTMLElement, key: string, data: any }} component
 */
export default async function mount({ parentElement, data }) {
  const app = await (shared.sgdvizApp ??= createApp());
  if (data instanceof Uint8Array) {
    if (!shared.sgdvizStarted) app.start(data);
    shared.sgdvizStarted = true;
    return;
  }
  if (data === "sidebar") return app.houseControls(parentElement);
  if (app.root.parentElement !== parentElement) parentElement.append(app.root);
  app.redraw();
}
