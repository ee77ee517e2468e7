// The player: lays out a scene's panels and runs them on one clock. It draws, and never simulates.
import { Panel, element } from "./panel.js";
import { Transport } from "./transport.js";
import { unpack } from "./unpack.js";

function isDark(node) {
  const [red, green, blue] = getComputedStyle(node).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384; // Light text means a dark page.
}

export class Player {
  /** `report` gets each click on a bar or a point; without it nothing is clickable. */
  constructor(parent, Plotly, report = null) {
    if (!document.getElementById("sgdviz-style")) {
      document.head.append(element("style", "", { id: "sgdviz-style", textContent: STYLE }));
    }
    Object.assign(this, { Plotly, report, panels: new Map(), shown: [], queue: Promise.resolve() });
    this.transport = new Transport((step, moving) => {
      for (const panel of this.shown) panel.paint(step, moving);
      this.root.dataset.step = Number.isFinite(step) ? Math.floor(step) : "";
    });
    this.stage = element("div", "sgdviz-stage");
    this.root = element("div", "sgdviz-player", { role: "group", ariaLabel: "Figure" });
    this.root.append(this.stage, this.transport.root);
    this.root.onkeydown = (event) => (event.key === "Escape" ? this.fill(null) : this.transport.onKey(event));
    this.root.onfullscreenchange = () => document.fullscreenElement || this.fill(null);
    parent.append(this.root);
  }

  /** Gives one panel the whole screen, or the window where a browser allows no more. Again, or null, undoes it. */
  fill(panel) {
    this.filled = panel === this.filled ? null : panel;
    for (const each of this.panels.values()) {
      each.root.classList.toggle("sgdviz-filling", each === this.filled);
      each.filler.ariaPressed = String(each === this.filled);
    }
    this.root.classList.toggle("sgdviz-filled", Boolean(this.filled));
    if (this.filled) this.root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement === this.root) document.exitFullscreen();
  }

  /** Shows the packed scene. If several arrive during one drawing, only the last is drawn next. */
  show(bytes, zooms) {
    this.zooms = zooms;
    this.waiting = bytes;
    this.root.toggleAttribute("data-drawing", true);
    this.queue = this.queue.then(async () => {
      // A picture below the fold lets those in sight go first.
      if (this.root.getBoundingClientRect().top > innerHeight) await new Promise((go) => setTimeout(go, 150));
      const next = this.waiting;
      this.waiting = null;
      return next && this.root.isConnected && this.draw(next);
    }).catch(reportError).finally(() => this.root.toggleAttribute("data-drawing", Boolean(this.waiting)));
    return this.queue;
  }

  async draw(bytes) {
    const page = getComputedStyle(this.root);
    const { content, revive, theme } = unpack(bytes, isDark(this.root), page.getPropertyValue("--sgdviz-contrast"));
    const { columns, ...rest } = content, scene = revive(rest);
    const scale = Number(page.getPropertyValue("--sgdviz-scale")) || 1;
    this.root.style.setProperty("--sgdviz-muted", theme.muted);
    this.root.style.setProperty("--sgdviz-paper", theme.paper);
    this.stage.style.setProperty("--height", scene.height ? `${scene.height * scale}px` : "");
    this.stage.classList.toggle("sgdviz-short", Boolean(scene.height && scene.height < 260));
    if (scene.clock) this.root.tabIndex = 0; else this.root.removeAttribute("tabindex");
    this.transport.load(scene);

    // A panel that leaves is kept, so that its zoom or camera is there when it comes back.
    const panels = columns.map((column) => column.map((packed) => {
      if (!this.panels.has(packed.name)) this.panels.set(packed.name, new Panel(this.Plotly, this.report, (own) => this.fill(own)));
      const panel = this.panels.get(packed.name);
      panel.prepare(packed, revive, theme, scale, this.zooms && (this.zooms[packed.name] ?? []));
      return panel;
    }));
    const arrangement = JSON.stringify([columns.map((column) => column.map(({ name }) => name)), scene.widths]);
    if (arrangement !== this.arrangement) {
      this.arrangement = arrangement;
      this.stage.replaceChildren(...panels.map((column, index) => {
        const box = element("div", "sgdviz-column");
        box.style.flexGrow = scene.widths[index] ?? 1;
        box.append(...column.map(({ root }) => root));
        return box;
      }));
    }
    this.shown = panels.flat();
    if (this.filled && !this.shown.includes(this.filled)) this.fill(null);
    await Promise.all(this.shown.map((panel) => panel.drawBackdrop()));
    this.transport.draw();
    if (!this.started && page.getPropertyValue("--sgdviz-autoplay")) this.transport.autoplay();
    this.started = true;
    await new Promise(requestAnimationFrame);
    this.root.dataset.shows = scene.shows;
  }

  remove() {
    this.transport.setPlaying(false);
    this.root.remove();
    // Plotly throws if a figure is purged while it is being drawn.
    this.queue.then(() => this.panels.forEach((panel) => panel.remove()));
  }
}

/** Saves a packed { figure, options } as an image file, always in the light theme. */
export function saveImage(Plotly, bytes) {
  const { content, revive } = unpack(bytes, false);
  const { figure, options } = revive(content);
  return Plotly.downloadImage(figure, options);
}
