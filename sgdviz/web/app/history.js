// @ts-check
// The address bar is the one place that holds a page's state. Each entry also knows how it came about.

const TRAIL_LENGTH = 16;
/** Further edits to one slider within this time are one step of the history. */
const BURST_MS = 900;

/** @param {string} address */
export const pageOf = (address) => address.split("?")[0].replace(/\/$/, "");

export class Trail {
  /**
   * @param {URL} root The app's first page.
   * @param {Pick<History, "pushState" | "replaceState">} writer
   * @param {string} pageEnding What follows a page's name in this host's URLs.
   */
  constructor(root, writer, pageEnding) {
    this.root = root;
    this.writer = writer;
    this.pageEnding = pageEnding;
    this.last = { key: "", at: 0, isOpen: false };
  }

  get address() {
    return pageOf(location.pathname.slice(this.root.pathname.length)) + location.search;
  }

  /** @returns {{ opened: string, trail: string[] }} */
  get past() {
    return history.state?.sgdviz ?? { opened: this.address, trail: [] };
  }

  /** @param {string} address */
  urlOf(address) {
    const page = pageOf(address);
    return this.root.href + page + (page && this.pageEnding) + address.replace(/^[^?]*/, "");
  }

  /** The visitor has moved in the history, so the next edit starts a step of its own. */
  moved() {
    this.last = { key: "", at: 0, isOpen: false };
  }

  /** @param {string} address The same place, spelled in full. */
  complete(address) {
    if (address === this.address && history.state?.sgdviz) return;
    this.writer.replaceState({ sgdviz: this.past }, "", this.urlOf(address));
  }

  /**
   * @param {string} address Where an edit led.
   * @param {{ key: string, isGradual?: boolean, isHeld?: boolean }} edit
   */
  record(address, { key, isGradual, isHeld }) {
    const { last } = this, before = this.address, now = performance.now();
    const goesOn = isGradual && key === last.key && (last.isOpen || now - last.at < BURST_MS);
    if (address === before && !goesOn) return;
    this.last = { key: isGradual ? key : "", at: now, isOpen: Boolean(isHeld) };
    if (goesOn) return this.complete(address);
    // Beyond the latest few, only the last address on each page is kept.
    const trail = [before, ...this.past.trail].filter((each, at, all) =>
      at < TRAIL_LENGTH || all.findIndex((other) => pageOf(other) === pageOf(each)) === at);
    const opened = pageOf(address) === pageOf(before) ? this.past.opened : address;
    this.writer.pushState({ sgdviz: { opened, trail } }, "", this.urlOf(address));
  }
}
