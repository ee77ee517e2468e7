// @ts-check
// Sends the link with each edit, and shows what comes back. It knows no page and no setting by name.
import { Blocks } from "./blocks.js";
import { CutOff, arriving, heldTable, messagesIn } from "./connection.js";
import { make } from "./controls.js";
import { Trail, pageOf } from "./history.js";

/**
 * @typedef {import("./connection.js").Message} Message
 * @typedef {import("./connection.js").Table} Table
 * @typedef {import("./connection.js").View} View
 * An edit `isGradual` if a later one with its key may stand in for it, and `isHeld` during a drag.
 * @typedef {import("./connection.js").Edit & { isGradual?: boolean, isHeld?: boolean, table?: Table }} Entry
 * @typedef {object} Surroundings What a host gives the app.
 * @property {URL} root The first page.
 * @property {import("./connection.js").Sender} send
 * @property {Record<"plotly" | "katex", () => Promise<any>>} libraries
 * @property {Pick<History, "pushState" | "replaceState">} history
 * @property {string} [pageEnding]
 * @property {() => void} onPageChange
 */

const RETRY_MS = 1000;
/** While a slider is dragged, a picture gets this long before a later value takes its place. */
const DRAG_PATIENCE_MS = 700;
const MOST_TABLE_BYTES = 50 * 2 ** 20;
const PHONE = matchMedia("(max-width: 767px)");
const pause = (/** @type {number} */ ms) => new Promise((resume) => setTimeout(resume, ms));

export class App {
  /** @param {Surroundings} host */
  constructor(host) {
    this.host = host;
    this.trail = new Trail(host.root, host.history, host.pageEnding ?? "");
    this.sidebar = new Blocks(this, make("div", { className: "sgdviz-sidebar sgdviz-stack" }));
    this.main = new Blocks(this, make("div", { className: "sgdviz-main sgdviz-stack" }));
    this.notice = new Blocks(this, make("div", { ariaLive: "polite" }));
    const dismiss = make("button", { className: "sgdviz-dismiss", ariaLabel: "Dismiss", onclick: () => this.notice.update([]) }, "×");
    this.bar = make("progress");
    this.waitingText = make("span");
    this.waiting = make("label", { className: "sgdviz-progress", hidden: true }, this.waitingText, this.bar);
    const notice = make("div", { className: "sgdviz-notice" }, this.notice.root, dismiss);
    const corner = make("div", { className: "sgdviz-corner" }, notice, this.waiting);
    this.dock = make("div", { className: "sgdviz-dock" });
    this.root = make("div", { className: "sgdviz-app" }, corner, this.main.root, this.dock);
    /** @type {HTMLElement | null} The host's place for the controls. */
    this.aside = null;
    PHONE.addEventListener("change", () => this.houseControls());
    this.houseControls();
    /** @type {Entry[]} Edits that the link does not hold yet, oldest first. */
    this.pending = [];
    /** @type {Map<string, string>} Why each control's last entry was refused. */
    this.refusals = new Map();
    /** @type {Map<string, Promise<any>>} */
    this.loading = new Map();
    this.table = heldTable.recall();
    /** @type {View | null} */
    this.view = null;
    /** @type {{ stop: AbortController, mayYield: boolean } | null} */
    this.asking = null;
    addEventListener("popstate", (event) => {
      if (!event.isTrusted) return;
      this.pending = [];
      this.refusals.clear();
      this.notice.update([]);
      this.trail.moved();
      this.ask();
    });
  }

  /**
   * On a phone the controls stay in sight under the picture, as a sidebar would cover it.
   * @param {HTMLElement | null} [aside]
   */
  houseControls(aside = this.aside) {
    this.aside = aside;
    const home = PHONE.matches ? this.dock : aside;
    if (this.sidebar.root.parentElement !== home) home?.append(this.sidebar.root);
  }

  /** @param {Uint8Array} [opening] An answer that the host has ready for the address, or the start of one. */
  async start(opening) {
    if (this.view || this.asking) return; // The visitor has moved on already.
    let isWhole = false;
    // The host made that answer without the visitor's table.
    for await (const message of messagesIn(opening && !this.table ? [opening] : [])) {
      if (message.view) {
        this.trail.complete(message.view.address);
        this.show(message.view);
      }
      isWhole = Boolean(message.done && !message.failure);
    }
    if (!this.asking && !isWhole) this.ask();
  }

  /** @param {string} key */
  isPending(key) {
    return this.pending.some((entry) => entry.key === key);
  }

  /** @param {Entry} entry */
  edit(entry) {
    const last = this.pending.length > 1 ? this.pending.at(-1) : undefined; // The first is on its way.
    if (entry.isGradual && last?.isGradual && last.key === entry.key) this.pending.pop();
    this.pending.push(entry);
    if (!this.asking || this.asking.mayYield) this.ask();
  }

  /**
   * @param {string} key
   * @param {string} name
   * @param {Blob} source
   */
  async upload(key, name, source) {
    // A copy, as a file that is saved again can no longer be read. One byte past the limit is
    // enough to be refused with.
    const content = new Blob([await source.slice(0, MOST_TABLE_BYTES + 1).arrayBuffer()]);
    this.edit({ key, text: name, table: { name, content, digest: "" } });
  }

  /**
   * The messages that answer a request. The table's bytes go along only if the host lacks them.
   * @param {object} fields
   * @param {Table | null} table
   * @param {AbortSignal} signal
   * @returns {AsyncGenerator<Message>}
   */
  async* request(fields, table, signal) {
    const held = table && { name: table.name, digest: table.digest };
    // The server finds the visitor's worker by the address, which so comes first.
    const asked = { address: this.trail.address, ...this.trail.past, root: this.host.root, ...fields };
    const line = JSON.stringify({ ...asked, table: held });
    // Reading a Blob takes a trip through the browser's main process, so only a table goes in one.
    const body = table && !table.digest ? new Blob([line, "\n", table.content]) : line;
    for await (const message of messagesIn(arriving(this.host.send(body, signal)))) {
      signal.throwIfAborted();
      if (message.needs_table && table) return yield* this.request(asked, { ...table, digest: "" }, signal);
      yield message;
      if (message.done) return;
    }
    throw new CutOff("The answer was cut off.");
  }

  /**
   * Stops waiting for the last answer, and asks for the page after the oldest pending edit.
   * @returns {Promise<void>}
   */
  async ask() {
    this.asking?.stop.abort();
    const asking = this.asking = { stop: new AbortController(), mayYield: !this.pending.length };
    const { signal } = asking.stop;
    let entry = this.pending.at(0);
    const giveWay = () => {
      asking.mayYield = true;
      if (!signal.aborted && this.pending.length) this.ask();
    };
    this.root.toggleAttribute("data-busy", true);
    try {
      const fields = { edit: entry && [entry.key, entry.text] };
      for await (const { view, progress, failure } of this.request(fields, entry?.table ?? this.table, signal)) {
        if (progress !== undefined) this.tell(`Computing… ${Math.round(100 * progress)}%`, progress);
        if (failure) this.fail(failure, entry);
        if (!view) continue;
        if (entry) this.accept(entry, view); else this.trail.complete(view.address);
        // A table that could not be read is not taken, and this view lacks the one before it.
        if (entry?.table && !view.digest) return this.ask();
        this.tell("");
        this.show(view);
        if (entry?.isHeld && !view.main) setTimeout(giveWay, DRAG_PATIENCE_MS);
        else if (view.main || entry) giveWay();
        entry = undefined;
      }
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof CutOff) {
        // The edit stays pending, so nothing is lost while the host is away.
        this.tell("Reconnecting…");
        await pause(RETRY_MS);
        if (!signal.aborted) this.ask();
      } else {
        // Asking again would only fail again, so the edit is given up.
        if (entry && entry === this.pending[0]) this.pending.shift();
        this.fail(`Something went wrong in drawing this page. (${error})`);
        reportError(error);
      }
    }
    if (signal.aborted) return;
    this.asking = null;
    this.tell("");
    if (this.pending.length) this.ask(); else this.root.removeAttribute("data-busy");
  }

  /**
   * The host has made an edit, or has said why not.
   * @param {Entry} entry
   * @param {View} view
   */
  accept(entry, view) {
    this.pending.shift();
    const isOnNewPage = pageOf(view.address) !== pageOf(this.trail.address);
    this.trail.record(view.address, entry);
    // The host may have marked a page that was then refused.
    if (isOnNewPage || view.refusal) this.host.onPageChange();
    if (entry.table && view.digest) heldTable.store(this.table = { ...entry.table, digest: view.digest });
    this.refusals.delete(entry.key);
    const hasControl = document.querySelector(`.sgdviz-control[data-key="${CSS.escape(entry.key)}"]`);
    if (!hasControl && !view.refusal && view.address !== this.view?.address) this.refusals.clear();
    if (view.refusal && hasControl) this.refusals.set(entry.key, view.refusal);
    const problem = { kind: "Words", style: "problem", text: view.refusal, swatch: "" };
    this.notice.update(view.refusal && !hasControl ? [problem] : view.notice);
  }

  /**
   * @param {string} text
   * @param {Entry} [entry] The edit that led to it, which is given up.
   */
  fail(text, entry) {
    if (entry) {
      this.pending.shift();
      this.redraw(); // Its control goes back to the value that the picture has.
    }
    this.notice.update([{ kind: "Words", style: "problem", text, swatch: "" }]);
  }

  /**
   * @param {string} text What the visitor is waiting for, or nothing.
   * @param {number} [share]
   */
  tell(text, share) {
    this.waiting.hidden = !text;
    this.waitingText.textContent = text;
    if (share === undefined) this.bar.removeAttribute("value"); else this.bar.value = share;
  }

  /** @param {View} view */
  show(view) {
    if (this.view && pageOf(this.view.address) !== pageOf(view.address)) {
      for (const part of [this.sidebar, this.main]) part.update([]);
    }
    const hadFocus = this.main.root.contains(document.activeElement);
    this.view = view;
    document.title = view.title;
    document.documentElement.classList.toggle("sgdviz-projector", view.projector);
    document.documentElement.classList.toggle("sgdviz-embedded", view.embedded);
    this.sidebar.update(view.sidebar);
    if (view.main) this.main.update(view.main);
    // The button that was pressed may have gone with the page that it was on.
    if (hadFocus && document.activeElement === document.body) {
      /** @type {HTMLElement | null} */
      const button = this.main.root.querySelector("button.sgdviz-button");
      button?.focus({ preventScroll: true });
    }
  }

  /** Shows the last view again, as a change of theme needs. */
  redraw() {
    if (this.view) this.show(this.view);
  }

  /**
   * A file of the page as it is once the pending edits are made.
   * @param {string} name
   */
  async file(name) {
    while (this.pending.length) await pause(30);
    try {
      for await (const { file, failure } of this.request({ file: name }, this.table, new AbortController().signal)) {
        if (failure) this.fail(failure);
        if (file) return file;
      }
    } catch {
      this.fail("The file could not be fetched; try again.");
    }
    return null;
  }

  /**
   * Calls `use` with a library. Its loading is tried again until it works.
   * @param {HTMLElement} place Is marked as unfinished until then.
   * @param {"plotly" | "katex"} name
   * @param {(library: any) => void} use
   */
  whenLoaded(place, name, use) {
    /** @returns {Promise<any>} */
    const load = () => this.host.libraries[name]().catch(async () => {
      this.tell("A script did not load; trying again…");
      await pause(RETRY_MS);
      this.tell("");
      return load();
    });
    if (!this.loading.has(name)) this.loading.set(name, load());
    place.toggleAttribute("data-drawing", true);
    this.loading.get(name)?.then((library) => {
      place.removeAttribute("data-drawing");
      use(library);
    });
  }
}
