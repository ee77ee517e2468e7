// From data to pixels, read off a drawn Plotly figure. This is the only file that leans on
// Plotly's internals, which is why requirements.txt bounds its version.

const FAR = 1e5; // Canvases misdraw lines to points further off than this.

function axisScale(axis, flipped) {
  const [low, high] = axis.range;
  const log = axis.type === "log";
  const perUnit = ((flipped ? -1 : 1) * axis._length) / (high - low);
  const origin = axis._offset + (flipped ? axis._length : 0);
  return {
    toPixel: (value) => origin + perUnit * ((log ? Math.log10(Math.max(value, 1e-300)) : value) - low),
    toValue: (pixel) => {
      const value = low + (pixel - origin) / perUnit;
      return log ? 10 ** value : value;
    },
  };
}

function flatProjection(layout, [xName, yName]) {
  const xAxis = layout[xName.replace("x", "xaxis")];
  const yAxis = layout[yName.replace("y", "yaxis")];
  const x = axisScale(xAxis, false);
  const y = axisScale(yAxis, true);
  const box = [xAxis._offset, yAxis._offset, xAxis._length, yAxis._length];
  const [cx, cy] = [box[0] + box[2] / 2, box[1] + box[3] / 2];
  return {
    box, x, y,
    point(a, b) {
      const px = x.toPixel(a), py = y.toPixel(b);
      const shrink = FAR / Math.max(Math.abs(px - cx), Math.abs(py - cy));
      if (!(shrink < 1)) return [px, py];
      // A coordinate inside the box stays, or a run that blows up would be drawn at the wrong step.
      const nearer = (at, middle, size) => (Math.abs(at - middle) <= size ? at : middle + (at - middle) * shrink);
      return [nearer(px, cx, box[2]), nearer(py, cy, box[3])];
    },
  };
}

function times(matrix, vector) {
  return [0, 1, 2, 3].map((i) => vector.reduce((sum, value, j) => sum + matrix[4 * j + i] * value, 0));
}

function solidProjection(layout) {
  const scene = layout.scene._scene;
  const { model, view, projection } = scene?.glplot?.cameraParams ?? {};
  if (!model) return null; // The browser has no WebGL.
  const scales = [...scene.dataScale, 1];
  const [a, b, c, d] = scales.map((scale, axis) =>
    times(projection, times(view, times(model, scales.map((_, i) => (i === axis ? scale : 0))))));
  const { width, height } = layout;
  return {
    box: [0, 0, width, height],
    point(x, y, z) {
      const w = 2 * (a[3] * x + b[3] * y + c[3] * z + d[3]);
      return [
        width * (0.5 + (a[0] * x + b[0] * y + c[0] * z + d[0]) / w),
        height * (0.5 - (a[1] * x + b[1] * y + c[1] * z + d[1]) / w),
      ];
    },
  };
}

export function projectionOf(plot, axes) {
  const layout = plot._fullLayout;
  return layout.scene ? solidProjection(layout) : flatProjection(layout, axes);
}

export function cameraOf(plot) {
  return plot._fullLayout?.scene?._scene?.glplot ? plot._fullLayout.scene._scene.getCamera() : null;
}

export function holdCamera(plot, { eye, center, up }) {
  plot._fullLayout.scene._scene.camera.lookAt(...[eye, center, up].map(({ x, y, z }) => [x, y, z]));
}

/** Calls back whenever a 3-D scene has been rendered, which goes on after a drag has ended. */
export function onRender(plot, callback) {
  const gl = plot._fullLayout.scene?._scene?.glplot;
  if (!gl || gl.onrender?.ours) return;
  const own = gl.onrender;
  gl.onrender = Object.assign(() => { own?.(); callback(); }, { ours: true });
}
