// Reads the bytes that packing.py writes.

const ARRAY_TYPES = {
  uint8: Uint8Array, uint16: Uint16Array, int32: Int32Array,
  float32: Float32Array, float64: Float64Array,
};
const HIDDEN = 65535;

function decode(codes, { low, unit }) {
  const values = new Float64Array(codes.length);
  for (let i = 0; i < codes.length; i++) values[i] = codes[i] === HIDDEN ? NaN : low + unit * codes[i];
  return values;
}

/** A flat array as nested lists of views, one level for each further dimension. */
function nest(flat, shape) {
  if (shape.length < 2) return flat;
  const size = flat.length / shape[0];
  return Array.from({ length: shape[0] }, (_, i) =>
    nest(flat.subarray(i * size, (i + 1) * size), shape.slice(1)));
}

/** `content` still names its arrays; `revive` gives any part of it with arrays and theme colours. */
export function unpack(bytes, dark, contrast = false) {
  const buffer = bytes.slice().buffer; // A copy, as typed arrays need aligned memory.
  const length = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  const swaps = new Map(dark ? Object.entries(header.theme.dark) : []);
  if (contrast) swaps.set(header.theme.muted, swaps.get(header.theme.ink) ?? header.theme.ink);

  function revive(value) {
    if (typeof value === "string") return swaps.get(value) ?? value;
    if (Array.isArray(value)) return value.map(revive);
    if (value === null || typeof value !== "object") return value;
    if (!value.$) return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, revive(v)]));
    const count = value.shape.reduce((a, b) => a * b, 1);
    const flat = new ARRAY_TYPES[value.type](buffer, 4 + length + header.offsets[value.$], count);
    return nest(value.unit ? decode(flat, value) : flat, value.shape);
  }

  const { ink, muted, paper } = revive(header.theme);
  return { content: header.content, revive, theme: { ink, muted, paper, dark } };
}
