// One panel: a heading, a Plotly backdrop, and a canvas over it for the layers.
import { PAINTERS, barSpan } from "./painters.js";
import { cameraOf, holdCamera, onRender, projectionOf } from "./projection.js";

export function element(tag, className, properties = {}) {
  return Object.assign(document.createElement(tag), { className }, properties);
}

/** The last of the sorted `steps` that is not after `step`. */
export function frameAt(steps, step) {
  let low = 0, high = steps.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (steps[middle] <= step) low = middle; else high = middle - 1;
  }
  return low;
}

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false, showAxisDragHandles: false };

const FILL_ICON = '<svg viewBox="0 0 16 16" aria-hidden="true"><path d="M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4"/></svg>';

const SCALE_ROOM = 42;

/** Gives the room that a map of fixed shape cannot use to its margins, so that its colour scale stays beside it. */
function centre({ width, height, margin, xaxis, yaxis }, scaleRoom) {
  const shape = (xaxis.range[1] - xaxis.range[0]) / (yaxis.range[1] - yaxis.range[0]);
  margin.r += scaleRoom;
  const across = width - margin.l - margin.r, up = height - margin.t - margin.b;
  for (const side of "lr") margin[side] += Math.max(across - up * shape, 0) / 2;
  for (const side of "tb") margin[side] += Math.max(up - across / shape, 0) / 2;
}

/** Hides each tick label that would touch the one before it. */
function thinTicks(plot) {
  const axes = new Set([...plot.querySelectorAll("g[class$=tick]")].map((tick) => tick.parentNode));
  const placed = [...axes].map((axis) => [...axis.querySelectorAll("g[class$=tick] > text")].map((text) => [text, text.getBoundingClientRect()]));
  for (const labels of placed) {
    let before = null;
    for (const [text, box] of labels) {
      const touches = before && box.left < before.right + 2 && before.left < box.right + 2
        && box.top < before.bottom - 4 && before.top < box.bottom - 4;
      text.style.visibility = touches ? "hidden" : "";
      if (!touches) before = box;
    }
  }
}

export class Panel {
  constructor(Plotly, report, onFill) {
    Object.assign(this, { Plotly, report, layers: [], step: Infinity, zoom: [] });
    this.heading = element("div", "sgdviz-heading");
    this.plot = element("div", "sgdviz-plot");
    this.canvas = element("canvas", "sgdviz-canvas");
    this.unzoom = element("button", "sgdviz-unzoom", { textContent: "Reset zoom", hidden: true, type: "button" });
    this.unzoom.onclick = () => this.resetZoom();
    this.filler = element("button", "sgdviz-fill", { type: "button", innerHTML: FILL_ICON, onclick: () => onFill(this) });
    this.picture = element("div", "sgdviz-picture", { role: "img" });
    this.picture.append(this.plot, this.canvas);
    this.root = element("div", "sgdviz-panel");
    this.root.append(this.heading, this.picture, this.unzoom, this.filler);
    this.picture.addEventListener("pointerdown", (event) => this.watchForClick(event));
    this.picture.addEventListener("pointermove", (event) => {
      this.picture.dataset.target = this.targetAt(event)?.kind ?? "";
    });
    this.observer = new ResizeObserver(() => this.resize());
  }

  /** Sets the heading first, as its height decides the room that is left for the picture. */
  prepare(packed, revive, theme, scale, zoom = this.zoom) {
    if (String(zoom) !== String(this.zoom)) this.drawn = null;
    this.zoom = zoom;
    const { data, layout, ...rest } = packed;
    const panel = revive(rest);
    Object.assign(this, { name: panel.name, layers: panel.layers, clicks: panel.click, theme, scale });
    this.figure = () => revive({ data, layout });
    this.backdrop = JSON.stringify([data, layout, theme, scale]);
    this.root.style.flexGrow = panel.weight;
    this.root.dataset.panel = panel.name;
    this.isShaded = data.some(({ type }) => type === "contour" || type === "surface");
    this.filler.ariaLabel = this.filler.title = `Fill the screen with “${panel.title}”`;
    this.picture.ariaLabel = `${panel.title}. ${panel.summary}`;
    this.heading.replaceChildren(element("strong", "", { textContent: panel.title }));
    for (const [text, colour, sign] of panel.legend) {
      const mark = element("span", "", { textContent: `${sign} `, ariaHidden: true });
      mark.style.color = colour;
      this.heading.appendChild(element("span", "")).append(mark, text);
    }
  }

  size() {
    return { width: this.picture.clientWidth, height: this.picture.clientHeight };
  }

  async drawBackdrop() {
    if (this.drawn === this.backdrop) return this.resize();
    this.drawn = this.backdrop;
    const { data, layout } = this.figure();
    Object.assign(layout, this.size());
    layout.font.size *= this.scale;
    for (const { title } of Object.values(layout)) if (title?.font) title.font.size *= this.scale;
    for (const side of "lrtb") layout.margin[side] *= this.scale;
    if (layout.yaxis?.scaleanchor) centre(layout, SCALE_ROOM * this.scale);
    for (const trace of data) if (trace.line?.width) trace.line.width *= this.scale;
    // Plotly only lays out an axis that some trace uses.
    for (const name of Object.keys(layout).filter((key) => /^[xy]axis/.test(key))) {
      data.push({ type: "scatter", x: [], y: [], [name.slice(0, 5)]: name.replace("axis", "") });
    }
    for (const axis of Object.values(layout).filter((part) => part?.tickangle === 0 && part.ticktext)) {
      const [from, to] = axis.domain ?? [0, 1], room = (to - from) * (layout.width - layout.margin.l);
      const widths = axis.ticktext.map((name) => 6 * this.scale * (name.length + 0.5)), pixels = room / (axis.range[1] - axis.range[0]);
      const fits = (at, i) => (at - (axis.tickvals[i - 1] ?? axis.range[0])) * pixels > (widths[i] + (widths[i - 1] ?? -8)) / 2;
      if (axis.title.text || axis.tickvals.every(fits)) continue;
      // Names that would run into each other stand on end.
      Object.assign(axis, { tickangle: -90, automargin: true });
    }
    if (layout.scene) {
      const { camera } = layout.scene; // It fits the height, so it steps back from a narrow panel.
      for (const name of "xyz") camera.eye[name] *= Math.max(1, (1.3 * layout.height) / layout.width);
      const [eye, center] = [0, 3].map((from) => ({ x: this.zoom[from], y: this.zoom[from + 1], z: this.zoom[from + 2] }));
      if (this.zoom.length === 6) layout.scene.camera = { eye, center };
    } else if (matchMedia("(pointer: coarse)").matches) {
      layout.dragmode = false; // On a touch screen a drag has to scroll the page.
    }
    if (this.zoom.length === 4 && !layout.scene) [layout.xaxis.range, layout.yaxis.range] = [this.zoom.slice(0, 2), this.zoom.slice(2)];
    const isNew = !this.plot.on;
    await this.Plotly.react(this.plot, data, layout, CONFIG);
    thinTicks(this.plot);
    onRender(this.plot, () => this.paint());
    this.offerUnzoom();
    if (!isNew) return;
    this.plot.on("plotly_relayout", (change) => {
      this.offerUnzoom();
      thinTicks(this.plot);
      this.paint();
      if (Object.keys(change).some((key) => /range|camera/.test(key))) this.reportZoom();
    });
    this.observer.observe(this.picture);
  }

  async resize() {
    const { width, height } = this.size(), { layout } = this.plot;
    if (layout && width > 10 && height > 10 && (layout.width !== width || layout.height !== height)) {
      this.drawn = null; // Which names stand on end depends on the size.
      await this.drawBackdrop();
      this.paint();
    }
  }

  /** For each axis that the user has zoomed, the relayout entry that undoes it. */
  zoomed() {
    const { layout } = this.figure();
    return Object.keys(layout).filter((key) => /^[xy]axis/.test(key) && layout[key].fixedrange === false)
      .map((key) => [`${key}.range`, layout[key].range, this.plot.layout[key].range])
      .filter(([, whole, now]) => now[1] - now[0] < 0.999 * (whole[1] - whole[0]));
  }

  /** The link holds the zoom: the ends of both axes, or the camera's eye and what it looks at. */
  reportZoom() {
    const camera = cameraOf(this.plot), { xaxis, yaxis } = this.plot.layout;
    const parts = camera ? [camera.eye, camera.center].map(({ x, y, z }) => [x, y, z]) : this.unzoom.hidden ? [] : [xaxis.range, yaxis.range];
    const digits = (part) => (camera ? 3 : Math.min(Math.max(3 - Math.floor(Math.log10(part[1] - part[0])), 0), 20));
    const numbers = parts.flatMap((part) => part.map((value) => Number(value.toFixed(digits(part)))));
    if (String(numbers) === String(this.zoom)) return;
    this.zoom = numbers;
    this.report?.({ kind: "zoom", panel: this.name, numbers });
    // After a flick the camera would coast on, past the place that the link holds.
    if (camera) holdCamera(this.plot, camera);
  }

  offerUnzoom() { this.unzoom.hidden = !this.zoomed().length; }

  resetZoom() { this.Plotly.relayout(this.plot, Object.fromEntries(this.zoomed())); }

  /** What a click at the pointer would report: a bar, a point, or nothing. */
  targetAt({ clientX, clientY }) {
    if (!this.report || !this.plot.layout || this.plot.layout.scene) return null;
    const corner = this.picture.getBoundingClientRect(), px = clientX - corner.left, py = clientY - corner.top;
    const within = ({ box: [x, y, width, height] }) => px >= x && px <= x + width && py >= y && py <= y + height;
    let nearest = null;
    for (const layer of this.layers.filter(({ ids }) => ids?.length)) {
      const to = projectionOf(this.plot, layer.axes);
      if (within(to)) layer.ids.forEach((id, i) => {
        const [left, width] = barSpan(layer, to, i), off = Math.abs(px - left - width / 2);
        if (off <= width / 2 + 4 && !(nearest?.off < off)) nearest = { kind: "bar", id, off };
      });
    }
    const to = projectionOf(this.plot, ["x", "y"]);
    if (nearest || !this.clicks || !within(to)) return nearest;
    return { kind: "point", x: to.x.toValue(px), y: to.y.toValue(py) };
  }

  watchForClick(down) {
    const target = down.button === 0 && this.targetAt(down);
    if (!target) return;
    const done = new AbortController(), options = { signal: done.signal, capture: true };
    // Plotly covers the page during a press, so the release never reaches the picture itself.
    addEventListener("pointercancel", () => done.abort(), options);
    addEventListener("pointerup", (up) => {
      done.abort();
      if (Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) < 6) {
        this.report({ ...target, panel: this.name });
      }
    }, options);
  }

  paint(step = this.step, moving = this.moving) {
    Object.assign(this, { step, moving });
    if (!this.plot.layout || this.drawn !== this.backdrop) return;
    const { width, height } = this.plot.layout, { canvas, scale, theme } = this;
    const pixels = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
    const context = canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    context.lineJoin = "bevel";
    const labels = [], bars = [], occupy = (...bar) => bars.push(bar);
    const casing = this.isShaded && { colour: theme.paper, width: 2 * scale };
    for (const layer of this.layers) {
      const to = projectionOf(this.plot, layer.axes), { at } = layer;
      if (!to) continue;
      const frame = at ? frameAt(at, step) : 0;
      const blend = at && frame + 1 < at.length ? Math.max(step - at[frame], 0) / (at[frame + 1] - at[frame]) : 0;
      const [left, top, boxWidth, boxHeight] = to.box;
      const label = (text, x, y, isOfBar) => {
        if (x >= left - 1 && x <= left + boxWidth + 1 && y >= top - 20 && y <= top + boxHeight + 20) labels.push([text, x, y, isOfBar]);
      };
      context.save();
      context.beginPath();
      context.rect(left, top, boxWidth, boxHeight);
      context.clip();
      context.globalAlpha = layer.opacity;
      PAINTERS[layer.kind](context, layer, { to, frame, blend, step, scale, theme, moving, casing, label, occupy });
      context.restore();
    }
    this.paintLabels(context, labels, bars);
  }

  /** Labels go on top of everything; one that would cover an earlier one, or another's bar, is left out. */
  paintLabels(context, labels, bars) {
    const size = 13 * this.scale, taken = [];
    Object.assign(context, {
      font: `600 ${size}px ${this.plot.layout.font.family}`, textAlign: "center", textBaseline: "middle",
      fillStyle: this.theme.ink, strokeStyle: this.theme.paper, lineWidth: 3.5 * this.scale, lineJoin: "round",
    });
    for (const [text, x, y, isOfBar] of labels) {
      const half = context.measureText(text).width / 2;
      const covers = ([left, right, top]) => (x < left || x > right) && left < x + half - 2 && right > x - half + 2 && top < y + 0.3 * size;
      if (isOfBar && bars.some(covers)) continue;
      if (taken.some(([a, b, other]) => Math.abs(a - x) < half + other + 3 && Math.abs(b - y) < 1.1 * size)) continue;
      taken.push([x, y, half]);
      context.strokeText(text, x, y);
      context.fillText(text, x, y);
    }
  }

  remove() {
    this.observer.disconnect();
    this.Plotly.purge(this.plot);
    this.root.remove();
  }
}
