// One painter for each kind of layer in figures/layers.py. Each gets the canvas context, the layer
// and a `view`: { to: projection, frame, blend, scale, theme, moving, casing, label, occupy }.

/** An array's row for a frame, or the array itself where it does not change. */
export const rowOf = (values, frame) => (Array.isArray(values) ? values[frame] : values);

const colourOf = (layer, groups, i) => layer.colours[groups ? groups[i] : 0];

/** Collects shapes by colour, as a canvas is slow to change colour and quick with long paths. */
class Batches extends Map {
  of(colour) {
    if (!this.has(colour)) this.set(colour, new Path2D());
    return this.get(colour);
  }
  stroke(context, casing) {
    for (const [colour, path] of this) strokeOver(context, path, colour, casing);
  }
}

/** On shaded ground a line lies on a wider one, `casing`, which keeps it from sinking in. */
function strokeOver(context, path, colour, casing) {
  if (casing) {
    context.save();
    context.globalAlpha **= 2;
    context.lineWidth += casing.width;
    Object.assign(context, { strokeStyle: casing.colour }).stroke(path);
    context.restore();
  }
  Object.assign(context, { strokeStyle: colour }).stroke(path);
}

function heightOn([low, high, heights], x) {
  const at = ((x - low) / (high - low)) * (heights.length - 1);
  const i = Math.min(Math.floor(at), heights.length - 2);
  return at > heights.length - 1 ? NaN : heights[i] + (at - i) * (heights[i + 1] - heights[i]);
}

const SPRITES = new Map();

function sprite(colour, radius, ring, ringWidth) {
  const key = [colour, radius, ring, ringWidth, devicePixelRatio].join();
  if (!SPRITES.has(key)) {
    const half = Math.ceil((radius + 1.5) * devicePixelRatio);
    const canvas = Object.assign(document.createElement("canvas"), { width: 2 * half, height: 2 * half });
    const context = canvas.getContext("2d");
    context.arc(half, half, radius * devicePixelRatio, 0, 7);
    Object.assign(context, { fillStyle: colour, strokeStyle: ring, lineWidth: ringWidth * devicePixelRatio });
    context.fill();
    if (ring) context.stroke();
    SPRITES.set(key, canvas);
  }
  return SPRITES.get(key);
}

const TRAIL_FRAMES = 1.2;

function paintDots(context, layer, { to, frame, blend, scale, theme, moving, casing }) {
  const now = frame + (layer.glide ? blend : 0);
  const groups = layer.group && rowOf(layer.group, frame);
  const count = rowOf(layer.x, frame).length;
  const between = (values, time, i) => {
    const whole = Math.floor(time), part = time - whole, here = rowOf(values, whole)[i];
    return part ? here + part * (rowOf(values, whole + 1)[i] - here) : here;
  };
  const place = (time, i) => {
    const x = between(layer.x, time, i);
    if (!layer.curve) return to.point(x, between(layer.y, time, i), layer.z && between(layer.z, time, i));
    // Runs at one spot on a curve would hide each other, so each floats at its own height.
    const [px, py] = to.point(x, heightOn(layer.curve, x));
    return [px, py - (count > 1 ? (3 + 16 * ((i * 0.618034) % 1) ** 2) * scale : 0)];
  };

  const places = Array.from({ length: count }, (_, i) => place(now, i));
  if (layer.trail && moving) {
    const trails = new Batches();
    // On a curve only a short trail stays close to it.
    const longest = (layer.curve ? 14 : 36) * scale;
    places.forEach(([x, y], i) => {
      const [fromX, fromY] = place(Math.max(now - (layer.curve ? 0.3 : TRAIL_FRAMES), 0), i);
      const part = Math.min(1, longest / Math.hypot(fromX - x, fromY - y));
      if (Number.isNaN(part)) return;
      const path = trails.of(colourOf(layer, groups, i));
      path.moveTo(x, y);
      path.lineTo(x + part * (fromX - x), y + part * (fromY - y));
    });
    Object.assign(context, { globalAlpha: 0.35 * layer.opacity, lineWidth: 1 / devicePixelRatio });
    trails.stroke(context);
    context.globalAlpha = layer.opacity;
  }
  const sprites = layer.colours.map((colour) => sprite(colour, layer.size * scale, (layer.outline || casing) && theme.paper, layer.outline ? 1.5 : 0.6));
  places.forEach(([x, y], i) => {
    const image = sprites[groups ? groups[i] : 0], size = image.width / devicePixelRatio;
    context.drawImage(image, x - size / 2, y - size / 2, size, size);
  });
}

function setLine(context, layer, scale) {
  context.lineWidth = layer.width * scale;
  context.setLineDash(layer.dash ? [6 * scale, 4 * scale] : []);
}

function paintPaths(context, layer, { to, frame, scale, casing }) {
  const last = layer.at ? frame : layer.y.length - 1;
  const batches = new Batches();
  for (let i = 0; i < (layer.y[0]?.length ?? 0); i++) {
    let before = null, open = null;
    for (let t = 0; t <= last; t++) {
      const here = to.point(layer.x[t][i] ?? layer.x[t], layer.y[t][i], layer.z?.[t][i]);
      if (!Number.isFinite(here[0] + here[1])) { before = open = null; continue; }
      if (before && t < last && Math.abs(here[0] - before[0]) + Math.abs(here[1] - before[1]) < 0.6) continue;
      if (before) {
        const path = batches.of(colourOf(layer, layer.group && rowOf(layer.group, t), i));
        if (path !== open) path.moveTo(before[0], before[1]);
        path.lineTo(here[0], here[1]);
        open = path;
      }
      before = here;
    }
  }
  setLine(context, layer, scale);
  batches.stroke(context, casing);
}

function paintCurve(context, layer, { to, frame, scale, casing }) {
  const xs = rowOf(layer.x, frame), ys = rowOf(layer.y, frame), path = new Path2D();
  let drawing = false;
  xs.forEach((x, i) => {
    const [px, py] = to.point(x, ys[i]);
    const known = Number.isFinite(px + py);
    if (known) path[drawing ? "lineTo" : "moveTo"](px, py);
    drawing = known;
  });
  setLine(context, layer, scale);
  context.fillStyle = layer.colours[0];
  if (layer.fill) context.fill(path); else strokeOver(context, path, layer.colours[0], casing);
}

/** A bar's left edge and width in pixels. */
export function barSpan(layer, to, i) {
  const width = Math.max(to.x.toPixel(layer.x[i] + layer.width[i]) - to.x.toPixel(layer.x[i]), 1);
  return [to.x.toPixel(layer.x[i]) - width / 2, width];
}

function percentText(share) {
  const finer = share < 0.0095 || (share > 0.99 && share < 1);
  return share < 0.0005 ? "<0.1%" : share >= 0.9995 && share < 1 ? ">99.9%" : `${(100 * (share + 1e-7)).toFixed(finer ? 1 : 0)}%`;
}

function paintBars(context, layer, { to, frame, scale, theme, label, occupy }) {
  const shares = rowOf(layer.share, frame), floor = to.y.toPixel(0);
  const tallestFirst = Array.from(shares.keys()).sort((a, b) => shares[b] - shares[a]);
  for (const i of tallestFirst) {
    if (!(shares[i] > 0)) continue;
    const [left, width] = barSpan(layer, to, i), middle = left + width / 2;
    let top = Math.min(to.y.toPixel(shares[i]), floor - 1);
    context.fillStyle = context.strokeStyle = colourOf(layer, layer.group, i);
    if (layer.style === "ghost") {
      setLine(context, { width: 1.5, dash: true }, scale);
      context.strokeRect(left, top, width, floor - top + 2);
    } else if (layer.style === "tick") {
      context.fillRect(left, top - 1.25 * scale, width, 2.5 * scale);
    } else {
      context.fillRect(left, top, width, floor - top);
      occupy(left, left + width, top);
    }
    if (layer.low) {
      top = to.y.toPixel(rowOf(layer.high, frame)[i]);
      const height = to.y.toPixel(rowOf(layer.low, frame)[i]) - top;
      context.fillStyle = theme.ink;
      if (width > 3) context.fillRect(middle - 0.75 * scale, top, 1.5 * scale, height);
    }
    if (layer.labelled && layer.style === "solid" && (width > 16 * scale || shares[i] >= 0.05)) {
      label(percentText(shares[i]), middle, Math.max(top - 8 * scale, to.box[1] + 6 * scale), true);
    }
  }
}

function paintArrows(context, layer, { to, frame, scale, casing }) {
  const [xs, ys, dxs, dys] = [layer.x, layer.y, layer.dx, layer.dy].map((values) => rowOf(values, frame));
  const path = new Path2D();
  xs.forEach((x, i) => {
    const [fromX, fromY] = to.point(x, ys[i]), [toX, toY] = to.point(x + dxs[i], ys[i] + dys[i]);
    const length = Math.hypot(toX - fromX, toY - fromY);
    if (!(length > 0.5)) return;
    const angle = Math.atan2(toY - fromY, toX - fromX), head = Math.min((2 + 2.4 * layer.width) * scale, length);
    path.moveTo(fromX, fromY);
    path.lineTo(toX, toY);
    for (const side of [-0.5, 0.5]) {
      path.moveTo(toX, toY);
      path.lineTo(toX - head * Math.cos(angle + side), toY - head * Math.sin(angle + side));
    }
  });
  setLine(context, layer, scale);
  context.lineCap = "round";
  strokeOver(context, path, layer.colours[0], casing);
}

function rasterOf(layer, rows) {
  const channels = layer.colours.map((hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
  const shades = !layer.ramp ? channels : Array.from({ length: 256 }, (_, value) => {
    const at = (value / 255) * (channels.length - 1), low = Math.min(Math.floor(at), channels.length - 2);
    return channels[low].map((channel, i) => channel + (at - low) * (channels[low + 1][i] - channel));
  });
  const image = new ImageData(rows[0].length, rows.length);
  rows.forEach((row, y) => row.forEach((value, x) => {
    if (value < shades.length) image.data.set([...shades[value], 255], 4 * ((rows.length - 1 - y) * row.length + x));
  }));
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function paintImage(context, layer, { to, frame }) {
  const rows = Array.isArray(layer.values[0]) ? layer.values[frame] : layer.values;
  if (layer.rastered !== rows) Object.assign(layer, { rastered: rows, raster: rasterOf(layer, rows) });
  const [left, right] = layer.extent.slice(0, 2).map(to.x.toPixel);
  const [bottom, top] = layer.extent.slice(2).map(to.y.toPixel);
  context.drawImage(layer.raster, left, top, right - left, bottom - top);
}

const corners = (count, turn, radiusOf) => Array.from({ length: count }, (_, i) => {
  const angle = turn + (2 * Math.PI * i) / count;
  return [radiusOf(i) * Math.sin(angle), -radiusOf(i) * Math.cos(angle)];
});
const OUTLINES = {
  circle: corners(20, 0, () => 1),
  star: corners(10, 0, (i) => (i % 2 ? 0.95 : 2.3)),
  diamond: corners(4, 0, () => 1.4),
  square: corners(4, Math.PI / 4, () => 1.3),
  "triangle-up": corners(3, 0, () => 1.5),
  x: corners(8, Math.PI / 4, (i) => (i % 2 ? 0.45 : 1.8)),
};

function paintMarks(context, layer, { to, frame, step, scale, theme, label }) {
  const ys = rowOf(layer.y, frame), radius = layer.size * scale;
  const groups = layer.group && rowOf(layer.group, frame);
  rowOf(layer.x, frame).forEach((x, i) => {
    if (layer.since && layer.since[i] > step) return;
    const [px, py] = to.point(x, ys[i], layer.z?.[i]), symbol = layer.symbols[i] ?? "circle";
    if (Number.isNaN(px + py)) return;
    const open = symbol === "circle-open";
    if (symbol) {
      context.beginPath();
      for (const [dx, dy] of OUTLINES[open ? "circle" : symbol]) context.lineTo(px + radius * dx, py + radius * dy);
      context.closePath();
      Object.assign(context, { strokeStyle: theme.paper, lineWidth: (open ? 4 : 2) * scale }).stroke();
      context.fillStyle = context.strokeStyle = colourOf(layer, groups, i);
      context.lineWidth = 2 * scale;
      context[open ? "stroke" : "fill"]();
    }
    const away = symbol ? (symbol === "star" ? 2 : 1) * radius + 9 * scale : 0;
    if (layer.labels[i]) label(layer.labels[i], px, py + (layer.below ? away : -away));
  });
}

export const PAINTERS = {
  Dots: paintDots, Paths: paintPaths, Curve: paintCurve, Bars: paintBars,
  Arrows: paintArrows, Image: paintImage, Marks: paintMarks,
};
